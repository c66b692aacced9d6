/* OpenCL C's table for -cl-unsafe-math-optimizations, under -cl-fast-relaxed-math. That also lets
 * the compiler assume finite values, ignore the sign of zero and flush subnormals. A function
 * that the table lacks keeps its usual bound. */
#include "references/contracts/derivations.h"

#include <math.h>

#define CLAUSE                                                                                     \
    "OpenCL C, ULP Values for Single-Precision Built-in Math Functions With Unsafe Math "          \
    "Optimizations"

/* An implementation may follow the formula, or else be within this many ulps. */
enum { NOT_DERIVED = 8192 };

/* clang-format off */
#define DERIVED(function) { .kind = BOUND_INHERITED, .amount = NOT_DERIVED, .formula = (function) }
/* clang-format on */

static Bound divide_within(double ulps, const double *x)
{
    bool covered =
        fmin(fabs(x[0]), fabs(x[1])) >= 0x1p-62 && fmax(fabs(x[0]), fabs(x[1])) <= 0x1p62;
    return covered ? (Bound)ULP(ulps) : (Bound)NO_BOUND;
}

static Bound exp_within(double ulps, const double *x)
{
    return (Bound)ULP(ulps + floor(fabs(2 * x[0])));
}

static Bound log_within(double ulps, const double *x)
{
    return x[0] >= 0.5 && x[0] <= 2 ? (Bound)ABSOLUTE(0x1p-21) : (Bound)ULP(ulps);
}

static Bound up_to(double limit, const double *x, Bound bound)
{
    return fabs(x[0]) <= limit ? bound : (Bound)NO_BOUND;
}

/* Near zero a derived implementation returns its operand, which is within the other bound. */
static Bound odd_hyperbolic(double limit, const double *x, Derivation *formula)
{
    return fabs(x[0]) <= 0x1p-10 ? (Bound)ULP(NOT_DERIVED)
                                 : up_to(limit, x, (Bound)DERIVED(formula));
}

/* The formulas cannot take a zero, so the table names the result. */
static Bound root_or_power(const double *x, Derivation *formula)
{
    if (x[0] == 0)
        return x[1] > 0 ? (Bound)ULP(NOT_DERIVED) : (Bound)NO_BOUND;
    return (Bound)DERIVED(formula);
}

DEFINE_BOUND(full_div, divide_within(2.5, x))
DEFINE_BOUND(full_exp, exp_within(3, x))
DEFINE_BOUND(full_log, log_within(3, x))
DEFINE_BOUND(embedded_div, divide_within(3, x))
DEFINE_BOUND(embedded_exp, exp_within(4, x))
DEFINE_BOUND(embedded_log, log_within(4, x))
DEFINE_BOUND(sin_bound, up_to(G_PI, x, (Bound)ABSOLUTE(0x1p-11)))
DEFINE_BOUND(sinpi_bound, up_to(1, x, (Bound)ABSOLUTE(0x1p-11)))
DEFINE_BOUND(tanpi_bound, up_to(1, x, (Bound)DERIVED(from_tanpi)))
DEFINE_BOUND(cosh_bound, up_to(88, x, (Bound)DERIVED(from_cosh)))
DEFINE_BOUND(sinh_bound, odd_hyperbolic(88, x, from_sinh))
DEFINE_BOUND(tanh_bound, odd_hyperbolic(INFINITY, x, from_tanh_by_exp))
DEFINE_BOUND(atanh_bound, odd_hyperbolic(1, x, from_atanh))
DEFINE_BOUND(rootn_bound, root_or_power(x, from_rootn))
DEFINE_BOUND(pown_bound, root_or_power(x, from_signed_pow))
DEFINE_BOUND(powr_bound, root_or_power(x, from_pow))
DEFINE_BOUND(pow_bound,
             x[0]<0 && fabs(x[1])> 0x1p24 ? (Bound)NO_BOUND : root_or_power(x, from_signed_pow))

/* clang-format off */
#define F32(operators, bound) { operators, NO_BOUND, bound }
#define OR_FROM(operator, bound, text) \
    { operator, NO_BOUND, bound, .clause = CLAUSE ": 8192 ulp, or derived from " text }
/* clang-format on */

static const Rule rules[] = {
    F32("div", VARYING(full_div)),
    F32("acos asin atan", ULP(4096)),
    F32("sin cos sincos sincos_cos", VARYING(sin_bound)),
    F32("sinpi cospi", VARYING(sinpi_bound)),
    F32("exp exp2", VARYING(full_exp)),
    F32("log log2 log10", VARYING(full_log)),
    OR_FROM("acosh", DERIVED(from_acosh), "log(x + sqrt(x * x - 1))"),
    OR_FROM("acospi", DERIVED(from_acospi), "acos(x) * M_1_PI_F"),
    OR_FROM("asinh", DERIVED(from_asinh), "log(x + sqrt(x * x + 1))"),
    OR_FROM("asinpi", DERIVED(from_asinpi), "asin(x) * M_1_PI_F"),
    OR_FROM("atan2", DERIVED(from_atan2), "atan(y / x)"),
    OR_FROM("atan2pi", DERIVED(from_atan2pi), "atan2(y, x) * M_1_PI_F"),
    OR_FROM("atanh", VARYING(atanh_bound), "0.5 * log((1 + x) / (1 - x))"),
    OR_FROM("atanpi", DERIVED(from_atanpi), "atan(x) * M_1_PI_F"),
    OR_FROM("cbrt", DERIVED(from_cbrt), "rootn(x, 3)"),
    OR_FROM("cosh", VARYING(cosh_bound), "0.5 * (exp(x) + exp(-x))"),
    OR_FROM("exp10", DERIVED(from_exp10), "exp2(x * log2(10))"),
    OR_FROM("expm1", DERIVED(from_expm1), "exp(x) - 1"),
    OR_FROM("log1p", DERIVED(from_log1p), "log(x + 1)"),
    OR_FROM("pow", VARYING(pow_bound), "exp2(y * log2(fabs(x)))"),
    OR_FROM("pown", VARYING(pown_bound), "exp2(y * log2(fabs(x)))"),
    OR_FROM("powr", VARYING(powr_bound), "exp2(y * log2(x))"),
    OR_FROM("rootn", VARYING(rootn_bound), "exp2(log2(fabs(x)) / y)"),
    OR_FROM("sinh", VARYING(sinh_bound), "0.5 * (exp(x) - exp(-x))"),
    OR_FROM("tan", DERIVED(from_tan), "sin(x) * (1 / cos(x))"),
    OR_FROM("tanh", VARYING(tanh_bound), "(exp(x) - exp(-x)) / (exp(x) + exp(-x))"),
    OR_FROM("tanpi", VARYING(tanpi_bound), "tan(x * M_PI_F)"),
    /* Only their edge cases were ever promised. */
    F32("lgamma lgamma_r lgamma_r_sign", NO_BOUND),
    { "native_cos native_divide native_exp native_exp10 native_exp2 native_log native_log10 "
      "native_log2 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan",
      .clause = "OpenCL C, Relative Error as ULPs (native_ functions are implementation-defined)" },
    { 0 },
};

static const Rule embedded_rules[] = {
    F32("div", VARYING(embedded_div)),
    F32("exp exp2", VARYING(embedded_exp)),
    F32("log log2 log10", VARYING(embedded_log)),
    { 0 },
};

static bool is_in_table(const Operation *op)
{
    const Rule *rule = rules;
    while (rule->operators && !contract_lists(rule->operators, op->name))
        rule++;
    return rule->operators != NULL;
}

static void relax(Promise *promise)
{
    if (!is_in_table(promise->op) && promise->clause == promise->contract->clause)
        promise->clause = "OpenCL C, Relative Error as ULPs, without its edge cases";
    promise->terms |= TERMS_NO_SPECIALS | TERM_NEAREST_OR_ZERO;
    if (!(promise->op->flags & OPERATION_MOVES))
        promise->terms |= TERM_MAY_FLUSH;
    /* The rules for flushing are among the edge cases that may be broken, so a function can choose
     * by flushed values and return the operand itself. */
    if (contract_lists("clamp fmax fmin fmod max maxmag min minmag remainder remquo",
                       promise->op->name))
        promise->terms |= TERM_RETURNS_FLUSHED;
}

static void relax_embedded(Promise *promise)
{
    relax(promise);
    promise->rounding = opencl_rounding(promise);
}

static void relax_hip(Promise *promise)
{
    relax(promise);
    promise->terms |= TERM_ADVISORY;
    promise->clause = promise->contract->clause;
}

static FloatTraits lenient_full(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ false, false, ROUND_NEAREST_EVEN };
}

static FloatTraits lenient_embedded(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ false, false, ROUND_EITHER };
}

const Contract contract_opencl_fast = {
    .name = "opencl-fast",
    .clause = CLAUSE,
    .types = TYPES_F32,
    .rules = rules,
    .base = &contract_opencl,
    .adapt = relax,
    .most_lenient = lenient_full,
};

static const Contract table_over_embedded = { .rules = rules, .base = &contract_opencl_embedded };

const Contract contract_opencl_embedded_fast = {
    .name = "opencl-embedded-fast",
    .clause = CLAUSE " (embedded profile)",
    .types = TYPES_F32,
    .rules = embedded_rules,
    .base = &table_over_embedded,
    .adapt = relax_embedded,
    .most_lenient = lenient_embedded,
};

/* AMD publishes no bounds for -ffast-math. The library is the one under its OpenCL. */
const Contract contract_hip_fast = {
    .name = "hip-fast",
    .clause = CLAUSE ", which OCML also serves (not normative)",
    .types = TYPES_F32,
    .rules = rules,
    .base = &contract_opencl,
    .adapt = relax_hip,
    .most_lenient = lenient_full,
};
