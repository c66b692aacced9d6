/* Unanchored PCRE2 patterns, as options give them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Pattern Pattern;
typedef GPtrArray Patterns;

/* `texts` may be NULL. The error names `option`. */
bool patterns_compile(Patterns **patterns, const char *option, GStrv texts, GError **error);
bool patterns_match(const Patterns *patterns, const char *subject);

/* Whether some subject that begins this way could match. */
bool patterns_may_match(const Patterns *patterns, const char *beginning);

/* The first pattern that matches none of the `subjects`, which are strings; or NULL. */
const Pattern *patterns_find_unmatched(const Patterns *patterns, const GPtrArray *subjects);

/* A pattern of a skips or flakes file. It ignores letter case, and is compiled to machine code,
 * since there may be thousands. The error names `place`. */
Pattern *pattern_for_list(const char *place, const char *text, GError **error);
void pattern_free(Pattern *pattern);

bool pattern_matches_any(const Pattern *pattern, const GPtrArray *subjects);
bool pattern_matches(const Pattern *pattern, const char *subject);
const char *pattern_text(const Pattern *pattern);
