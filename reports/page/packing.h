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
} Pool;

Pool pool_new(void);
void pool_clear(Pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

/* The text's place in the pool. */
unsigned pool_add(Pool *pool, const char *text);

/* Pools a text in pieces that each end with the separator, and returns the runs of their places as
 * [first, count, first, count, ...]. So a prelude that many kernels share costs each two numbers.
 * An empty text gives NULL. */
json_t *pool_add_pieces(Pool *pool, const char *text, const char *separator);
