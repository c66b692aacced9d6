/* Number formats: how each type is laid out, and exact conversions to and from double. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    DTYPE_BOOL,
    DTYPE_I8,
    DTYPE_I16,
    DTYPE_I32,
    DTYPE_I64,
    DTYPE_U8,
    DTYPE_U16,
    DTYPE_U32,
    DTYPE_U64,
    DTYPE_F16,
    DTYPE_BF16,
    DTYPE_F32,
    DTYPE_F64,
    DTYPE_F8E4M3FN,
    DTYPE_F8E5M2,
    DTYPE_F8E4M3FNUZ,
    DTYPE_F8E5M2FNUZ,
    DTYPE_COUNT
} Dtype;

/* Sets of types, as bit masks. */
#define DTYPE_BIT(type) (1U << (type))
enum {
    TYPES_SIGNED = DTYPE_BIT(DTYPE_U8) - DTYPE_BIT(DTYPE_I8),
    TYPES_UNSIGNED = DTYPE_BIT(DTYPE_F16) - DTYPE_BIT(DTYPE_U8),
    TYPES_INTEGER = TYPES_SIGNED | TYPES_UNSIGNED,
    TYPES_INTEGER32 = DTYPE_BIT(DTYPE_I32) | DTYPE_BIT(DTYPE_U32),
    TYPES_INTEGER64 = DTYPE_BIT(DTYPE_I64) | DTYPE_BIT(DTYPE_U64),
    TYPES_F16 = DTYPE_BIT(DTYPE_F16),
    TYPES_BF16 = DTYPE_BIT(DTYPE_BF16),
    TYPES_F32 = DTYPE_BIT(DTYPE_F32),
    TYPES_F64 = DTYPE_BIT(DTYPE_F64),
    TYPES_ARITHMETIC_FLOAT = TYPES_F16 | TYPES_BF16 | TYPES_F32 | TYPES_F64,
    TYPES_FP8 = DTYPE_BIT(DTYPE_COUNT) - DTYPE_BIT(DTYPE_F8E4M3FN),
    TYPES_FLOAT = TYPES_ARITHMETIC_FLOAT | TYPES_FP8,
    TYPES_ANY = DTYPE_BIT(DTYPE_COUNT) - 1,
};

typedef enum {
    SPECIALS_IEEE,
    SPECIALS_FN,   /* no infinity; the last pattern of each sign is NaN */
    SPECIALS_FNUZ, /* no infinity; the pattern of -0 is the only NaN */
} Specials;

typedef struct {
    const char *name;
    unsigned bits;
    /* The rest describes floating-point types. */
    int precision;    /* significand bits, the hidden one included */
    int min_exponent; /* the smallest normal is 2^min_exponent */
    Specials specials;
    uint64_t max_bits;
    double max;
    double min_normal;
} DtypeInfo;

typedef enum {
    ROUND_NEAREST_EVEN,
    ROUND_TOWARD_ZERO,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_EITHER, /* a promise, not a mode: either neighbour may come back */
} Rounding;

/* What a device says of its arithmetic in one floating-point type. */
typedef struct {
    bool keeps_subnormals;
    bool keeps_specials; /* infinities, NaN and the sign of zero */
    Rounding rounding;
} FloatTraits;

typedef enum {
    LIMIT_MAX,
    LIMIT_LOWEST,
    LIMIT_MIN_NORMAL, /* this and the next two exist in floating-point types only */
    LIMIT_MIN_SUBNORMAL,
    LIMIT_EPSILON,
    LIMIT_COUNT
} Limit;

extern const DtypeInfo dtypes[DTYPE_COUNT];
extern const char *const limit_names[LIMIT_COUNT];

bool dtype_from_name(const char *name, Dtype *type);

static inline bool dtype_in(Dtype type, unsigned set)
{
    return (DTYPE_BIT(type) & set) != 0;
}

static inline bool dtype_is_float(Dtype type)
{
    return dtype_in(type, TYPES_FLOAT);
}

static inline unsigned dtype_width(Dtype type)
{
    return dtypes[type].bits;
}

/* The bytes that hold one value by itself. */
static inline unsigned dtype_bytes(Dtype type)
{
    return (dtype_width(type) + 7) / 8;
}

static inline uint64_t dtype_mask(Dtype type)
{
    return UINT64_MAX >> (64 - dtype_width(type));
}

static inline uint64_t dtype_sign_bit(Dtype type)
{
    return dtype_mask(type) ^ (dtype_mask(type) >> 1);
}

/* The integer type of the given size in bytes. */
Dtype dtype_integer(unsigned bytes, bool is_signed);

/* A value travels as its bit pattern in the low bits of a uint64_t. */
uint64_t dtype_load(Dtype type, const void *array, size_t index);
void dtype_store(Dtype type, void *array, size_t index, uint64_t bits);

/* An integer, sign-extended if its type is signed. */
int64_t dtype_extend(Dtype type, uint64_t bits);

/* Exact for every floating-point type and for integers of up to 53 bits. */
double dtype_decode(Dtype type, uint64_t bits);

/* Rounds once, in integer arithmetic. Where there is no infinity, overflow gives NaN. */
uint64_t dtype_encode(Dtype type, double value, Rounding rounding);
double dtype_round(Dtype type, double value, Rounding rounding);

/* The value that lies `steps` places above a representable one. Both zeros are one place, and
 * the places end at the infinities. */
double dtype_step(Dtype type, double value, int64_t steps);

/* The distance from the representable value at or below |value| to the next one out. Past the
 * finite range it is the last gap. */
double dtype_gap(Dtype type, double value);

bool dtype_is_signalling(Dtype type, uint64_t bits);

bool dtype_has_limit(Dtype type, Limit limit);
uint64_t dtype_limit(Dtype type, Limit limit);
