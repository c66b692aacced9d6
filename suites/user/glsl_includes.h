/* Puts the files that GLSL includes into its text. The shader then needs no file in a worker or a
 * reproducer, and the checksum of the cases covers all of it. */
#pragma once

#include "suites/user/reader.h"

/* `code` starts at `first_line` of `file`. A file is looked for beside the one that includes it,
 * and then in `folders`. One that is nowhere becomes an #error, since it may be under an #if that
 * is false. Returns NULL after refusing at `line` of the case file. */
GString *glsl_with_includes(CaseReader *reader, unsigned line, const char *code, const char *file,
                            unsigned first_line, const GPtrArray *folders);
