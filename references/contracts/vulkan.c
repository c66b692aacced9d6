/* Vulkan, for shaders that declare the float controls of VK_KHR_shader_float_controls which the
 * device has, and carry no fast-math flags. */
#include "references/contracts/derivations.h"

#include <float.h>
#include <math.h>

static Bound div_bound(Dtype type, const double *x)
{
    /* The table's range limits only the accuracy of a quotient. These results need no rounding,
     * and SignedZeroInfNanPreserve makes them what IEEE 754 says. */
    if (isnan(x[0]) || !isfinite(x[1]))
        return (Bound)ROUNDED;
    /* 0 / 0 has no mathematical value, which makes it poison. A subnormal may be taken for 0. */
    if (x[1] == 0 && fabs(x[0]) < dtypes[type].min_normal)
        return (Bound)NO_BOUND;
    double largest = 1 / dtypes[type].min_normal, divisor = fabs(x[1]);
    bool covered = divisor == 0 || (divisor >= 1 / largest && divisor <= largest);
    return covered ? (Bound)ULP(2.5) : (Bound)NO_BOUND;
}

static Bound exp_bound(Dtype type, const double *x)
{
    return (Bound)ULP((type == DTYPE_F16 ? 1 : 3) + 2 * fabs(x[0]));
}

static Bound log_bound(Dtype type, const double *x)
{
    /* The specification says "less than", which excludes the bound itself. */
    if (x[0] >= 0.5 && x[0] <= 2)
        return (Bound)ABSOLUTE(nextafter(type == DTYPE_F16 ? 0x1p-7 : 0x1p-21, 0));
    return (Bound)ULP(3);
}

static Bound sin_bound(Dtype type, const double *x)
{
    if (fabs(x[0]) > G_PI)
        return (Bound)NO_BOUND;
    return (Bound)ABSOLUTE(type == DTYPE_F16 ? 0x1p-7 : 0x1p-11);
}

static Bound atan2_bound(Dtype type, const double *x)
{
    if (x[0] == 0 && x[1] == 0)
        return (Bound)NO_BOUND;
    return (Bound)ULP(type == DTYPE_F16 ? 5 : 4096);
}

static Bound ldexp_bound(Dtype type, const double *x)
{
    if (x[1] > 2 - dtypes[type].min_exponent)
        return (Bound)NO_BOUND;
    /* An f64 result that must be rounded has only f32's precision, like that of a product. */
    int shift = (int)fmax(x[1], -4 * DBL_MAX_EXP);
    bool rounds_f64 = type == DTYPE_F64 && shift < 0 && ldexp(ldexp(x[0], shift), -shift) != x[0];
    return rounds_f64 ? (Bound)ULP(1) : (Bound)ROUNDED;
}

/* clang-format off */
#define FROM(text) "Vulkan, Precision of Individual Operations: inherited from " text
#define ANY_FLOAT(op, text) \
    { #op, INHERITED(from_##op), INHERITED(from_##op), INHERITED(from_##op), 0, FROM(text) }
/* GLSL.std.450 has no 64-bit form of these. */
#define UP_TO_F32(op, text) \
    { #op, INHERITED(from_##op), INHERITED(from_##op), NO_BOUND, 0, FROM(text) }
/* clang-format on */

static const Rule rules[] = {
    /* f64 is held to f32's precision, so its rounding may be off by an ulp of that. */
    { "add sub mul", ROUNDED, ROUNDED, ULP(1) },
    { "abs ceil floor rint trunc max min isnan select copy", ROUNDED, ROUNDED, ROUNDED },
    { "fabs frexp frexp_exp modf modf_trunc isinf " FLOAT_COMPARISONS, ROUNDED, ROUNDED, ROUNDED },
    { "fract", ROUNDED, ROUNDED, ULP(1), TERM_MAY_REACH_ONE },
    { "ldexp", VARYING(ldexp_bound), VARYING(ldexp_bound), VARYING(ldexp_bound),
      TERM_SMALL_POWER_FLUSHES },
    { "clamp", ROUNDED, ROUNDED, ROUNDED, TERM_ORDERED_LIMITS },
    { "round", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_TIE },
    { "div", VARYING(div_bound), VARYING(div_bound), VARYING(div_bound) },
    { "rsqrt", ULP(2), ULP(2), ULP(2) },
    { "exp exp2", VARYING(exp_bound), VARYING(exp_bound) },
    { "log log2", VARYING(log_bound), VARYING(log_bound) },
    { "sin cos", VARYING(sin_bound), VARYING(sin_bound) },
    { "atan", ULP(5), ULP(4096) },
    { "atan2", VARYING(atan2_bound), VARYING(atan2_bound) },
    ANY_FLOAT(fma, "x * y + z"),
    ANY_FLOAT(fmod, "x - y * trunc(x / y)"),
    ANY_FLOAT(sqrt, "1 / inversesqrt(x)"),
    UP_TO_F32(pow, "exp2(y * log2(x))"),
    UP_TO_F32(tan, "sin(x) / cos(x)"),
    UP_TO_F32(asin, "atan2(x, sqrt(1 - x * x))"),
    UP_TO_F32(acos, "atan2(sqrt(1 - x * x), x)"),
    UP_TO_F32(sinh, "(exp(x) - exp(-x)) * 0.5"),
    UP_TO_F32(cosh, "(exp(x) + exp(-x)) * 0.5"),
    UP_TO_F32(tanh, "sinh(x) / cosh(x)"),
    UP_TO_F32(asinh, "log(x + sqrt(x * x + 1))"),
    UP_TO_F32(acosh, "log(x + sqrt(x * x - 1))"),
    UP_TO_F32(atanh, "log((1 + x) / (1 - x)) * 0.5"),
    { 0 },
};

/* Each float control binds only the instructions that the specification lists for it. */
static const char never_flushed[] = "select copy";
static const char bound_by_denorm_preserve[] =
    "add sub mul fma abs fabs max min clamp " FLOAT_COMPARISONS;
static const char bound_by_special_preserve[] =
    "add sub mul div isnan isinf select copy " FLOAT_COMPARISONS;

static void adapt(Promise *promise)
{
    const char *name = promise->op->name;
    const FloatTraits *traits = &promise->traits;
    if (!contract_lists(never_flushed, name) &&
        !(traits->keeps_subnormals && contract_lists(bound_by_denorm_preserve, name)))
        promise->terms |= TERM_MAY_FLUSH;
    if (!(traits->keeps_specials && contract_lists(bound_by_special_preserve, name)))
        promise->terms |= TERM_FINITE_OPERANDS | TERM_FINITE_RESULT | TERM_UNSIGNED_ZERO;
    promise->terms |= TERM_NOTHING_PRESCRIBED | TERM_ANY_OVERFLOW;
    promise->rounding = traits->rounding;
    if (promise->type == DTYPE_F64)
        promise->ulp_scale = 0x1p29;
}

static FloatTraits most_lenient(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ false, false, ROUND_EITHER };
}

/* A fast shader declares no float controls, so it gains nothing from a device that has them. */
static void adapt_fast(Promise *promise)
{
    promise->traits = most_lenient(promise->type);
    adapt(promise);
}

static const Contract contract_vulkan_fast = {
    .name = "vulkan-fast",
    .clause = "Vulkan, Precision and Operation of SPIR-V Instructions, with no float controls",
    .types = TYPES_F32,
    .rules = rules,
    .adapt = adapt_fast,
    .most_lenient = most_lenient,
};

const Contract contract_vulkan = {
    .name = "vulkan",
    .clause = "Vulkan, Precision and Operation of SPIR-V Instructions",
    .types = TYPES_F16 | TYPES_F32 | TYPES_F64,
    .rules = rules,
    .fast = &contract_vulkan_fast,
    .subgroups_compare_infinities = true,
    .atomic_add_follows_traits = true,
    .adapt = adapt,
    .most_lenient = most_lenient,
};
