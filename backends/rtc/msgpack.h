/* Just enough MessagePack to read the metadata of an AMD code object. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A value starts at `at`, in data that stops at `end`. One that is missing or cut short has no
 * members, is the number 0 and equals no text. */
typedef struct {
    const uint8_t *at, *end;
} Packed;

Packed packed_member(Packed map, const char *key);
/* Returns the number of an array's elements, and sets `first`. */
size_t packed_elements(Packed array, Packed *first);
/* The value that follows. */
Packed packed_next(Packed value);

uint64_t packed_number(Packed value);
char *packed_text(Packed value);
bool packed_is(Packed value, const char *text);
