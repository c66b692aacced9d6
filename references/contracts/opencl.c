/* OpenCL's two profiles, and the portable contract that borrows the full profile's bounds. */
#include "references/contracts/contract.h"

#include <math.h>

static const char ulp_clause[] = "OpenCL C, Relative Error as ULPs and Edge Case Behavior";
static const char common_clause[] = "OpenCL C, Common Functions";
static const char relational_clause[] = "OpenCL C, Relational Functions";

static const char half_clause[] = "OpenCL C, Relative Error as ULPs (half_ functions)";

/* lgamma has no bound, but C99 prescribes its zeros and its poles. */
static Bound lgamma_bound(Dtype type G_GNUC_UNUSED, const double *x)
{
    bool prescribed = !isfinite(x[0]) || (x[0] <= 2 && x[0] == floor(x[0]));
    return prescribed ? (Bound)ROUNDED : (Bound)NO_BOUND;
}

static Bound gamma_sign_bound(Dtype type G_GNUC_UNUSED, const double *x)
{
    return x[0] > -INFINITY ? (Bound)ROUNDED : (Bound)NO_BOUND;
}

static Bound half_angle_bound(Dtype type G_GNUC_UNUSED, const double *x)
{
    return fabs(x[0]) > 0x1p16 ? (Bound)NO_BOUND : (Bound)ULP(8192);
}

static const Rule full_rules[] = {
    { "add sub mul fma ceil floor rint round trunc", ROUNDED, ROUNDED, ROUNDED },
    { "abs copy fmod remainder", ROUNDED, ROUNDED, ROUNDED },
    { "copysign fabs fdim fmax fmin ldexp logb maxmag minmag nan", ROUNDED, ROUNDED, ROUNDED },
    { "fract fract_floor frexp frexp_exp modf modf_trunc remquo", ROUNDED, ROUNDED, ROUNDED },
    { "ilogb", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_EXTREME },
    /* C99 says which zero nextafter(0, -0) is, but not in the annex that OpenCL C adopts. */
    { "nextafter", ROUNDED, ROUNDED, ROUNDED, TERM_SKIPS_SUBNORMALS | TERM_EITHER_EQUAL },
    { "remquo_quo", ROUNDED, ROUNDED, ROUNDED, TERM_SEVEN_BITS },
    { "mad", NO_BOUND, ROUNDED, NO_BOUND, TERM_MAY_SPLIT },
    { "max min", ROUNDED, ROUNDED, ROUNDED, TERM_FINITE_OPERANDS, common_clause },
    /* Defined by fmin and fmax, which do take infinities and NaN. */
    { "clamp", ROUNDED, ROUNDED, ROUNDED, TERM_ORDERED_LIMITS, common_clause },
    { "isnan select", ROUNDED, ROUNDED, ROUNDED, 0, relational_clause },
    { FLOAT_COMPARISONS " islessgreater isordered isunordered isfinite isinf isnormal signbit",
      ROUNDED, ROUNDED, ROUNDED, 0, relational_clause },
    { "div", ULP(1), ULP(2.5), ROUNDED },
    { "sqrt", ULP(1.5), ULP(3), ROUNDED },
    /* Neither C99's Annex F nor OpenCL C says which infinity rsqrt(-0) is. */
    { "rsqrt", ULP(1), ULP(2), ULP(2), TERM_UNSIGNED_POLE },
    { "sin cos acos asin acosh asinh cosh sinh", ULP(2), ULP(4), ULP(4) },
    { "sincos sincos_cos sinpi cospi hypot", ULP(2), ULP(4), ULP(4) },
    { "cbrt log1p", ULP(2), ULP(2), ULP(2) },
    { "tan", ULP(2.5), ULP(5), ULP(5) },
    { "atan atanh tanh acospi asinpi atanpi", ULP(2), ULP(5), ULP(5) },
    { "atan2 atan2pi tanpi", ULP(2), ULP(6), ULP(6) },
    { "exp exp2 exp10 expm1 log log2 log10", ULP(2), ULP(3), ULP(3) },
    { "pow pown powr rootn erf erfc tgamma", ULP(4), ULP(16), ULP(16) },
    { "lgamma lgamma_r", VARYING(lgamma_bound), VARYING(lgamma_bound), VARYING(lgamma_bound) },
    { "lgamma_r_sign", VARYING(gamma_sign_bound), VARYING(gamma_sign_bound),
      VARYING(gamma_sign_bound) },
    /* These need not keep subnormals even where the device does. */
    { "half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr "
      "half_recip half_sqrt",
      NO_BOUND, ULP(8192), NO_BOUND, TERM_MAY_FLUSH, half_clause },
    { "half_rsqrt", NO_BOUND, ULP(8192), NO_BOUND, TERM_MAY_FLUSH | TERM_UNSIGNED_POLE,
      half_clause },
    { "half_cos half_sin half_tan", NO_BOUND, VARYING(half_angle_bound), NO_BOUND, TERM_MAY_FLUSH,
      half_clause },
    { 0 },
};

/* The f64 column is the SPIR-V environment's, which is looser than OpenCL C's. */
static const Rule embedded_rules[] = {
    { "add sub mul", ROUNDED, ROUNDED, ROUNDED, TERM_POSITIVE_ZERO },
    { "div", ULP(1), ULP(3), ULP(3) },
    { "sqrt", ULP(1.5), ULP(4), ULP(4) },
    { "rsqrt", ULP(1), ULP(4), ULP(4), TERM_UNSIGNED_POLE },
    { "acos asin acosh asinh cosh sinh exp exp2 log log2", ULP(3), ULP(4), ULP(4) },
    { "exp10 expm1 hypot log10 log1p", ULP(3), ULP(4), ULP(4) },
    { "cbrt", ULP(2), ULP(4), ULP(4) },
    { "mad", NO_BOUND, NO_BOUND, NO_BOUND },
    { "tan atan atanh tanh acospi asinpi atanpi", ULP(3), ULP(5), ULP(5) },
    { "atan2 atan2pi tanpi", ULP(3), ULP(6), ULP(6) },
    { "pow pown powr rootn", ULP(5), ULP(16), ULP(16) },
    { 0 },
};

/* IEEE 754 has a minimum that passes NaN on and one that passes over it. */
static const Rule portable_rules[] = {
    { "max min", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN },
    { "clamp", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN | TERM_ORDERED_LIMITS },
    { "rsqrt", ULP(1), ULP(2), ULP(2) },
    { "nextafter", ROUNDED, ROUNDED, ROUNDED },
    /* Each has the bound of the function that it stands in for. */
    { "native_rsqrt", NO_BOUND, ULP(2) },
    { "native_divide native_recip", NO_BOUND, ULP(2.5) },
    { "native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_sqrt",
      NO_BOUND, ULP(3) },
    { "native_sin native_cos", NO_BOUND, ULP(4) },
    { "native_tan", NO_BOUND, ULP(5) },
    { "native_powr", NO_BOUND, ULP(16) },
    { 0 },
};

/* Leave to flush covers arithmetic only, except that the embedded profile may also flush an f16
 * as it loads or stores it. */
static bool can_flush(const Promise *promise)
{
    return !(promise->op->flags & OPERATION_MOVES) ||
           (promise->contract == &contract_opencl_embedded && promise->type == DTYPE_F16);
}

/* What a device without CL_FP_INF_NAN is excused. In f32, the embedded profile excuses the four
 * arithmetic operators, and comparisons with NaN. Its functions keep their edge cases. No text
 * sets such limits for f16, so there the device promises nothing about infinities and NaN. */
static unsigned terms_without_specials(const Promise *promise)
{
    const char *name = promise->op->name;
    if (promise->type == DTYPE_F16 || contract_lists("add sub mul div", name))
        return TERM_FINITE_OPERANDS | TERM_FINITE_RESULT;
    /* These functions are defined by the comparison operators. */
    if (contract_lists(FLOAT_COMPARISONS " islessgreater isordered", name))
        return TERM_ORDERED_OPERANDS;
    return 0;
}

/* The math functions round to nearest even on every device, but for three that follow the
 * operators. Of those, only fma is said to follow them in f16, so either reading passes there. */
Rounding opencl_rounding(const Promise *promise)
{
    const char *name = promise->op->name;
    Rounding device = promise->traits.rounding;
    if (contract_lists("add sub mul div fma mad", name))
        return device;
    if (device == ROUND_NEAREST_EVEN || !contract_lists("fract fdim", name))
        return ROUND_NEAREST_EVEN;
    return promise->type == DTYPE_F16 ? ROUND_EITHER : device;
}

/* A device cannot opt out of what its profile requires, so its traits count only where the
 * most lenient device has the choice. */
static void adapt_to_device(Promise *promise)
{
    FloatTraits floor = promise->contract->most_lenient(promise->type);
    if (!floor.keeps_subnormals && !promise->traits.keeps_subnormals && can_flush(promise))
        promise->terms |= TERM_MAY_FLUSH;
    if (!floor.keeps_specials && !promise->traits.keeps_specials)
        promise->terms |= terms_without_specials(promise);
    if (floor.rounding != ROUND_NEAREST_EVEN)
        promise->rounding = opencl_rounding(promise);
    if (strcmp(promise->op->name, "signbit") == 0)
        promise->terms |= TERM_SIGNED_NAN;
    /* The embedded profile lets only f32 lose the sign of a zero. */
    if (promise->type != DTYPE_F32)
        promise->terms &= ~TERM_POSITIVE_ZERO;
    promise->terms |= TERM_NEAREST_OR_ZERO;
}

static FloatTraits lenient_full(Dtype type)
{
    bool is_half = type == DTYPE_F16;
    return (FloatTraits){ type == DTYPE_F64, !is_half,
                          is_half ? ROUND_EITHER : ROUND_NEAREST_EVEN };
}

static FloatTraits lenient_embedded(Dtype type)
{
    return type == DTYPE_F64 ? ieee_traits(type) : (FloatTraits){ false, false, ROUND_EITHER };
}

static void name_portable_clause(Promise *promise)
{
    promise->clause = promise->contract->clause;
}

const Contract contract_opencl = {
    .name = "opencl",
    .clause = ulp_clause,
    .types = TYPES_F16 | TYPES_F32 | TYPES_F64,
    .rules = full_rules,
    .fast = &contract_opencl_fast,
    .adapt = adapt_to_device,
    .most_lenient = lenient_full,
};

const Contract contract_opencl_embedded = {
    .name = "opencl-embedded",
    .clause = "OpenCL C, Relative Error as ULPs (embedded profile) and Edge Case Behavior",
    .types = TYPES_F16 | TYPES_F32 | TYPES_F64,
    .rules = embedded_rules,
    .base = &contract_opencl,
    .fast = &contract_opencl_embedded_fast,
    .adapt = adapt_to_device,
    .most_lenient = lenient_embedded,
};

const Contract contract_portable = {
    .name = "portable",
    .clause = "portable: OpenCL's full-profile bounds, with IEEE 754 special values",
    .types = TYPES_FLOAT,
    .rules = portable_rules,
    .base = &contract_opencl,
    .adapt = name_portable_clause,
    .most_lenient = ieee_traits,
};
