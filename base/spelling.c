#include "base/spelling.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_COMPARED = 64 };

unsigned word_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, MAX_COMPARED), columns = strnlen(b, MAX_COMPARED);
    uint8_t edits[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            if (!i || !k) {
                edits[i][k] = (uint8_t)(i + k);
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[k - 1]);
            int best = MIN(MIN(edits[i - 1][k], edits[i][k - 1]) + 1, edits[i - 1][k - 1] + differ);
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                best = MIN(best, edits[i - 2][k - 2] + 1);
            edits[i][k] = (uint8_t)best;
        }
    }
    return edits[rows][columns];
}

const char *nearest_word(const char *word, const char *const *valid)
{
    const char *nearest = NULL;
    for (unsigned best = G_MAXUINT; *valid; valid++) {
        unsigned edits = word_distance(word, *valid);
        if (edits < best) {
            best = edits;
            nearest = *valid;
        }
    }
    return nearest;
}

char *suggest_word(const char *word, const char *const *valid)
{
    const char *nearest = nearest_word(word, valid);
    return nearest && 2 * (size_t)word_distance(word, nearest) < strlen(word)
               ? g_strdup_printf("; did you mean '%s'?", nearest)
               : g_strdup("");
}
