#include "suites/lib/draw.h"

#include <glib.h>
#include <math.h>

int portable_precision(Dtype type)
{
    return MIN(dtypes[type].precision, dtypes[DTYPE_F32].precision);
}

uint64_t draw_bits(Random *random, Dtype type)
{
    if (!dtype_is_float(type))
        return random_bits(random) & (type == DTYPE_BOOL ? 1 : dtype_mask(type));
    uint64_t normal = UINT64_C(1) << (dtypes[type].precision - 1);
    uint64_t magnitude = normal + random_below(random, dtypes[type].max_bits - normal + 1);
    return magnitude | (random_bits(random) & dtype_sign_bit(type));
}

double draw_number(Random *random, Dtype type)
{
    if (!dtype_is_float(type))
        return dtype_decode(type, draw_bits(random, type));
    uint64_t one = UINT64_C(1) << (portable_precision(type) - 1);
    double significand = 1 + (double)random_below(random, one) / (double)one;
    double magnitude = ldexp(significand, (int)random_below(random, 16) - 8);
    return random_below(random, 2) ? magnitude : -magnitude;
}

double draw_whole(Random *random, uint64_t limit, unsigned odds)
{
    double magnitude = (double)(limit - random_below(random, limit / 2));
    return random_below(random, odds) ? magnitude : -magnitude;
}
