/* The dialect's builtins in CUDA C++ and HIP. */
#include "backends/rtc/rtc.h"

enum {
    WIDE_FLOATS = TYPES_F32 | TYPES_F64,
    WORDS = TYPES_INTEGER32,
    LONGS = TYPES_INTEGER64,
};

#define C_MATH                                                                                     \
    "acos acosh asin asinh atan atanh ceil cos cosh erf exp floor fmod log log2 pow remainder "    \
    "rint round rsqrt sin sinh sqrt tan tanh atan2 cbrt copysign cospi erfc exp10 exp2 expm1 "     \
    "fabs "                                                                                        \
    "fdim fma fmax fmin hypot ldexp lgamma log10 log1p logb nextafter sinpi tgamma trunc"
#define BOTH_WIDTHS(names, before, after)                                                          \
    { names, TYPES_F32, before "f" after },                                                        \
    {                                                                                              \
        names, TYPES_F64, before after                                                             \
    }
/* Only the unsigned 64-bit forms exist, and they give the same bits. */
/* clang-format off */
#define INTEGER_ATOMIC(op, function)                                                               \
    { ATOMIC(op), WORDS, function "(&$A)" },                                                       \
    { ATOMIC(op), LONGS, "($T)" function "(($U *)&a, ($U)(b))" }
/* clang-format on */
#define HALF_MATH "ceil cos exp exp10 exp2 floor log log10 log2 rint rsqrt sin sqrt trunc"

/* $T is the scalar type, $U the unsigned one of its size, and $W an unsigned one that C++ does not
 * promote. A template with an i32 result starts with (int) or ends with $Y. */
static const BuiltinMapping common_mappings[] = {
    { C_MATH, TYPES_F32, "$Ff($A)" },
    { C_MATH, TYPES_F64, "$F($A)" },
    { "native_cos native_exp native_exp10 native_log native_log10 native_log2 native_sin "
      "native_tan",
      TYPES_F32, "__$Kf(a)" },
    { "native_divide", TYPES_F32, "__fdividef(a, b)" },
    { "native_powr", TYPES_F32, "__powf(a, b)" },
    { "abs", TYPES_F32, "fabsf(a)" },
    { "abs", TYPES_F64, "fabs(a)" },
    BOTH_WIDTHS("ilogb", "(int)ilogb", "(a)"),
    BOTH_WIDTHS("modf", "modf", "(a, &$X)"),
    BOTH_WIDTHS("modf_trunc", "(void)modf", "(a, &$X), $X"),
    BOTH_WIDTHS("frexp remquo", "$F", "($A, &$Y)"),
    BOTH_WIDTHS("frexp_exp", "(void)frexp", "(a, &$Y), $Y"),
    BOTH_WIDTHS("remquo_quo", "(void)remquo", "(a, b, &$Y), $Y"),
    BOTH_WIDTHS("sincos", "[&] { $T cosine; sincos", "(a, &$X, &cosine); }(), $X"),
    BOTH_WIDTHS("sincos_cos", "[&] { $T sine; sincos", "(a, &sine, &$X); }(), $X"),
    { "isfinite isinf isnan signbit", WIDE_FLOATS, "(int)($F(a) != 0)" },
    { "isequal", TYPES_ARITHMETIC_FLOAT, "(int)((a) == (b))" },
    { "isnotequal", TYPES_ARITHMETIC_FLOAT, "(int)((a) != (b))" },
    { "isgreater", TYPES_ARITHMETIC_FLOAT, "(int)((a) > (b))" },
    { "isgreaterequal", TYPES_ARITHMETIC_FLOAT, "(int)((a) >= (b))" },
    { "isless", TYPES_ARITHMETIC_FLOAT, "(int)((a) < (b))" },
    { "islessequal", TYPES_ARITHMETIC_FLOAT, "(int)((a) <= (b))" },
    { "max min", WIDE_FLOATS | TYPES_INTEGER, "($T)$F($A)" },
    /* Neither language has a clamp; this is how its users write one. */
    { "clamp", WIDE_FLOATS | TYPES_INTEGER, "($T)min(($T)max(a, b), c)" },
    { "add sub mul div", TYPES_ARITHMETIC_FLOAT, "(a) $O (b)" },
    { "neg", TYPES_ARITHMETIC_FLOAT, "-(a)" },
    { "select", TYPES_FLOAT | WORDS, "(c) != 0 ? (b) : (a)" },
    { "splat scalar relaxed_math", TYPES_FLOAT | TYPES_INTEGER, "a" },
    { "as_bits", TYPES_INTEGER, "($U)(a)" },
    { "as_bits", TYPES_F32, "__float_as_uint(a)" },
    { "as_bits", TYPES_F64, "($U)__double_as_longlong(a)" },
    { "from_bits", TYPES_INTEGER, "($T)(a)" },
    { "from_bits", TYPES_F32, "__uint_as_float(a)" },
    { "from_bits", TYPES_F64, "__longlong_as_double((i64)(a))" },

    { "add sub mul shl", TYPES_INTEGER, "($T)(($W)(a) $O ($W)(b))" },
    { "neg not", TYPES_INTEGER, "($T)($O($W)(a))" },
    { "div rem shr and or xor", TYPES_INTEGER, "($T)((a) $O (b))" },
    { "abs", DTYPE_BIT(DTYPE_I64), "llabs(a)" },
    { "abs", TYPES_SIGNED, "($T)abs((int)(a))" },
    { "mul_hi", DTYPE_BIT(DTYPE_I32), "__mulhi(a, b)" },
    { "mul_hi", DTYPE_BIT(DTYPE_U32), "__umulhi(a, b)" },
    { "mul_hi", DTYPE_BIT(DTYPE_I64), "__mul64hi(a, b)" },
    { "mul_hi", DTYPE_BIT(DTYPE_U64), "__umul64hi(a, b)" },
    { "hadd rhadd", DTYPE_BIT(DTYPE_U32), "__u$F(a, b)" },
    { "clz", WORDS, "($T)__clz((int)(a))" },
    { "clz", LONGS, "($T)__clzll((i64)(a))" },
    { "ctz", WORDS, "($T)min((u32)__ffs((int)(a)) - 1u, 32u)" },
    { "ctz", LONGS, "($T)min((u32)__ffsll((i64)(a)) - 1u, 64u)" },
    { "popcount", WORDS, "($T)__popc(($U)(a))" },
    { "popcount", LONGS, "($T)__popcll(($U)(a))" },
    { "bit_reverse", WORDS, "($T)__brev(($U)(a))" },
    { "bit_reverse", LONGS, "($T)__brevll(($U)(a))" },

    INTEGER_ATOMIC("add", "atomicAdd"),
    INTEGER_ATOMIC("and", "atomicAnd"),
    INTEGER_ATOMIC("or", "atomicOr"),
    INTEGER_ATOMIC("xor", "atomicXor"),
    INTEGER_ATOMIC("xchg", "atomicExch"),
    { ATOMIC("cmpxchg"), WORDS | LONGS, "($T)atomicCAS(($U *)&a, ($U)(b), ($U)(c))" },
    { ATOMIC("min"), WORDS | DTYPE_BIT(DTYPE_U64), "atomicMin(&$A)" },
    { ATOMIC("max"), WORDS | DTYPE_BIT(DTYPE_U64), "atomicMax(&$A)" },
    { ATOMIC("add"), WIDE_FLOATS, "atomicAdd(&$A)" },
    { ATOMIC("xchg"), TYPES_F32, "atomicExch(&$A)" },

    { "get_sub_group_id", WORDS, "LID / (u32)warpSize" },
    { "get_sub_group_local_id", WORDS, "LID % (u32)warpSize" },
    { "get_num_sub_groups", WORDS, "(GROUP_SIZE + (u32)warpSize - 1u) / (u32)warpSize" },
    { "get_max_sub_group_size", WORDS, "(u32)warpSize" },
    { "sub_group_reduce_add sub_group_reduce_min sub_group_reduce_max sub_group_scan_inclusive_add "
      "sub_group_scan_exclusive_add",
      WORDS | LONGS | WIDE_FLOATS, "gc_$F(a)" },
    { 0 },
};

static const BuiltinMapping nvidia_mappings[] = {
    { HALF_MATH " tanh", TYPES_HALVES, "h$F(a)" },
    { "abs fma max min", TYPES_HALVES, "__h$F($A)" },
    { "fabs", TYPES_HALVES, "__habs(a)" },
    { "fmax", TYPES_HALVES, "__hmax(a, b)" },
    { "fmin", TYPES_HALVES, "__hmin(a, b)" },
    { "isinf isnan", TYPES_HALVES, "(int)(__h$F(a) != 0)" },
    { "clamp", TYPES_HALVES, "__hmin(__hmax(a, b), c)" },
    { "as_bits", TYPES_F16, "__half_as_ushort(a)" },
    { "as_bits", TYPES_BF16, "__bfloat16_as_ushort(a)" },
    { "from_bits", TYPES_F16, "__ushort_as_half(a)" },
    { "from_bits", TYPES_BF16, "__ushort_as_bfloat16(a)" },
    { "rotate", WORDS, "($T)__funnelshift_l(($U)(a), ($U)(a), ($U)(b))" },
    { ATOMIC("min"), LONGS, "atomicMin(&$A)" },
    { ATOMIC("max"), LONGS, "atomicMax(&$A)" },
    { 0 },
};

static const BuiltinMapping nvidia_pair_mappings[] = {
    { HALF_MATH " tanh", TYPES_HALVES, "h2$F(a)" },
    { "abs fma max min", TYPES_HALVES, "__h$F2($A)" },
    { 0 },
};

/* The functions that HIP's own half-precision header calls. */
static const BuiltinMapping amd_mappings[] = {
    { HALF_MATH, TYPES_F16, "__ocml_$F_f16(a)" },
    { "abs fabs", TYPES_F16, "__ocml_fabs_f16(a)" },
    { "fma fmax fmin", TYPES_F16, "($T)__builtin_$Ff16($A)" },
    { "isinf isnan", TYPES_F16, "(int)(__ocml_$F_f16(a) != 0)" },
    { "max min", TYPES_F16, "($T)__builtin_f$Ff16($A)" },
    { "clamp", TYPES_F16, "($T)__builtin_fminf16(__builtin_fmaxf16(a, b), c)" },
    { "as_bits", TYPES_HALVES, "__builtin_bit_cast(u16, a)" },
    { "from_bits", TYPES_HALVES, "__builtin_bit_cast($T, a)" },
    { 0 },
};

const char *rtc_mapping(Vendor vendor, const Binding *binding)
{
    const BuiltinMapping *mapping = mapping_find(common_mappings, binding);
    if (!mapping)
        mapping = mapping_find(vendor == VENDOR_NVIDIA ? nvidia_mappings : amd_mappings, binding);
    return mapping ? mapping->template : NULL;
}

const char *rtc_vector_mapping(Vendor vendor, const Binding *binding)
{
    const BuiltinMapping *mapping = mapping_find(nvidia_pair_mappings, binding);
    return mapping && vendor == VENDOR_NVIDIA ? mapping->template : NULL;
}
