#include "references/integer_operators.h"

#include <glib.h>

/* Holds every operand of either sign, and every sum and difference. */
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 WideBits;

static Wide widen(Dtype type, uint64_t x)
{
    return dtype_in(type, TYPES_SIGNED) ? (Wide)(int64_t)x : (Wide)x;
}

static Wide limit_of(Dtype type, Limit limit)
{
    return widen(type, (uint64_t)dtype_extend(type, dtype_limit(type, limit)));
}

static Wide saturate(Dtype type, Wide value)
{
    return CLAMP(value, limit_of(type, LIMIT_LOWEST), limit_of(type, LIMIT_MAX));
}

static uint64_t ones(uint64_t count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

static uint64_t rotated(Dtype type, uint64_t x, uint64_t count)
{
    WideBits moved = (WideBits)(x & dtype_mask(type)) << count;
    return (uint64_t)(moved | moved >> dtype_width(type));
}

static uint64_t reversed(Dtype type, uint64_t x)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < dtype_width(type); i++)
        result = result << 1 | (x >> i & 1);
    return result;
}

static uint64_t trailing_zeros(Dtype type, uint64_t x)
{
    return x ? (unsigned)__builtin_ctzll(x) : dtype_width(type);
}

static uint64_t extracted(Dtype type, uint64_t x, uint64_t offset, uint64_t size)
{
    if (!size)
        return 0;
    uint64_t field = x >> offset & ones(size);
    return dtype_in(type, TYPES_SIGNED) && field >> (size - 1) ? field | ~ones(size) : field;
}

static uint64_t inserted(uint64_t base, uint64_t field, uint64_t offset, uint64_t size)
{
    return size ? (base & ~(ones(size) << offset)) | (field & ones(size)) << offset : base;
}

#define A widen(type, x[0])
#define B widen(type, x[1])
#define C widen(type, x[2])
#define COUNT (x[1] % dtype_width(type))
#define REFERENCE(name, value)                                                                     \
    static uint64_t exact_##name(G_GNUC_UNUSED Dtype type, const uint64_t *x)                      \
    {                                                                                              \
        return (uint64_t)(value);                                                                  \
    }

/* clang-format off */
REFERENCE(add, x[0] + x[1])
REFERENCE(sub, x[0] - x[1])
REFERENCE(mul, x[0] * x[1])
REFERENCE(div, A / B)
REFERENCE(rem, A % B)
REFERENCE(neg, -x[0])
REFERENCE(abs, ABS(A))
REFERENCE(abs_diff, ABS(A - B))
REFERENCE(min, MIN(A, B))
REFERENCE(max, MAX(A, B))
REFERENCE(clamp, MIN(MAX(A, B), C))
REFERENCE(copy, x[0])
REFERENCE(not, ~x[0])
REFERENCE(and, x[0] & x[1])
REFERENCE(or, x[0] | x[1])
REFERENCE(xor, x[0] ^ x[1])
REFERENCE(shl, x[0] << COUNT)
REFERENCE(shr, A >> COUNT)
REFERENCE(rotate, rotated(type, x[0], COUNT))
REFERENCE(mul_hi, (WideBits)A * (WideBits)B >> dtype_width(type))
REFERENCE(add_sat, saturate(type, A + B))
REFERENCE(sub_sat, saturate(type, A - B))
REFERENCE(hadd, (A + B) >> 1)
REFERENCE(rhadd, (A + B + 1) >> 1)
REFERENCE(clz, trailing_zeros(type, reversed(type, x[0])))
REFERENCE(ctz, trailing_zeros(type, x[0]))
REFERENCE(popcount, __builtin_popcountll(x[0] & dtype_mask(type)))
REFERENCE(bit_reverse, reversed(type, x[0]))
REFERENCE(extract, extracted(type, x[0], x[1], x[2]))
REFERENCE(insert, inserted(x[0], x[1], x[2], x[3]))
/* clang-format on */

static unsigned overflow(Dtype type, Wide value)
{
    return dtype_in(type, TYPES_SIGNED) && saturate(type, value) != value ? HAZARD_SIGNED_OVERFLOW
                                                                          : 0;
}

static unsigned division(Dtype type, const uint64_t *x)
{
    if (B == 0)
        return HAZARD_ZERO_DIVISOR;
    return overflow(type, A / B) ? HAZARD_QUOTIENT_OVERFLOW : 0;
}

static unsigned shift(Dtype type, const uint64_t *x)
{
    return x[1] >= dtype_width(type) ? HAZARD_LONG_SHIFT : 0;
}

/* C++ lets a bit move into the sign bit, but not beyond it. */
static unsigned shift_overflow(Dtype type, const uint64_t *x)
{
    return dtype_in(type, TYPES_SIGNED) && (A < 0 || A << COUNT > (Wide)dtype_mask(type))
               ? HAZARD_SHIFT_OVERFLOW
               : 0;
}

static unsigned field(Dtype type, uint64_t offset, uint64_t size)
{
    uint64_t width = dtype_width(type);
    return offset > width || size > width - offset ? HAZARD_FIELD_OUTSIDE : 0;
}

#define HAZARDS(name, mask)                                                                        \
    static unsigned hazards_##name(Dtype type, const uint64_t *x)                                  \
    {                                                                                              \
        return mask;                                                                               \
    }

/* clang-format off */
HAZARDS(add, overflow(type, A + B))
HAZARDS(sub, overflow(type, A - B))
HAZARDS(mul, overflow(type, (Wide)((WideBits)A * (WideBits)B)))
HAZARDS(rem, division(type, x) | (A < 0 || B < 0 ? HAZARD_NEGATIVE_REMAINDER : 0))
HAZARDS(neg, overflow(type, -A))
HAZARDS(abs, overflow(type, -A) ? HAZARD_ABS_OF_LOWEST : 0)
HAZARDS(clamp, B > C ? HAZARD_REVERSED_RANGE : 0)
HAZARDS(shl, shift(type, x) | shift_overflow(type, x))
HAZARDS(extract, field(type, x[1], x[2]))
HAZARDS(insert, field(type, x[2], x[3]))
/* clang-format on */

const IntegerOperator integer_operators[INTEGER_OPERATOR_COUNT] = {
    [INTEGER_ADD] = { "add", 2, exact_add, hazards_add },
    [INTEGER_SUB] = { "sub", 2, exact_sub, hazards_sub },
    [INTEGER_MUL] = { "mul", 2, exact_mul, hazards_mul },
    [INTEGER_DIV] = { "div", 2, exact_div, division },
    [INTEGER_REM] = { "rem", 2, exact_rem, hazards_rem },
    [INTEGER_NEG] = { "neg", 1, exact_neg, hazards_neg },
    [INTEGER_ABS] = { "abs", 1, exact_abs, hazards_abs },
    [INTEGER_ABS_DIFF] = { "abs_diff", 2, exact_abs_diff },
    [INTEGER_MIN] = { "min", 2, exact_min },
    [INTEGER_MAX] = { "max", 2, exact_max },
    [INTEGER_CLAMP] = { "clamp", 3, exact_clamp, hazards_clamp },
    [INTEGER_COPY] = { "copy", 1, exact_copy },
    [INTEGER_NOT] = { "not", 1, exact_not },
    [INTEGER_AND] = { "and", 2, exact_and },
    [INTEGER_OR] = { "or", 2, exact_or },
    [INTEGER_XOR] = { "xor", 2, exact_xor },
    [INTEGER_SHL] = { "shl", 2, exact_shl, hazards_shl },
    [INTEGER_SHR] = { "shr", 2, exact_shr, shift },
    /* Every API that has a rotate defines it for any count. */
    [INTEGER_ROTATE] = { "rotate", 2, exact_rotate },
    [INTEGER_MUL_HI] = { "mul_hi", 2, exact_mul_hi },
    [INTEGER_ADD_SAT] = { "add_sat", 2, exact_add_sat },
    [INTEGER_SUB_SAT] = { "sub_sat", 2, exact_sub_sat },
    [INTEGER_HADD] = { "hadd", 2, exact_hadd },
    [INTEGER_RHADD] = { "rhadd", 2, exact_rhadd },
    [INTEGER_CLZ] = { "clz", 1, exact_clz },
    [INTEGER_CTZ] = { "ctz", 1, exact_ctz },
    [INTEGER_POPCOUNT] = { "popcount", 1, exact_popcount },
    [INTEGER_BIT_REVERSE] = { "bit_reverse", 1, exact_bit_reverse },
    [INTEGER_BITFIELD_EXTRACT] = { "bitfield_extract", 3, exact_extract, hazards_extract },
    [INTEGER_BITFIELD_INSERT] = { "bitfield_insert", 4, exact_insert, hazards_insert },
};

const IntegerOperator *integer_operator_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(integer_operators); i++) {
        if (strcmp(integer_operators[i].name, name) == 0)
            return &integer_operators[i];
    }
    return NULL;
}

static void extend(const IntegerOperator *op, Dtype type, const uint64_t *operands, uint64_t *x)
{
    for (unsigned k = 0; k < op->arity; k++)
        x[k] = (uint64_t)dtype_extend(type, operands[k]);
}

unsigned integer_hazards(const IntegerOperator *op, Dtype type, const uint64_t *operands)
{
    if (!op->hazards)
        return 0;
    uint64_t x[INTEGER_MAX_OPERANDS] = { 0 };
    extend(op, type, operands, x);
    return op->hazards(type, x);
}

bool integer_result(const IntegerOperator *op, Dtype type, const uint64_t *operands,
                    uint64_t *result)
{
    uint64_t x[INTEGER_MAX_OPERANDS] = { 0 };
    extend(op, type, operands, x);
    if (op->hazards && (op->hazards(type, x) & (HAZARD_ZERO_DIVISOR | HAZARD_FIELD_OUTSIDE)))
        return false;
    *result = op->reference(type, x) & dtype_mask(type);
    return true;
}
