/* Makes the names of cases from paths and free text, for formats that have no names of their own.
 */
#pragma once

#include <glib.h>

/* A set of names that have been given out. */
GHashTable *case_names_new(void);

/* Returns "PREFIX.WORD", where the word is the letters and digits of `text`, joined by _. A name
 * that is taken gets _2, _3 and so on. The set owns the result. */
const char *case_name_take(GHashTable *taken, const char *prefix, const char *text);

/* The same for a relative path without its ending, which gives a word for each folder and one for
 * the file. */
const char *case_name_of_path(GHashTable *taken, const char *path);
