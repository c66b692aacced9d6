/* Text from drivers and users, made safe for JSON, XML and terminals. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum { TEXT_LIMIT = 16 << 10 };

/* Valid UTF-8 with no control character but newline and tab: anything else becomes \xNN. Of more
 * than TEXT_LIMIT bytes, the start and the end are kept. A negative length means up to the NUL. */
char *text_clean(const char *bytes, gssize length);

/* The same as a JSON string. NULL gives NULL, which json_pack's "o*" leaves out. */
json_t *text_json(const char *bytes);

/* A member of a JSON object. One that is missing or of another type gives "" or 0. */
const char *member_text(const json_t *object, const char *key);
json_int_t member_integer(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

/* Orders the strings of a GPtrArray. */
int text_compare(const void *a, const void *b);

/* 1234567 as 1,234,567. */
char *text_count(guint64 count);
