/* Text files with one entry a line, as people type them and as Windows saves them. */
#pragma once

#include "harness/runner/complain.h"

/* The file's lines in UTF-8, without their endings. Errors are usage errors. */
GStrv list_file_read(const char *path, GError **error);

/* A line's cells, without their quotes and the spaces around them. Empty cells at the end are left
 * out, so a blank row has none. A comma, a semicolon or a tab separates cells, except within the
 * brackets of a pattern or in a comment, which is one cell. */
GStrv list_file_cells(const char *line);

/* Whether a first cell is a heading, such as "Name" or "Test case". */
bool list_file_is_header(const char *cell);
