/* Records of the parts of one sweep. */
#pragma once

#include "reports/journal/status.h"

/* The input bit patterns of a record's "range". False if it has none. */
bool record_range(const json_t *record, const char *key, guint64 *first, guint64 *last);
json_t *range_json(guint64 first, guint64 last);

/* Makes `whole` the record that one sweep over its own range and `next`'s would have given. */
void ranges_join(json_t *whole, const json_t *next);
