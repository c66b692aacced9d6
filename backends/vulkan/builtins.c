/* The dialect's builtins in GLSL. */
#include "backends/vulkan/vulkan.h"

enum {
    NARROW_FLOATS = TYPES_F16 | TYPES_F32,
    FLOATS = NARROW_FLOATS | TYPES_F64,
    NUMBERS = FLOATS | TYPES_INTEGER,
    WORDS = TYPES_INTEGER32,
    SUBGROUP_TYPES = WORDS | TYPES_F32 | TYPES_F64,
};

/* clang-format off */
#define INTEGER_ATOMIC(op, function)                                                               \
    { ATOMIC(op), WORDS, function "($A)" },                                                        \
    { "atomic_" op, TYPES_INTEGER64, function "($A)", "shaderBufferInt64Atomics" },                \
    { "local_atomic_" op, TYPES_INTEGER64, function "($A)", "shaderSharedInt64Atomics" }
#define FLOAT_ATOMIC(op, function, width, feature)                                                 \
    { "atomic_" op, TYPES_F##width, function "($A)", "shaderBufferFloat" #width feature },         \
    { "local_atomic_" op, TYPES_F##width, function "($A)", "shaderSharedFloat" #width feature }
/* clang-format on */

/* $T is the operands' type, $U the unsigned one of its size, and $I and $B the int and bool types
 * with as many lanes. $C is the comparison of a and b that the builtin is named after. */
const BuiltinMapping vulkan_mappings[] = {
    { "acos acosh asin asinh atan atanh cos cosh exp exp2 log log2 pow sin sinh tan tanh",
      NARROW_FLOATS, "$F($A)" },
    { "atan2", NARROW_FLOATS, "atan(a, b)" },
    { "ceil floor fma fract ldexp round sqrt trunc", FLOATS, "$F($A)" },
    { "fabs", FLOATS, "abs(a)" },
    { "frexp", FLOATS, "frexp(a, $Y)" },
    { "frexp_exp", FLOATS, "frexp(a, $Y), $Y" },
    { "modf", FLOATS, "modf(a, $X)" },
    { "modf_trunc", FLOATS, "modf(a, $X), $X" },
    { "isequal isnotequal isgreater isgreaterequal isless islessequal", FLOATS, "$I($C)" },
    { "abs", FLOATS | TYPES_SIGNED, "$F($A)" },
    { "clamp max min", NUMBERS, "$F($A)" },
    { "add sub mul div", NUMBERS, "(a) $O (b)" },
    { "neg", NUMBERS, "-(a)" },
    { "rint", FLOATS, "roundEven(a)" },
    { "rsqrt", FLOATS, "inversesqrt(a)" },
    /* GLSL's mod and % take the divisor's sign. */
    { "fmod", FLOATS, "OpFRem(a, b)" },
    { "rem", TYPES_SIGNED, "OpSRem(a, b)" },
    { "rem", TYPES_UNSIGNED, "(a) % (b)" },
    { "isinf isnan", FLOATS, "$I($F(a))" },
    { "select", FLOATS | WORDS, "mix(a, b, $B(c))" },
    { "scalar relaxed_math", FLOATS, "a" },
    { "splat scalar", NUMBERS, "$T(a)" },
    { "as_bits", TYPES_INTEGER, "$U(a)" },
    { "as_bits", TYPES_F16, "float16BitsToUint16(a)" },
    { "as_bits", TYPES_F32, "floatBitsToUint(a)" },
    { "as_bits", TYPES_F64, "doubleBitsToUint64(a)" },
    { "from_bits", TYPES_INTEGER, "$T(a)" },
    { "from_bits", TYPES_F16, "uint16BitsToFloat16(a)" },
    { "from_bits", TYPES_F32, "uintBitsToFloat(a)" },
    { "from_bits", TYPES_F64, "uint64BitsToDouble(a)" },

    { "shl shr and or xor", TYPES_INTEGER, "(a) $O (b)" },
    { "not", TYPES_INTEGER, "~(a)" },
    { "mul_hi", WORDS, "gc_mul_hi(a, b)" },
    { "clz", WORDS, "$T(31 - findMSB(uint(a)))" },
    { "ctz", WORDS, "$T(min(uint(findLSB(a)), 32u))" },
    { "popcount", WORDS, "$T(bitCount(a))" },
    { "bit_reverse", WORDS, "bitfieldReverse(a)" },
    { "bitfield_extract", WORDS, "bitfieldExtract(a, int(b), int(c))" },
    { "bitfield_insert", WORDS, "bitfieldInsert(a, b, int(c), int(d))" },

    INTEGER_ATOMIC("add", "atomicAdd"),
    INTEGER_ATOMIC("min", "atomicMin"),
    INTEGER_ATOMIC("max", "atomicMax"),
    INTEGER_ATOMIC("and", "atomicAnd"),
    INTEGER_ATOMIC("or", "atomicOr"),
    INTEGER_ATOMIC("xor", "atomicXor"),
    INTEGER_ATOMIC("xchg", "atomicExchange"),
    INTEGER_ATOMIC("cmpxchg", "atomicCompSwap"),
    FLOAT_ATOMIC("add", "atomicAdd", 32, "AtomicAdd"),
    FLOAT_ATOMIC("add", "atomicAdd", 64, "AtomicAdd"),
    FLOAT_ATOMIC("xchg", "atomicExchange", 32, "Atomics"),
    FLOAT_ATOMIC("xchg", "atomicExchange", 64, "Atomics"),

    { "get_sub_group_id", WORDS, "gl_SubgroupID" },
    { "get_sub_group_local_id", WORDS, "gl_SubgroupInvocationID" },
    { "get_num_sub_groups", WORDS, "gl_NumSubgroups" },
    { "get_max_sub_group_size", WORDS, "gl_SubgroupSize" },
    { "sub_group_reduce_add", SUBGROUP_TYPES, "subgroupAdd(a)" },
    { "sub_group_reduce_min", SUBGROUP_TYPES, "subgroupMin(a)" },
    { "sub_group_reduce_max", SUBGROUP_TYPES, "subgroupMax(a)" },
    { "sub_group_scan_inclusive_add", SUBGROUP_TYPES, "subgroupInclusiveAdd(a)" },
    { "sub_group_scan_exclusive_add", SUBGROUP_TYPES, "subgroupExclusiveAdd(a)" },
    { 0 },
};
