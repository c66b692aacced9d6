/* Takes out of C-like source what cannot matter, so that a reader meets only the rest. */
#pragma once

#include <glib.h>

/* Resolves each #if that depends only on `flags` (names that count as 1) and on integers that the
 * text itself defines. Names that start with _ are the compiler's, and their #ifs stay. */
char *prune_conditionals(const char *text, GHashTable *flags);

/* Drops the macros, static functions and the backends' helper functions that nothing uses. */
char *prune_unused(const char *text);

/* All of that for a generated kernel, whose macros that stand for mere words are also replaced. */
char *prune_kernel(const char *source);
