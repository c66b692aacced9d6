/* How GLSL spells each operation. */
#include "backends/vulkan/builtins.h"

enum {
    NARROW_FLOATS = TYPES_F16 | TYPES_F32,
    FLOATS = NARROW_FLOATS | TYPES_F64,
    NUMBERS = FLOATS | TYPES_INTEGER,
    WORDS = TYPES_INTEGER32,
    SUBGROUP_TYPES = WORDS | TYPES_F32 | TYPES_F64,
};

/* clang-format off */
#define COMPARISON(op, symbol, function)                                                           \
    { OPS(op), FLOATS, "int($a " symbol " $b)", .vector_pattern = "$I(" function "($A))" }
#define INSTRUCTION(op, types, name, id)                                                           \
    { OPS(op), types, name "($A)", .extension = "GL_EXT_spirv_intrinsics",                         \
      .helpers = { "spirv_instruction(id = " #id ") $T " name "($T x, $T y);" } }
#define HIGH_PRODUCT(type, function)                                                               \
    { OPS(OP_MUL_HI), DTYPE_BIT(type), "gc_mul_hi($A)",                                            \
      .helpers = { "$T gc_mul_hi($T a, $T b)\n"                                                    \
                   "{\n"                                                                           \
                   "    $T high, low;\n"                                                           \
                   "    " function "(a, b, high, low);\n"                                          \
                   "    return high;\n"                                                            \
                   "}" } }
#define INTEGER_ATOMIC(name, function)                                                             \
    { OPS(ATOMIC(name)), WORDS, function "($A)" },                                                 \
    { OPS(OP_ATOMIC_##name), TYPES_INTEGER64, function "($A)", "shaderBufferInt64Atomics",         \
      "GL_EXT_shader_atomic_int64" },                                                              \
    { OPS(OP_LOCAL_ATOMIC_##name), TYPES_INTEGER64, function "($A)", "shaderSharedInt64Atomics",   \
      "GL_EXT_shader_atomic_int64" }
#define FLOAT_ATOMIC(name, function, width, feature)                                               \
    { OPS(OP_ATOMIC_##name), TYPES_F##width, function "($A)", "shaderBufferFloat" #width feature,  \
      "GL_EXT_shader_atomic_float" },                                                              \
    { OPS(OP_LOCAL_ATOMIC_##name), TYPES_F##width, function "($A)",                                \
      "shaderSharedFloat" #width feature, "GL_EXT_shader_atomic_float" }
#define DOT(op, types, pattern)                                                                    \
    { OPS(op), types, pattern, "shaderIntegerDotProduct", "GL_EXT_integer_dot_product" }
#define SUBGROUP_QUERY(op, variable)                                                               \
    { OPS(op), WORDS, variable, .extension = "GL_KHR_shader_subgroup_basic" }
#define SUBGROUP_FUNCTION(op, function)                                                            \
    { OPS(op), SUBGROUP_TYPES, function "($a)", .extension = "GL_KHR_shader_subgroup_arithmetic" }
/* clang-format on */

const BuiltinMapping vulkan_mappings[] = {
    { OPS(OP_ACOS, OP_ACOSH, OP_ASIN, OP_ASINH, OP_ATAN, OP_ATANH, OP_COS, OP_COSH, OP_EXP, OP_EXP2,
          OP_LOG, OP_LOG2, OP_POW, OP_SIN, OP_SINH, OP_TAN, OP_TANH),
      NARROW_FLOATS, "$F($A)" },
    { OPS(OP_ATAN2), NARROW_FLOATS, "atan($A)" },
    { OPS(OP_CEIL, OP_FLOOR, OP_FMA, OP_LDEXP, OP_ROUND, OP_SQRT, OP_TRUNC, OP_FRACT), FLOATS,
      "$F($A)" },
    { OPS(OP_ABS, OP_FABS), FLOATS | TYPES_SIGNED, "abs($a)" },
    { OPS(OP_FREXP, OP_MODF), FLOATS, "$F($a, $X)" },
    { OPS(OP_FREXP_EXP), FLOATS, "frexp($a, $X), $X" },
    { OPS(OP_MODF_TRUNC), FLOATS, "modf($a, $X), $X" },
    COMPARISON(OP_ISEQUAL, "==", "equal"),
    COMPARISON(OP_ISNOTEQUAL, "!=", "notEqual"),
    COMPARISON(OP_ISGREATER, ">", "greaterThan"),
    COMPARISON(OP_ISGREATEREQUAL, ">=", "greaterThanEqual"),
    COMPARISON(OP_ISLESS, "<", "lessThan"),
    COMPARISON(OP_ISLESSEQUAL, "<=", "lessThanEqual"),
    { OPS(OP_CLAMP, OP_MAX, OP_MIN), NUMBERS, "$F($A)" },
    { OPS(OP_ADD, OP_SUB, OP_MUL, OP_DIV), NUMBERS, "$a $O $b" },
    { OPS(OP_NEG), NUMBERS, "-$a" },
    { OPS(OP_RINT), FLOATS, "roundEven($a)" },
    { OPS(OP_RSQRT), FLOATS, "inversesqrt($a)" },
    /* GLSL's mod and % take the divisor's sign. */
    INSTRUCTION(OP_FMOD, FLOATS, "OpFRem", 140),
    INSTRUCTION(OP_REM, TYPES_SIGNED, "OpSRem", 138),
    { OPS(OP_REM), TYPES_UNSIGNED, "$a % $b" },
    { OPS(OP_ISINF, OP_ISNAN), FLOATS, "$I($F($a))" },
    { OPS(OP_SELECT), FLOATS | WORDS, "mix($a, $b, bool($c))",
      .vector_pattern = "mix($a, $b, bvec$N($c))" },
    { OPS(OP_SCALAR, OP_RELAXED_MATH), FLOATS, "$a" },
    { OPS(OP_SPLAT, OP_SCALAR), NUMBERS, "$a", .vector_pattern = "$T($a)" },
    { OPS(OP_COPY), NUMBERS, "$a" },
    { OPS(OP_AS_BITS), TYPES_INTEGER, "$U($a)" },
    { OPS(OP_AS_BITS), TYPES_F16, "float16BitsToUint16($a)" },
    { OPS(OP_AS_BITS), TYPES_F32, "floatBitsToUint($a)" },
    { OPS(OP_AS_BITS), TYPES_F64, "doubleBitsToUint64($a)" },
    { OPS(OP_FROM_BITS), TYPES_INTEGER, "$T($a)" },
    { OPS(OP_FROM_BITS), TYPES_F16, "uint16BitsToFloat16($a)" },
    { OPS(OP_FROM_BITS), TYPES_F32, "uintBitsToFloat($a)" },
    { OPS(OP_FROM_BITS), TYPES_F64, "uint64BitsToDouble($a)" },

    { OPS(OP_SHL, OP_SHR, OP_AND, OP_OR, OP_XOR), TYPES_INTEGER, "$a $O $b" },
    { OPS(OP_NOT), TYPES_INTEGER, "~$a" },
    HIGH_PRODUCT(DTYPE_I32, "imulExtended"),
    HIGH_PRODUCT(DTYPE_U32, "umulExtended"),
    { OPS(OP_CLZ), WORDS, "$T(31 - findMSB($U($a)))" },
    { OPS(OP_CTZ), WORDS, "$T(min($U(findLSB($a)), 32u))" },
    { OPS(OP_POPCOUNT), WORDS, "$T(bitCount($a))" },
    { OPS(OP_BIT_REVERSE), WORDS, "bitfieldReverse($a)" },
    { OPS(OP_BITFIELD_EXTRACT), WORDS, "bitfieldExtract($a, int($b), int($c))",
      .takes_scalars = true },
    { OPS(OP_BITFIELD_INSERT), WORDS, "bitfieldInsert($a, $b, int($c), int($d))",
      .takes_scalars = true },
    DOT(OP_DOT_4X8PACKED, WORDS, "dotPacked4x8EXT($A)"),
    DOT(OP_DOT_4X8PACKED_SU, WORDS, "dotPacked4x8EXT($a, uint($b))"),
    DOT(OP_DOT_ACC_SAT_4X8PACKED, WORDS, "dotPacked4x8AccSatEXT($A)"),
    DOT(OP_DOT_ACC_SAT_4X8PACKED_SU, WORDS, "dotPacked4x8AccSatEXT($a, uint($b), $c)"),
    DOT(OP_DOT, TYPES_INTEGER, "dotEXT($A)"),
    DOT(OP_DOT_SU, TYPES_SIGNED, "dotEXT($A)"),
    DOT(OP_DOT_ACC_SAT, TYPES_INTEGER, "dotAccSatEXT($A)"),
    DOT(OP_DOT_ACC_SAT_SU, TYPES_SIGNED, "dotAccSatEXT($A)"),

    INTEGER_ATOMIC(ADD, "atomicAdd"),
    INTEGER_ATOMIC(MIN, "atomicMin"),
    INTEGER_ATOMIC(MAX, "atomicMax"),
    INTEGER_ATOMIC(AND, "atomicAnd"),
    INTEGER_ATOMIC(OR, "atomicOr"),
    INTEGER_ATOMIC(XOR, "atomicXor"),
    INTEGER_ATOMIC(XCHG, "atomicExchange"),
    INTEGER_ATOMIC(CMPXCHG, "atomicCompSwap"),
    FLOAT_ATOMIC(ADD, "atomicAdd", 32, "AtomicAdd"),
    FLOAT_ATOMIC(ADD, "atomicAdd", 64, "AtomicAdd"),
    FLOAT_ATOMIC(XCHG, "atomicExchange", 32, "Atomics"),
    FLOAT_ATOMIC(XCHG, "atomicExchange", 64, "Atomics"),

    SUBGROUP_QUERY(OP_GET_SUB_GROUP_ID, "gl_SubgroupID"),
    SUBGROUP_QUERY(OP_GET_SUB_GROUP_LOCAL_ID, "gl_SubgroupInvocationID"),
    SUBGROUP_QUERY(OP_GET_NUM_SUB_GROUPS, "gl_NumSubgroups"),
    SUBGROUP_QUERY(OP_GET_MAX_SUB_GROUP_SIZE, "gl_SubgroupSize"),
    SUBGROUP_FUNCTION(OP_SUB_GROUP_REDUCE_ADD, "subgroupAdd"),
    SUBGROUP_FUNCTION(OP_SUB_GROUP_REDUCE_MIN, "subgroupMin"),
    SUBGROUP_FUNCTION(OP_SUB_GROUP_REDUCE_MAX, "subgroupMax"),
    SUBGROUP_FUNCTION(OP_SUB_GROUP_SCAN_INCLUSIVE_ADD, "subgroupInclusiveAdd"),
    SUBGROUP_FUNCTION(OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD, "subgroupExclusiveAdd"),
    { OPS(OP_SUB_GROUP_ROTATE), NUMBERS, "subgroupRotate($A)", "shaderSubgroupRotate",
      "GL_KHR_shader_subgroup_rotate" },
    { OPS(OP_SUB_GROUP_CLUSTERED_ROTATE), NUMBERS, "subgroupClusteredRotate($A)",
      "shaderSubgroupRotateClustered", "GL_KHR_shader_subgroup_rotate" },

    /* SPIR-V for Vulkan has no instruction for these. */
    { OPS(OP_ACOSPI, OP_ASINPI, OP_ATAN2PI, OP_ATANPI, OP_CBRT, OP_COPYSIGN, OP_COSPI, OP_ERF,
          OP_ERFC, OP_EXP10, OP_EXPM1, OP_FDIM, OP_FMAX, OP_FMIN, OP_FRACT_FLOOR, OP_HYPOT,
          OP_ILOGB, OP_LGAMMA, OP_LGAMMA_R, OP_LGAMMA_R_SIGN, OP_LOG10, OP_LOG1P, OP_LOGB, OP_MAD,
          OP_MAXMAG, OP_MINMAG, OP_NAN, OP_NEXTAFTER, OP_POWN, OP_POWR, OP_REMAINDER, OP_REMQUO,
          OP_REMQUO_QUO, OP_ROOTN, OP_SINCOS, OP_SINCOS_COS, OP_SINPI, OP_TANPI, OP_TGAMMA) },
    { OPS(OP_ISFINITE, OP_ISLESSGREATER, OP_ISNORMAL, OP_ISORDERED, OP_ISUNORDERED, OP_SIGNBIT) },
    { OPS(OP_HALF_COS, OP_HALF_DIVIDE, OP_HALF_EXP, OP_HALF_EXP10, OP_HALF_EXP2, OP_HALF_LOG,
          OP_HALF_LOG10, OP_HALF_LOG2, OP_HALF_POWR, OP_HALF_RECIP, OP_HALF_RSQRT, OP_HALF_SIN,
          OP_HALF_SQRT, OP_HALF_TAN) },
    { OPS(OP_NATIVE_COS, OP_NATIVE_DIVIDE, OP_NATIVE_EXP, OP_NATIVE_EXP10, OP_NATIVE_EXP2,
          OP_NATIVE_LOG, OP_NATIVE_LOG10, OP_NATIVE_LOG2, OP_NATIVE_POWR, OP_NATIVE_RECIP,
          OP_NATIVE_RSQRT, OP_NATIVE_SIN, OP_NATIVE_SQRT, OP_NATIVE_TAN) },
    { OPS(OP_ABS_DIFF, OP_ROTATE, OP_ADD_SAT, OP_SUB_SAT, OP_HADD, OP_RHADD) },
    { 0 },
};
