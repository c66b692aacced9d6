/* CUDA, with its default flags and with --use_fast_math. Its operators follow IEEE 754; its
 * library's figures are the largest errors seen in NVIDIA's testing, counted from the nearest-even
 * result. */
#include "references/contracts/derivations.h"

#include <math.h>

static const char library_clause[] =
    "CUDA Programming Guide, Mathematical Functions (not normative)";
static const char ieee_clause[] = "CUDA Programming Guide, Floating-Point Standard (IEEE 754)";

/* Between these ends lgamma has zeros, and the guide says only that the error is larger. */
static Bound lgamma_bound(Dtype type, const double *x)
{
    if (type == DTYPE_F64)
        return x[0] >= -23.0001 && x[0] <= -2.2637 ? (Bound)NO_BOUND : (Bound)STEPS(4);
    return x[0] >= -10.001 && x[0] <= -2.264 ? (Bound)NO_BOUND : (Bound)STEPS(6);
}

static Bound quotient_bound(Dtype type G_GNUC_UNUSED, const double *x)
{
    return isfinite(x[0]) && fabs(x[1]) > 0 ? (Bound)STEPS(0) : (Bound)NO_BOUND;
}

/* In the f16 column, STEPS(1) marks a function that exists only by way of f32. */
static const Rule rules[] = {
    { "add sub mul div fma sqrt", ROUNDED, ROUNDED, ROUNDED, 0, ieee_clause },
    { "abs ceil floor rint trunc round", ROUNDED, ROUNDED, ROUNDED, 0, ieee_clause },
    { "copy select isnan max min clamp", ROUNDED, ROUNDED, ROUNDED, 0, ieee_clause },
    { "fabs copysign fmax fmin isfinite isinf signbit " FLOAT_COMPARISONS, ROUNDED, ROUNDED,
      ROUNDED, 0, ieee_clause },
    { "fmod remainder remquo fdim frexp ldexp logb modf modf_trunc nextafter", STEPS(0), STEPS(0),
      STEPS(0), TERM_ADVISORY },
    { "ilogb", STEPS(0), STEPS(0), STEPS(0), TERM_ADVISORY },
    { "frexp_exp", STEPS(0), STEPS(0), STEPS(0), TERM_ADVISORY | TERM_FINITE_OPERANDS },
    { "remquo_quo", NO_BOUND, VARYING(quotient_bound), VARYING(quotient_bound),
      TERM_ADVISORY | TERM_THREE_BITS },
    { "cbrt expm1 log1p", STEPS(1), STEPS(1), STEPS(1), TERM_ADVISORY },
    { "sinpi cospi", STEPS(1), STEPS(1), STEPS(2), TERM_ADVISORY | TERM_UNSIGNED_ROOT },
    { "erfc", STEPS(1), STEPS(4), STEPS(5), TERM_ADVISORY },
    { "tgamma", STEPS(1), STEPS(5), STEPS(10), TERM_ADVISORY },
    { "lgamma", NO_BOUND, VARYING(lgamma_bound), VARYING(lgamma_bound), TERM_ADVISORY },
    { "rsqrt exp exp2 exp10 log10 tanh", STEPS(0), STEPS(2), STEPS(1), TERM_ADVISORY },
    { "log log2", STEPS(0), STEPS(1), STEPS(1), TERM_ADVISORY },
    { "sin cos sincos sincos_cos", STEPS(0), STEPS(2), STEPS(2), TERM_ADVISORY },
    { "asin acos atan erf", STEPS(1), STEPS(2), STEPS(2), TERM_ADVISORY },
    { "cosh", STEPS(1), STEPS(2), STEPS(1), TERM_ADVISORY },
    { "atan2 sinh atanh hypot", STEPS(1), STEPS(3), STEPS(2), TERM_ADVISORY },
    { "tan pow", STEPS(1), STEPS(4), STEPS(2), TERM_ADVISORY },
    { "asinh", STEPS(1), STEPS(3), STEPS(3), TERM_ADVISORY },
    { "acosh", STEPS(1), STEPS(4), STEPS(3), TERM_ADVISORY },
    { 0 },
};

static void adapt(Promise *promise)
{
    if (dtype_bytes(promise->type) != 2)
        return;
    /* The 16-bit square roots are library functions, not IEEE operators. */
    if (strcmp(promise->op->name, "sqrt") == 0) {
        promise->terms |= TERM_ADVISORY;
        promise->clause = promise->contract->clause;
    }
    /* These are __hmax and __hmin, which are documented to order the two zeros. */
    if (contract_lists("max min fmax fmin", promise->op->name)) {
        promise->terms |= TERM_ORDERED_ZEROS;
        promise->clause = promise->type == DTYPE_F16
                              ? "CUDA Math API, Half Comparison Functions"
                              : "CUDA Math API, Bfloat16 Comparison Functions";
    }
}

static Bound fast_div_bound(Dtype type G_GNUC_UNUSED, const double *x)
{
    return fabs(x[1]) >= 0x1p-126 && fabs(x[1]) <= 0x1p126 ? (Bound)STEPS(2) : (Bound)NO_BOUND;
}

/* 2^32 steps already span every value. */
static Bound growing_by(double rate, const double *x)
{
    return (Bound)STEPS(fmin(2 + floor(fabs(rate * x[0])), 0x1p32));
}

static Bound near_one_or(double absolute, double steps, const double *x)
{
    return x[0] >= 0.5 && x[0] <= 2 ? (Bound)ABSOLUTE(absolute) : (Bound)STEPS(steps);
}

static Bound within_a_turn(double absolute, const double *x)
{
    return fabs(x[0]) <= G_PI ? (Bound)ABSOLUTE(absolute) : (Bound)NO_BOUND;
}

/* 2^-21.41 and 2^-21.19 */
static const double log_and_sin_error = 0x1.8157d9d08a78dp-22, cos_error = 0x1.c0d2771113e52p-22;

DEFINE_BOUND(fast_exp_bound, growing_by(1.173, x))
DEFINE_BOUND(fast_exp10_bound, growing_by(2.97, x))
DEFINE_BOUND(fast_log_bound, near_one_or(log_and_sin_error, 3, x))
DEFINE_BOUND(fast_log2_bound, near_one_or(0x1p-22, 2, x))
DEFINE_BOUND(fast_log10_bound, near_one_or(0x1p-24, 3, x))
DEFINE_BOUND(fast_sin_bound, within_a_turn(log_and_sin_error, x))
DEFINE_BOUND(fast_cos_bound, within_a_turn(cos_error, x))

/* The guide warns that the intrinsics handle special cases differently. */
/* clang-format off */
#define INTRINSIC(operators, bound) \
    { operators, NO_BOUND, bound, .terms = TERM_ADVISORY | TERMS_NO_SPECIALS, \
      .clause = "CUDA Programming Guide, Intrinsic Functions (not normative)" }
/* clang-format on */

static const Rule fast_rules[] = {
    INTRINSIC("div native_divide", VARYING(fast_div_bound)),
    INTRINSIC("exp native_exp", VARYING(fast_exp_bound)),
    INTRINSIC("exp10 native_exp10", VARYING(fast_exp10_bound)),
    INTRINSIC("log native_log", VARYING(fast_log_bound)),
    INTRINSIC("log2 native_log2", VARYING(fast_log2_bound)),
    INTRINSIC("log10 native_log10", VARYING(fast_log10_bound)),
    INTRINSIC("sin sincos native_sin", VARYING(fast_sin_bound)),
    INTRINSIC("cos sincos_cos native_cos", VARYING(fast_cos_bound)),
    INTRINSIC("tan native_tan", INHERITED(from_tan)),
    INTRINSIC("pow native_powr", INHERITED(from_pow)),
    INTRINSIC("tanh", RELATIVE(0x1p-11)),
    { "sqrt", .f32 = STEPS(1), .terms = TERM_ADVISORY },
    { 0 },
};

static void flush(Promise *promise)
{
    if (!(promise->op->flags & OPERATION_MOVES))
        promise->terms |= TERM_MAY_FLUSH;
}

static FloatTraits flushing_traits(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ false, true, ROUND_NEAREST_EVEN };
}

static const Contract contract_cuda_fast = {
    .name = "cuda-fast",
    .clause = library_clause,
    .types = TYPES_F32,
    .rules = fast_rules,
    .base = &contract_cuda,
    .adapt = flush,
    .most_lenient = flushing_traits,
};

const Contract contract_cuda = {
    .name = "cuda",
    .clause = library_clause,
    .types = TYPES_FLOAT,
    .rules = rules,
    .fast = &contract_cuda_fast,
    .adapt = adapt,
    .most_lenient = ieee_traits,
};
