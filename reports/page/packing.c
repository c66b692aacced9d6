#include "reports/page/packing.h"

#include <stdbool.h>

static int append_chunk(const char *bytes, size_t size, void *json)
{
    for (const char *bracket; (bracket = memchr(bytes, '<', size));) {
        g_string_append(g_string_append_len(json, bytes, bracket - bytes), "\\u003c");
        size -= (size_t)(bracket + 1 - bytes);
        bytes = bracket + 1;
    }
    g_string_append_len(json, bytes, (gssize)size);
    return 0;
}

void pack_value(GString *json, json_t *value)
{
    if (value)
        json_dump_callback(value, append_chunk, json,
                           JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    else
        g_string_append(json, "null");
    json_decref(value);
}

void pack_close(GString *json, const char *closing)
{
    if (json->str[json->len - 1] == ',')
        g_string_truncate(json, json->len - 1);
    g_string_append(json, closing);
}

TextPool pool_new(void)
{
    TextPool pool = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      g_string_new(NULL) };
    pool_add(&pool, "");
    return pool;
}

void pool_clear(TextPool *pool)
{
    g_hash_table_unref(pool->numbers);
    g_string_free(pool->json, true);
}

unsigned pool_add(TextPool *pool, const char *text)
{
    void *number;
    if (!g_hash_table_lookup_extended(pool->numbers, text, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(pool->numbers));
        g_hash_table_insert(pool->numbers, g_strdup(text), number);
        pack_value(pool->json, text_json(text));
        g_string_append_c(pool->json, ',');
    }
    return GPOINTER_TO_UINT(number);
}

json_t *pool_add_pieces(TextPool *pool, const char *text, const char *separator)
{
    json_t *journals = *text ? json_array() : NULL, *count = NULL;
    g_autoptr(GString) piece = g_string_new(NULL);
    for (unsigned next = 0; *text; text += piece->len) {
        const char *end = strstr(text, separator);
        g_string_append_len(g_string_truncate(piece, 0), text,
                            end ? end - text + (gssize)strlen(separator) : -1);
        unsigned number = pool_add(pool, piece->str);
        if (!count || number != next) {
            json_array_append_new(journals, json_integer(number));
            json_array_append_new(journals, count = json_integer(0));
        }
        json_integer_set(count, json_integer_value(count) + 1);
        next = number + 1;
    }
    return journals;
}
