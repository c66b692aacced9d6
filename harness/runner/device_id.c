#include "harness/runner/device_id.h"

/* Ids name folders, so a driver must not be able to make one too long. */
enum { LONGEST_FAMILY = 80 };

/* Drivers put versions and trademarks in parentheses, and repeat the vendor's name. */
static char *slug_of(const char *backend, const char *family)
{
    g_autofree char *plain = g_ascii_strdown(family, (gssize)strnlen(family, LONGEST_FAMILY));
    int depth = 0;
    for (char *at = plain; *at; at++) {
        depth += (*at == '(') - (*at == ')' && depth > 0);
        if (depth > 0 || !g_ascii_isalnum(*at))
            *at = ' ';
    }

    GString *slug = g_string_new(backend);
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    const char *previous = NULL;
    for (char **word = words; *word; word++) {
        if (**word && g_strcmp0(*word, previous) != 0) {
            g_string_append_printf(slug, "-%s", *word);
            previous = *word;
        }
    }
    if (!previous)
        g_string_append(slug, "-device");
    return g_string_free(slug, FALSE);
}

char *device_id_new(GHashTable *taken, const char *backend, const char *family, const char *label)
{
    g_autofree char *slug = slug_of(backend, family);
    for (unsigned ordinal = 1;; ordinal++) {
        g_autoptr(GString) id = g_string_new(slug);
        if (ordinal > 1)
            g_string_append_printf(id, "-%u", ordinal);
        if (label)
            g_string_append_printf(id, "-%s", label);
        if (g_hash_table_add(taken, g_strdup(id->str)))
            return g_strdup(id->str);
    }
}
