#include "harness/runner/caselist.h"

#include "harness/runner/expectations/list_file.h"

/* Only a line's first cell is read, so a run's failures.csv is a list too. */
GHashTable *caselist_read(GStrv paths, GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (; *paths; paths++) {
        g_auto(GStrv) lines = list_file_read(*paths, error);
        if (!lines)
            return NULL;
        for (unsigned i = 0; lines[i]; i++) {
            g_auto(GStrv) cells = list_file_cells(lines[i]);
            char *name = *cells ? g_strchomp(g_strdelimit(*cells, "#", '\0')) : "";
            if (*name && !list_file_is_header(name))
                g_hash_table_insert(listed, g_strdup(name),
                                    g_strdup_printf("%s:%u", *paths, i + 1));
        }
    }
    return g_steal_pointer(&listed);
}

const char *caselist_find_missing(GHashTable *listed, const GPtrArray *names)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < names->len; i++)
        g_hash_table_add(known, names->pdata[i]);
    const char *first = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, listed);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (!g_hash_table_contains(known, name) && (!first || strcmp(name, first) < 0))
            first = name;
    }
    return first;
}
