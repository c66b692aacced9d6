/* Arrays whose elements are 1 to 8, 16, 32 or 64 bits wide. Elements below 8 bits lie end to end,
 * starting from the lowest bit of the first byte, and one may straddle two bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t packed_load(unsigned width, const void *array, size_t index);

/* Stores the low `width` bits. Two threads must not store to elements that share a byte. */
void packed_store(unsigned width, void *array, size_t index, uint64_t bits);

static inline size_t packed_bytes(unsigned width, size_t count)
{
    return count / 8 * width + (count % 8 * width + 7) / 8;
}
