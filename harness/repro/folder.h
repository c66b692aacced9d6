/* The folders that a reproducer is written into. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A usage error unless the folder is absent, holds an earlier reproducer, or has none of the names
 * that one uses. */
bool folder_check(const char *folder, GError **error);

/* Writes GBytes by name. An earlier reproducer moves to earlier/1, earlier/2 and so on. */
bool folder_write(const char *folder, GHashTable *files, GError **error);

/* Removes a folder of this program's own, with all that it holds. */
void folder_remove(const char *folder);
