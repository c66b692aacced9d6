/* The JSON that report.html carries: safe in a script element, with repeated text stored once. */
#pragma once

#include "base/text.h"

/* Appends a value and releases it. Nothing that is appended can end a script element. */
void pack_value(GString *json, json_t *value);
/* Replaces the comma after a list's last item, if there is one, with its closing text. */
void pack_close(GString *json, const char *closing);

typedef struct {
    GHashTable *numbers;
    GString *json; /* the texts in order, each followed by a comma; the first is "" */
} TextPool;

TextPool pool_new(void);
void pool_clear(TextPool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextPool, pool_clear)

/* The text's place in the pool. */
unsigned pool_add(TextPool *pool, const char *text);

/* Pools a text in pieces that each end with the separator, and returns the runs of their places as
 * [first, count, first, count, ...]. So lines that many kernels share cost each one two numbers.
 * An empty text gives NULL. */
json_t *pool_add_pieces(TextPool *pool, const char *text, const char *separator);
