/* HIP on AMD GPUs. HIP's own accuracy page lists measurements, not bounds, so the figures are
 * those of OCML, the library underneath. They equal OpenCL's except where listed here. */
#include "references/contract.h"

static const Rule rules[] = {
    { "max min", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN },
    { "clamp", ROUNDED, ROUNDED, ROUNDED, TERM_EITHER_NAN | TERM_ORDERED_LIMITS },
    /* Clang builds HIP with correctly rounded division and square root by default. */
    { "div sqrt", ROUNDED, ROUNDED, ROUNDED },
    { "tan", ULP(2), ULP(5), ULP(5) },
    { 0 },
};

static void adapt(Promise *promise)
{
    promise->clause = promise->contract->clause;
    promise->terms |= TERM_ADVISORY;
    if (promise->type == DTYPE_F32 && !promise->traits.keeps_subnormals &&
        !(promise->op->flags & OPERATOR_MOVES))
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
