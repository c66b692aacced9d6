/* The files that a kernel includes. They count toward the case file's checksum. */
#pragma once

#include "suites/user/reader.h"

/* Returns the options for native code in OpenCL C, CUDA or HIP, whose text is in `file`. Its own
 * folder becomes the first -I, and every -I becomes an absolute path that is not quoted. */
GStrv options_with_headers(CaseReader *reader, unsigned line, const char *code, const char *file,
                           const char *const *options);

/* Replaces each #include in a portable kernel by the header that lies beside `file`. The header
 * stays on the line of the directive. */
char *inline_headers(CaseReader *reader, unsigned line, const char *code, const char *file);
