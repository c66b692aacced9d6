#include "base/dtype.h"

#include <float.h>
#include <math.h>
#include <string.h>

const DtypeInfo dtypes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = { .name = "bool", .bits = 8 },
    [DTYPE_I8] = { .name = "i8", .bits = 8 },
    [DTYPE_I16] = { .name = "i16", .bits = 16 },
    [DTYPE_I32] = { .name = "i32", .bits = 32 },
    [DTYPE_I64] = { .name = "i64", .bits = 64 },
    [DTYPE_U8] = { .name = "u8", .bits = 8 },
    [DTYPE_U16] = { .name = "u16", .bits = 16 },
    [DTYPE_U32] = { .name = "u32", .bits = 32 },
    [DTYPE_U64] = { .name = "u64", .bits = 64 },
    [DTYPE_F16] = { "f16", 16, 11, -14, SPECIALS_IEEE, 0x7bff, 65504, 0x1p-14 },
    [DTYPE_BF16] = { "bf16", 16, 8, -126, SPECIALS_IEEE, 0x7f7f, 0x1.fep127, 0x1p-126 },
    [DTYPE_F32] = { "f32", 32, 24, -126, SPECIALS_IEEE, 0x7f7fffff, FLT_MAX, FLT_MIN },
    [DTYPE_F64] = { "f64", 64, 53, -1022, SPECIALS_IEEE, 0x7fefffffffffffff, DBL_MAX, DBL_MIN },
    [DTYPE_F8E4M3FN] = { "f8e4m3fn", 8, 4, -6, SPECIALS_FN, 0x7e, 448, 0x1p-6 },
    [DTYPE_F8E5M2] = { "f8e5m2", 8, 3, -14, SPECIALS_IEEE, 0x7b, 57344, 0x1p-14 },
    [DTYPE_F8E4M3FNUZ] = { "f8e4m3fnuz", 8, 4, -7, SPECIALS_FNUZ, 0x7f, 240, 0x1p-7 },
    [DTYPE_F8E5M2FNUZ] = { "f8e5m2fnuz", 8, 3, -15, SPECIALS_FNUZ, 0x7f, 57344, 0x1p-15 },
};

const char *const limit_names[LIMIT_COUNT] = {
    "max", "lowest", "min_normal", "min_subnormal", "epsilon",
};

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

static uint64_t bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double double_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double power_of_two(int exponent)
{
    if (exponent > -DOUBLE_BIAS)
        return double_of_bits((uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
    return double_of_bits(UINT64_C(1) << (exponent + DOUBLE_BIAS + DOUBLE_FRACTION_BITS - 1));
}

/* Zero and subnormal doubles give -1023, which is below every format's smallest exponent. */
static int exponent_of(double value)
{
    return (int)(bits_of_double(value) >> DOUBLE_FRACTION_BITS & 0x7ff) - DOUBLE_BIAS;
}

bool dtype_from_name(const char *name, Dtype *type)
{
    for (Dtype candidate = 0; candidate < DTYPE_COUNT; candidate++) {
        if (strcmp(name, dtypes[candidate].name) == 0) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

Dtype dtype_integer(unsigned bytes, bool is_signed)
{
    return (is_signed ? DTYPE_I8 : DTYPE_U8) + __builtin_ctz(bytes);
}

uint64_t dtype_load(Dtype type, const void *array, size_t index)
{
    switch (dtype_bytes(type)) {
    case 1:
        return ((const uint8_t *)array)[index];
    case 2:
        return ((const uint16_t *)array)[index];
    case 4:
        return ((const uint32_t *)array)[index];
    default:
        return ((const uint64_t *)array)[index];
    }
}

void dtype_store(Dtype type, void *array, size_t index, uint64_t bits)
{
    switch (dtype_bytes(type)) {
    case 1:
        ((uint8_t *)array)[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)array)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)array)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)array)[index] = bits;
    }
}

int64_t dtype_extend(Dtype type, uint64_t bits)
{
    bits &= dtype_mask(type);
    if (dtype_in(type, TYPES_SIGNED) && (bits & dtype_sign_bit(type)))
        bits |= ~dtype_mask(type);
    return (int64_t)bits;
}

double dtype_decode(Dtype type, uint64_t bits)
{
    const DtypeInfo *info = &dtypes[type];
    if (type == DTYPE_F64)
        return double_of_bits(bits);
    if (!dtype_is_float(type))
        return type == DTYPE_U64 ? (double)bits : (double)dtype_extend(type, bits);

    uint64_t sign = dtype_sign_bit(type), magnitude = bits & (sign - 1);
    double value;
    if (magnitude > info->max_bits) {
        bool infinite = info->specials == SPECIALS_IEEE && magnitude == info->max_bits + 1;
        value = infinite ? INFINITY : NAN;
    } else if (info->specials == SPECIALS_FNUZ && bits == sign) {
        value = NAN;
    } else {
        int fraction_bits = info->precision - 1;
        uint64_t field = magnitude >> fraction_bits, binade = field ? field - 1 : 0;
        value = (double)(int64_t)(magnitude - (binade << fraction_bits)) *
                power_of_two(info->min_exponent + (int)binade - fraction_bits);
    }
    return bits & sign ? -value : value;
}

static uint64_t nan_bits(Dtype type)
{
    const DtypeInfo *info = &dtypes[type];
    if (info->specials == SPECIALS_IEEE)
        return (info->max_bits + 1) | UINT64_C(1) << (info->precision - 2);
    return info->max_bits + 1;
}

/* The pattern of |value|, as if the exponent had no upper limit. */
static uint64_t round_magnitude(const DtypeInfo *info, double value, bool nearest, bool outward)
{
    const uint64_t hidden = UINT64_C(1) << DOUBLE_FRACTION_BITS;
    int exponent = exponent_of(value);
    uint64_t significand = bits_of_double(value) & (hidden - 1);
    if (exponent > -DOUBLE_BIAS)
        significand |= hidden;

    int binade = exponent - info->min_exponent;
    int dropped = DOUBLE_FRACTION_BITS + 1 - info->precision - (binade < 0 ? binade : 0);
    if (dropped > 63)
        dropped = 63;
    uint64_t kept = significand >> dropped, half = UINT64_C(1) << (dropped - 1);
    uint64_t rest = significand & (2 * half - 1);
    if (nearest ? rest > half || (rest == half && (kept & 1)) : outward && rest)
        kept++;
    return kept + ((uint64_t)(binade < 0 ? 0 : binade) << (info->precision - 1));
}

uint64_t dtype_encode(Dtype type, double value, Rounding rounding)
{
    const DtypeInfo *info = &dtypes[type];
    if (type == DTYPE_F64)
        return bits_of_double(value);
    if (isnan(value))
        return nan_bits(type);

    bool negative = signbit(value), nearest = rounding == ROUND_NEAREST_EVEN;
    bool outward = rounding == (negative ? ROUND_DOWN : ROUND_UP);
    uint64_t magnitude = round_magnitude(info, value, nearest, outward);
    if (magnitude > info->max_bits)
        magnitude = info->max_bits + (nearest || outward || isinf(value));
    if (info->specials == SPECIALS_FNUZ && magnitude == 0)
        return 0;
    return magnitude | (negative ? dtype_sign_bit(type) : 0);
}

double dtype_round(Dtype type, double value, Rounding rounding)
{
    return dtype_decode(type, dtype_encode(type, value, rounding));
}

double dtype_step(Dtype type, double value, int64_t steps)
{
    int64_t end = (int64_t)dtypes[type].max_bits + 1;
    int64_t place = isinf(value) ? end : (int64_t)dtype_encode(type, fabs(value), ROUND_DOWN);
    if (signbit(value))
        place = -place;
    if (steps > 0 ? place >= end - steps : place <= -end - steps)
        return steps > 0 ? INFINITY : -INFINITY;
    place += steps;
    if (place == end || place == -end)
        return value;
    return place < 0 ? -dtype_decode(type, (uint64_t)-place) : dtype_decode(type, (uint64_t)place);
}

double dtype_gap(Dtype type, double value)
{
    const DtypeInfo *info = &dtypes[type];
    int exponent = exponent_of(fabs(value) < info->max ? value : info->max);
    if (exponent < info->min_exponent)
        exponent = info->min_exponent;
    return power_of_two(exponent - info->precision + 1);
}

bool dtype_is_signalling(Dtype type, uint64_t bits)
{
    if (!dtype_in(type, TYPES_ARITHMETIC_FLOAT))
        return false;
    uint64_t magnitude = bits & (dtype_sign_bit(type) - 1);
    return magnitude > dtypes[type].max_bits + 1 &&
           !(magnitude >> (dtypes[type].precision - 2) & 1);
}

bool dtype_has_limit(Dtype type, Limit limit)
{
    return limit <= LIMIT_LOWEST || dtype_is_float(type);
}

uint64_t dtype_limit(Dtype type, Limit limit)
{
    const DtypeInfo *info = &dtypes[type];
    if (dtype_in(type, TYPES_SIGNED))
        return dtype_sign_bit(type) - (limit == LIMIT_MAX);
    if (!dtype_is_float(type))
        return limit != LIMIT_MAX ? 0 : type == DTYPE_BOOL ? 1 : dtype_mask(type);

    const double values[LIMIT_COUNT] = {
        [LIMIT_MAX] = info->max,
        [LIMIT_LOWEST] = -info->max,
        [LIMIT_MIN_NORMAL] = info->min_normal,
        [LIMIT_MIN_SUBNORMAL] = dtype_gap(type, 0),
        [LIMIT_EPSILON] = dtype_gap(type, 1),
    };
    return dtype_encode(type, values[limit], ROUND_NEAREST_EVEN);
}
