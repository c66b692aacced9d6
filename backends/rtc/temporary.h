/* Folders that hold a compiler's files for the time of one compilation. */
#pragma once

#include <glib.h>

/* The folder's path. */
typedef char TemporaryFolder;

TemporaryFolder *temporary_folder_new(GError **error);
/* Removes it with all that it holds. Links are not followed. */
void temporary_folder_free(TemporaryFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)

/* Copies the headers that the code finds through `options`, without their byte order marks. Each
 * copy has its header's whole path below the returned folder. */
TemporaryFolder *temporary_headers(const char *code, const char *const *options, GError **error);
