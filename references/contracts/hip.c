/* HIP on AMD GPUs. HIP's own accuracy page lists measurements, not bounds, so the figures are
 * those of OCML, the library underneath. They equal OpenCL's except where listed here. */
#include "references/contracts/contract.h"

#include <math.h>

/* The figure is for positive operands. Elsewhere only C99's special values are owed. */
static Bound lgamma_bound(Dtype type, const double *x)
{
    if (!isfinite(x[0]) || (x[0] <= 2 && x[0] == floor(x[0])))
        return (Bound)ROUNDED;
    if (x[0] < 0)
        return (Bound)NO_BOUND;
    return (Bound)ULP(type == DTYPE_F32 ? 6 : type == DTYPE_F64 ? 4 : 3);
}

DEFINE_BOUND(quotient_bound, isfinite(x[0]) && fabs(x[1]) > 0 ? (Bound)ROUNDED : (Bound)NO_BOUND)

static const Rule rules[] = {
    { "max min", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN },
    { "clamp", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN | TERM_ORDERED_LIMITS },
    /* Clang builds HIP with correctly rounded division and f32 square root by default. */
    { "div", ROUNDED, ROUNDED, ROUNDED },
    { "sqrt", ROUNDED, ROUNDED, ULP(3) },
    { "lgamma lgamma_r", VARYING(lgamma_bound), VARYING(lgamma_bound), VARYING(lgamma_bound) },
    /* These have C99's edge cases, and not those that OpenCL C adds. */
    { "sinpi cospi", ULP(2), ULP(4), ULP(4), TERM_UNSIGNED_ROOT },
    { "frexp_exp", ROUNDED, ROUNDED, ROUNDED, TERM_FINITE_OPERANDS },
    { "remquo_quo", VARYING(quotient_bound), VARYING(quotient_bound), VARYING(quotient_bound),
      TERM_THREE_BITS },
    { "tan", ULP(2), ULP(5), ULP(5) },
    { 0 },
};

static void adapt(Promise *promise)
{
    bool is_operator =
        contract_lists("add sub mul div copy select " FLOAT_COMPARISONS, promise->op->name);
    promise->clause =
        is_operator ? "IEEE 754, which Clang's operators follow by default in HIP (not normative)"
                    : promise->contract->clause;
    promise->terms |= TERM_ADVISORY;
    if (promise->type == DTYPE_F32 && !promise->traits.keeps_subnormals &&
        !(promise->op->flags & OPERATION_MOVES))
        promise->terms |= TERM_MAY_FLUSH;
}

/* Compilers flush f32 subnormals by default for GPUs before gfx9. */
static FloatTraits most_lenient(Dtype type)
{
    return (FloatTraits){ type != DTYPE_F32, true, ROUND_NEAREST_EVEN };
}

const Contract contract_hip = {
    .name = "hip",
    .clause = "OCML User Guide, Supported functions (not normative)",
    .types = TYPES_FLOAT,
    .rules = rules,
    .base = &contract_opencl,
    .fast = &contract_hip_fast,
    .adapt = adapt,
    .most_lenient = most_lenient,
};
