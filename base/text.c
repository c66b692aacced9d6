#include "base/text.h"

#include <stdbool.h>

/* XML also forbids U+FFFE and U+FFFF. GLib marks invalid input with values above Unicode's. */
static bool is_harmless(gunichar character)
{
    return character == '\n' || character == '\t' ||
           (character <= 0x10ffff && !g_unichar_iscntrl(character) && (character | 1) != 0xffff);
}

static void append_clean(GString *text, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *plain = bytes;
        while (plain < end && *plain >= ' ' && *plain <= '~')
            plain++;
        if (plain > bytes) {
            g_string_append_len(text, bytes, plain - bytes);
            bytes = plain;
        } else if (is_harmless(g_utf8_get_char_validated(bytes, end - bytes))) {
            const char *next = g_utf8_next_char(bytes);
            g_string_append_len(text, bytes, next - bytes);
            bytes = next;
        } else {
            g_string_append_printf(text, "\\x%02x", (unsigned char)*bytes++);
        }
    }
}

char *text_clean(const char *bytes, gssize length)
{
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    GString *text = g_string_sized_new(size);
    append_clean(text, bytes, size);
    if (text->len > TEXT_LIMIT) {
        /* Room is left for the note, so that cleaning again changes nothing. */
        const size_t kept = TEXT_LIMIT / 2 - 64;
        const char *from = g_utf8_find_prev_char(text->str, text->str + kept);
        const char *to = g_utf8_find_next_char(text->str + text->len - kept, NULL);
        g_autofree char *note = g_strdup_printf("\n[%td bytes left out]\n", to - from);
        gssize at = from - text->str;
        g_string_insert(g_string_erase(text, at, to - from), at, note);
    }
    return g_string_free(text, false);
}

json_t *text_json(const char *bytes)
{
    if (!bytes)
        return NULL;
    g_autofree char *clean = text_clean(bytes, -1);
    return json_string(clean);
}

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t member_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

char *text_count(guint64 count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, false);
}

int text_compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
