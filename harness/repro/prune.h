/* Fits the templates of a reproducer's host program to one failure, so that a reader meets only the
 * parts that it uses. */
#pragma once

#include <glib.h>

/* Resolves each #if that depends only on `flags` (names that count as 1) and on integers that the
 * text itself defines. Names that start with _ are the compiler's, and their #ifs stay. */
char *prune_conditionals(const char *text, GHashTable *flags);

/* Drops the macros and static functions that nothing uses. */
char *prune_unused(const char *text);
