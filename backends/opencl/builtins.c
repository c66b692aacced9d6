/* The dialect's builtins in OpenCL C. */
#include "backends/opencl/opencl.h"

enum {
    WORDS = TYPES_INTEGER32,
    LONGS = TYPES_INTEGER64,
    NUMBERS = TYPES_INTEGER | TYPES_FLOAT,
};

/* $T is the operands' type, $I and $U the integer types of its size, $W an unsigned type that C
 * does not promote, and $N the number of lanes. */
const BuiltinMapping opencl_mappings[] = {
    { "acos acosh asin asinh atan atanh ceil cos cosh erf exp floor fmod log log2 pow remainder "
      "rint round rsqrt sin sinh sqrt tan tanh",
      TYPES_FLOAT, "$F($A)" },
    { "acospi asinpi atan2 atan2pi atanpi cbrt copysign cospi erfc exp10 exp2 expm1 fabs fdim fma "
      "fmax fmin hypot ilogb ldexp lgamma log10 log1p logb mad maxmag minmag nextafter pown powr "
      "rootn sinpi tanpi tgamma trunc",
      TYPES_FLOAT, "$F($A)" },
    { "half_cos half_divide half_exp half_exp10 half_exp2 half_log half_log10 half_log2 half_powr "
      "half_recip half_rsqrt half_sin half_sqrt half_tan",
      TYPES_F32, "$F($A)" },
    { "native_cos native_divide native_exp native_exp10 native_exp2 native_log native_log10 "
      "native_log2 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan",
      TYPES_F32, "$F($A)" },
    /* It stands for the promises of a fast-math build, which older languages do not make. */
    { "relaxed_math", TYPES_F32, "a", "OpenCL C 2.0" },
    { "nan", TYPES_FLOAT, "nan(convert_$U(a))" },
    { "fract modf sincos", TYPES_FLOAT, "$F(a, &$X)" },
    { "frexp lgamma_r remquo", TYPES_FLOAT, "$F($A, &$Y)" },
    { "fract_floor", TYPES_FLOAT, "(void)fract(a, &$X), $X" },
    { "modf_trunc", TYPES_FLOAT, "(void)modf(a, &$X), $X" },
    { "sincos_cos", TYPES_FLOAT, "(void)sincos(a, &$X), $X" },
    { "frexp_exp", TYPES_FLOAT, "(void)frexp(a, &$Y), $Y" },
    { "lgamma_r_sign", TYPES_FLOAT, "(void)lgamma_r(a, &$Y), $Y" },
    { "remquo_quo", TYPES_FLOAT, "(void)remquo(a, b, &$Y), $Y" },
    { "clamp max min", NUMBERS, "$F($A)" },
    { "abs", TYPES_FLOAT, "fabs(a)" },
    { "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered "
      "isunordered isfinite isinf isnan isnormal signbit",
      TYPES_FLOAT, "convert_int$N($F($A))" },
    { "select", TYPES_FLOAT | WORDS, "select(a, b, convert_$I((c) != 0))" },
    { "add sub mul div", TYPES_FLOAT, "(a) $O (b)" },
    { "neg", TYPES_FLOAT, "-(a)" },
    { "splat", NUMBERS, "($T)(a)" },
    { "scalar", NUMBERS, "a" },
    { "as_bits", NUMBERS, "as_$U(a)" },
    { "from_bits", NUMBERS, "as_$T(a)" },

    { "add sub mul shl", TYPES_INTEGER, "as_$T(($U)(($W)as_$U(a) $O ($W)as_$U(b)))" },
    { "neg not", TYPES_INTEGER, "as_$T(($U)($O($W)as_$U(a)))" },
    { "div rem shr and or xor", TYPES_INTEGER, "($T)((a) $O (b))" },
    { "abs abs_diff", TYPES_INTEGER, "as_$T($F($A))" },
    { "rotate mul_hi add_sat sub_sat hadd rhadd clz", TYPES_INTEGER, "$F($A)" },
    { "popcount", TYPES_INTEGER, "$F($A)", "OpenCL 1.2" },
    { "ctz", TYPES_INTEGER, "$F($A)", "OpenCL C 2.0" },
    { "bit_reverse bitfield_insert", TYPES_INTEGER, "$F($A)", "cl_khr_extended_bit_ops" },
    { "bitfield_extract", TYPES_SIGNED, "$F_signed($A)", "cl_khr_extended_bit_ops" },
    { "bitfield_extract", TYPES_UNSIGNED, "$F_unsigned($A)", "cl_khr_extended_bit_ops" },

    { ATOMIC("add") ATOMIC("min") ATOMIC("max") ATOMIC("and") ATOMIC("or") ATOMIC("xor"), WORDS,
      "atomic_$K(&$A)" },
    { ATOMIC("xchg"), WORDS | TYPES_F32, "atomic_$K(&$A)" },
    { ATOMIC("cmpxchg"), WORDS, "atomic_$K(&$A)" },
    { ATOMIC("add") ATOMIC("xchg") ATOMIC("cmpxchg"), LONGS, "atom_$K(&$A)",
      "cl_khr_int64_base_atomics" },
    { ATOMIC("min") ATOMIC("max") ATOMIC("and") ATOMIC("or") ATOMIC("xor"), LONGS, "atom_$K(&$A)",
      "cl_khr_int64_extended_atomics" },

    { "get_sub_group_id get_sub_group_local_id get_num_sub_groups get_max_sub_group_size", WORDS,
      "$F()", "subgroups" },
    { "sub_group_reduce_add sub_group_reduce_min sub_group_reduce_max sub_group_scan_inclusive_add "
      "sub_group_scan_exclusive_add",
      WORDS | LONGS | TYPES_FLOAT, "$F(a)", "subgroups" },
    { 0 },
};
