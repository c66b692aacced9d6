#include "base/packed.h"

static uint64_t load_narrow(unsigned width, const uint8_t *bytes, size_t index)
{
    size_t at = index * width / 8;
    unsigned shift = index * width % 8, window = bytes[at];
    if (shift + width > 8)
        window |= (unsigned)bytes[at + 1] << 8;
    return window >> shift & ((1U << width) - 1);
}

static void store_narrow(unsigned width, uint8_t *bytes, size_t index, uint64_t bits)
{
    size_t at = index * width / 8;
    unsigned shift = index * width % 8, mask = ((1U << width) - 1) << shift;
    unsigned field = (unsigned)bits << shift & mask;
    bytes[at] = (uint8_t)((bytes[at] & ~mask) | field);
    if (shift + width > 8)
        bytes[at + 1] = (uint8_t)((bytes[at + 1] & ~(mask >> 8)) | field >> 8);
}

uint64_t packed_load(unsigned width, const void *array, size_t index)
{
    switch (width) {
    case 8:
        return ((const uint8_t *)array)[index];
    case 16:
        return ((const uint16_t *)array)[index];
    case 32:
        return ((const uint32_t *)array)[index];
    case 64:
        return ((const uint64_t *)array)[index];
    default:
        return load_narrow(width, array, index);
    }
}

void packed_store(unsigned width, void *array, size_t index, uint64_t bits)
{
    switch (width) {
    case 8:
        ((uint8_t *)array)[index] = (uint8_t)bits;
        break;
    case 16:
        ((uint16_t *)array)[index] = (uint16_t)bits;
        break;
    case 32:
        ((uint32_t *)array)[index] = (uint32_t)bits;
        break;
    case 64:
        ((uint64_t *)array)[index] = bits;
        break;
    default:
        store_narrow(width, array, index, bits);
    }
}
