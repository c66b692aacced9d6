/* Finds the headers that native code may include, with no compiler. */
#pragma once

#include <glib.h>

/* The folders that -I names among a compiler's options, as canonical paths. */
GPtrArray *include_folders(const char *const *options);

/* The canonical paths of the files that the code and its headers name, each once. A header is
 * looked for beside the one that names it, and in the folders of the options. An #if is not
 * followed, and a macro that stands for a string counts as a name, so there may be too many. */
GPtrArray *includes_find(const char *code, const char *const *options);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A header's text, without the byte order mark that some compilers refuse. */
char *include_read(const char *path, GError **error);
