/* The order of the values of one type. */
#pragma once

#include "base/dtype.h"

/* Whether a < b. Both are bit patterns. Zeros of either sign are equal, and NaN is unordered. */
static inline bool value_is_less(Dtype type, uint64_t a, uint64_t b)
{
    if (dtype_is_float(type))
        return dtype_decode(type, a) < dtype_decode(type, b);
    return dtype_in(type, TYPES_SIGNED) ? dtype_extend(type, a) < dtype_extend(type, b) : a < b;
}
