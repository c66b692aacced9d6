#include "suites/user/case_name.h"

#include "suites/user/limits.h"

#include <stdbool.h>

/* A case's name becomes part of file names, which may have 255 bytes. */
enum { MAX_PATH_PART = 100 };

GHashTable *case_names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void append_word(GString *name, const char *text)
{
    if (name->len)
        g_string_append_c(name, '.');
    size_t start = name->len;
    for (bool follows_gap = false; *text && name->len - start + 1 < CASE_MAX_NAME; text++) {
        if (g_ascii_isalnum(*text) && follows_gap && name->len > start)
            g_string_append_c(name, '_');
        follows_gap = !g_ascii_isalnum(*text);
        if (!follows_gap)
            g_string_append_c(name, g_ascii_tolower(*text));
    }
    if (name->len == start)
        g_string_append(name, "test");
}

/* Each name maps to the last number that was put after it, so that none is tried twice. */
static const char *take(GHashTable *taken, const char *wanted)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(taken, wanted));
    char *name = g_strdup(wanted);
    while (g_hash_table_contains(taken, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, ++number);
    }
    if (number)
        g_hash_table_insert(taken, g_strdup(wanted), GUINT_TO_POINTER(number));
    g_hash_table_insert(taken, name, GUINT_TO_POINTER(1));
    return name;
}

const char *case_name_take(GHashTable *taken, const char *prefix, const char *text)
{
    g_autoptr(GString) name = g_string_new(prefix);
    append_word(name, text);
    return take(taken, name->str);
}

const char *case_name_of_path(GHashTable *taken, const char *path)
{
    g_autofree char *stem = g_strndup(path, (size_t)(strrchr(path, '.') - path));
    g_auto(GStrv) parts = g_strsplit(stem, "/", -1);
    g_autoptr(GString) name = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (**part)
            append_word(name, *part);
    }
    if (!name->len)
        append_word(name, "");
    const char *tail = name->str;
    while (strlen(tail) > MAX_PATH_PART)
        tail = strchr(tail, '.') + 1;
    return take(taken, tail);
}
