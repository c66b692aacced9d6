/* Text files with one entry a line, as people type them and as Windows saves them. */
#pragma once

#include "harness/options.h"

/* The file's lines in UTF-8, without their endings. Errors are usage errors. */
GStrv list_file_read(const char *path, GError **error);

/* A line without the spaces around it. */
char *list_file_trim(const char *line);
