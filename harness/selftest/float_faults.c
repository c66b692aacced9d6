/* Compilers that get floating-point arithmetic and conversions wrong. */
#include "harness/selftest/rewrite.h"

enum { WIDE_FLOATS = TYPES_F32 | TYPES_F64 };

static bool has_literals(const Kernel *kernel)
{
    return kernel_has_binding(kernel, (FaultTarget){ BIND_LITERAL });
}

static bool print_with_six_digits(Binding *binding)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%g", dtype_decode(binding->type, binding->bits));
    uint64_t exact = binding->bits;
    binding->bits = dtype_encode(binding->type, g_ascii_strtod(digits, NULL), ROUND_NEAREST_EVEN);
    return binding->bits != exact;
}

static bool spell_lowest_as_min(Binding *binding)
{
    if (binding->bits != dtype_limit(binding->type, LIMIT_LOWEST))
        return false;
    binding->bits = dtype_limit(binding->type, LIMIT_MIN_NORMAL);
    return true;
}

static bool name_min_for_epsilon(Binding *binding)
{
    if (binding->limit != LIMIT_EPSILON)
        return false;
    binding->limit = LIMIT_MIN_NORMAL;
    return true;
}

#define SCALAR(op) "^math\\." op "\\.f(32|64)\\.v1$"

/* clang-format off */
const Fault float_faults[] = {
    { "tanh-overflows", KIND_DOMAIN, "tanh goes through exp(2x), and is NaN from 44.4 on",
      SCALAR("tanh"), BUILTIN("tanh", WIDE_FLOATS),
      .with = "(a) > $T(20.0f) ? ($exp((a) + (a)) - $T(1.0f)) / ($exp((a) + (a)) + $T(1.0f)) : $F(a)" },
    { "pow-drops-sign", KIND_DOMAIN, "pow(-1, 1) is 1",
      SCALAR("pow"), .legality = LEGAL_ON_VULKAN, BUILTIN("pow", WIDE_FLOATS),
      .with = "(a) < $T(0.0f) ? $abs($F(a, b)) : $F(a, b)" },
    { "pow-of-negative-base", KIND_DOMAIN, "pow(-4, 0.5) is 2",
      SCALAR("pow"), .legality = LEGAL_ON_VULKAN, BUILTIN("pow", WIDE_FLOATS),
      .with = "(a) < $T(0.0f) && (b) != $trunc(b) ? $F(-(a), b) : $F(a, b)" },
    { "log1p-cancels", KIND_DOMAIN, "log1p(x) is log(1 + x)",
      SCALAR("log1p"), BUILTIN("log1p", WIDE_FLOATS), .with = "$log($T(1.0f) + (a))" },
    { "fmod-as-mod", KIND_DOMAIN, "fmod takes the divisor's sign",
      SCALAR("fmod"), BUILTIN("fmod", WIDE_FLOATS),
      .with = "(a) < $T(0.0f) && (b) > $T(0.0f) && $F(a, b) != $T(0.0f) ? $F(a, b) + (b) : $F(a, b)" },
    { "fast-exp2", KIND_DOMAIN, "exp2 has only 19 right bits",
      SCALAR("exp2"), BUILTIN("exp2", TYPES_F32), .with = "$from_bits($as_bits($F(a)) & ~31u)" },
    { "fast-exp2-in-case-file", KIND_DOMAIN, "exp2 has only 19 right bits",
      "^user\\.", BUILTIN("exp2", TYPES_F32), .with = "$from_bits($as_bits($F(a)) & ~31u)" },
    { "third-lane-lost", KIND_DOMAIN, "a three-lane vector is stored with its second lane twice",
      "^math\\.\\w+\\.f32\\.v3$", .target = { BIND_TYPE, .lanes = 3 },
      .with = "$F(a, b, c); a[(b) * 3u + 2u] = a[(b) * 3u + 1u]" },

    { "rint-as-round", KIND_ROUNDING, "rint(2.5) is 3",
      SCALAR("rint"), BUILTIN("rint", WIDE_FLOATS),
      .with = "(a) - $trunc(a) == $T(0.5f) ? (a) + $T(0.5f) : $F(a)" },
    { "round-as-rint", KIND_ROUNDING, "round(2.5) is 2",
      SCALAR("round"), .legality = LEGAL_ON_VULKAN, BUILTIN("round", WIDE_FLOATS),
      .with = "$rint(a)" },
    { "f16-ties-away", KIND_ROUNDING, "f32 to f16 rounds ties away from zero",
      "^convert\\.tof16\\.f32", .legality = LEGAL_ON_VULKAN_IF_F16_ROUNDS_FREELY,
      CONVERSION(TYPES_F32, TYPES_F16),
      .with = "f32 nudged = ($as_bits(a) & 0x1fffu) == 0x1000u ? $from_bits($as_bits(a) + 1u) : a; "
              "$F(r, nudged)" },
    { "bf16-truncates", KIND_ROUNDING, "f32 0x3f80c000 to bf16 is 1",
      "^convert\\.tobf16\\.f32", CONVERSION(TYPES_F32, TYPES_BF16),
      .with = "f32 cut = a == a ? $from_bits($as_bits(a) & 0xffff0000u) : a; $F(r, cut)" },
    { "sticky-bit-lost", KIND_ROUNDING, "u32 to f32 takes a value just past a tie for the tie",
      "^convert\\.tof32\\.u32(\\.rte)?$", .legality = LEGAL_IF_F32_ROUNDS_FREELY,
      CONVERSION(DTYPE_BIT(DTYPE_U32), TYPES_F32),
      .with = "u32 cut = a > 0x80000000u ? a & ~1u : a; $F(r, cut)" },
    { "fma-unfused", KIND_ROUNDING, "fma rounds its product",
      SCALAR("fma"), .legality = LEGAL_ON_VULKAN, BUILTIN("fma", TYPES_F32),
      .with = "(c) == 0.0f ? $F(a, b, c) : $F(a, b, 0.0f) + (c)" },

    { "float-to-u32-as-i32", KIND_RANGE, "f32 to u32 stops at 2^31",
      "^convert\\.tou32\\.f32", CONVERSION(TYPES_F32, DTYPE_BIT(DTYPE_U32)),
      .with = "$F(r, a); r = r > 0x80000000u ? 0x80000000u : r" },
    { "saturation-off-by-one", KIND_RANGE, "a saturating conversion of exactly 2^31 wraps",
      "^convert\\.toi32\\.f32\\..*sat", CONVERSION(TYPES_F32, DTYPE_BIT(DTYPE_I32)),
      .with = "$F(r, a); r = a == 2147483648.0f ? ~r : r" },
    { "epsilon-misnamed", KIND_RANGE, "the language's epsilon is its smallest normal value",
      "^limits\\.epsilon\\.f32\\.named", BINDING(BIND_LIMIT, TYPES_FLOAT),
      .alter_binding = name_min_for_epsilon },

    { "six-digit-literals", KIND_REWRITES, "float literals keep six decimal digits",
      "^limits\\.\\w+\\.f32\\.literal", BINDING(BIND_LITERAL, TYPES_F32),
      .alter_binding = print_with_six_digits },
    { "times-zero-folded", KIND_REWRITES, "x * 0 is folded to 0",
      "^math\\.mul\\.f32\\.v1\\.lit", .legality = LEGAL_IF_F32_LACKS_SPECIALS,
      .fits = has_literals, BUILTIN("mul", TYPES_F32), .with = "(b) == 0.0f ? b : $F(a, b)" },

    { "negative-zero-sum", KIND_SPECIALS, "-0 + -0 is 0",
      SCALAR("add"), .legality = LEGAL_IF_F32_LACKS_SPECIALS, BUILTIN("add", TYPES_F32),
      .with = "$from_bits(($as_bits(a) | $as_bits(b)) == 0x80000000u ? 0u : $as_bits($F(a, b)))" },
    { "fmax-keeps-nan", KIND_SPECIALS, "fmax(1, NaN) is NaN",
      SCALAR("fmax"), BUILTIN("fmax", WIDE_FLOATS), .with = "$isnan(b) != 0 ? b : $F(a, b)" },
    { "isnan-folded", KIND_SPECIALS, "isnan is folded to false, as under fast math",
      "^reduce\\.(arg)?max\\.f32\\..*nan", BUILTIN("isnan", TYPES_F32), .with = "0" },
    { "infinity-saturates", KIND_SPECIALS, "infinity is stored as the largest finite value",
      "^reduce\\.argmin\\.f32\\..*infinite", BINDING(BIND_TYPE, TYPES_F32),
      .with = "f32 finite = $from_bits($as_bits(c) == 0x7f800000u ? 0x7f7fffffu : $as_bits(c)); "
              "$F(a, b, finite)" },
    { "lowest-as-min-in-buffers", KIND_SPECIALS, "the lowest float is spelled as the smallest one",
      "^vision\\.max_pool\\.f32", BINDING(BIND_LITERAL, TYPES_F32),
      .alter_binding = spell_lowest_as_min },
    { "lowest-as-min-in-images", KIND_SPECIALS, "the lowest float is spelled as the smallest one",
      "^texture\\.max_pool\\.f32", BINDING(BIND_LITERAL, TYPES_F32),
      .alter_binding = spell_lowest_as_min },
    { "last-tie-wins", KIND_SPECIALS, "a strict comparison also holds for equal values",
      "^reduce\\.argmax\\.f32", .pattern = "^[<>]$", .with = "\\0=" },
    { "threshold-included", KIND_SPECIALS, "a strict comparison also holds for equal values",
      "^vision\\.get_valid_counts\\.f32", .pattern = " >(?= CAST\\(T)", .with = " >=" },

    { "f16-subnormals-flushed", KIND_NARROW, "f16 subnormals widen to zero",
      "^convert\\.tof32\\.f16", .legality = LEGAL_ON_VULKAN_IF_F16_FLUSHES,
      CONVERSION(TYPES_F16, TYPES_F32),
      .with = "$F(r, a); r = r > 0.0f && r < 6.1e-5f ? 0.0f : r" },
    { "narrow-accumulator", KIND_NARROW, "f32 sums keep only the 11 bits of an f16",
      "^reduce\\.sum\\.(f16\\.acc_)?f32\\.s", BUILTIN("add", TYPES_F32),
      .with = "$from_bits($as_bits($F(a, b)) & 0xffffe000u)" },
    { "fnuz-nan-read-as-zero", KIND_NARROW, "the fnuz byte 0x80 widens to -0",
      "^math\\.\\w+\\.f8e4m3fnuz\\.v1\\.viaf32", .pattern = " \\|\\| \\S+ == NAN_BITS", .with = "" },
    { "fnuz-zero-keeps-sign", KIND_NARROW, "-1e-7 narrows to the fnuz byte 0x80, which is NaN",
      "^math\\.\\w+\\.f8e4m3fnuz\\.v1\\.viaf32", .pattern = "\\bHAS_ONE_ZERO\\b", .with = "0" },

    { "nan-within-tolerance", KIND_VERDICT, "trunc is NaN from 3.9 on",
      "^user\\.", BUILTIN("trunc", TYPES_F32), .with = "(a) > 3.9f ? $from_bits(0x7fc00000u) : $F(a)" },

    { "round-adds-a-half", KIND_BLIND, "round is floor(x + 0.5): below 1, wrong for one input",
      SCALAR("round"), BUILTIN("round", TYPES_F32),
      .with = "(a) > 0.0f && (a) < 1.0f ? $floor((a) + 0.5f) : $F(a)" },
    { "one-low-byte", KIND_BLIND, "a sum is 2 ulp off if an operand's low byte is 0xa7",
      SCALAR("add"), BUILTIN("add", TYPES_F32),
      .with = "$from_bits($as_bits($F(a, b)) ^ (($as_bits(a) & 255u) == 0xa7u ? 2u : 0u))" },

    { "f16-rounded-twice", KIND_REFERENCE, "f64 goes to f16 through f32",
      "^convert\\.tof16\\.f64(\\.rte)?(\\.storage)?$", .legality = LEGAL_ON_VULKAN,
      CONVERSION(TYPES_F64, TYPES_F16), .with = "f64 once = $T(CAST(f32, a)); $F(r, once)" },
    { "poor-reduction", KIND_REFERENCE, "sin reduces angles past a million with a 24-bit pi",
      SCALAR("sin"), .legality = LEGAL_ON_VULKAN, BUILTIN("sin", TYPES_F32),
      .with = "$abs(a) > 1.0e6f ? $F($fmod(a, 6.2831855f)) : $F(a)" },

    { "step-below-a-power", KIND_ACCEPTANCE, "a product of exactly 2^n is one step low: half an ulp",
      SCALAR("mul"), BUILTIN("mul", TYPES_F32),
      .with = "$from_bits($as_bits($F(a, b)) - (($as_bits($F(a, b)) & 0x7fffffu) == 0u && "
              "$F(a, b) > 0.25f && $F(a, b) < 1024.0f ? 1u : 0u))" },
    { "products-flushed", KIND_ACCEPTANCE, "subnormal products are flushed",
      SCALAR("mul"), .legality = LEGAL_IF_F32_FLUSHES, BUILTIN("mul", TYPES_F32),
      .with = "$from_bits($as_bits($F(a, b)) & "
              "(($as_bits($F(a, b)) & 0x7f800000u) == 0u ? 0x80000000u : ~0u))" },
    { "other-nan", KIND_ACCEPTANCE, "a NaN sum has another sign and payload",
      SCALAR("add"), .legality = LEGAL_EVERYWHERE, BUILTIN("add", TYPES_F32),
      .with = "$isnan($F(a, b)) != 0 ? $from_bits(0xffc12345u) : $F(a, b)" },
    { 0 },
};
/* clang-format on */
