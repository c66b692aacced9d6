#include "references/judge/formula.h"

#include "references/judge/bound.h"

#include <math.h>

static const OperationId step_ids[STEP_COUNT] = {
    OP_ADD,  OP_SUB,  OP_MUL,  OP_FMA,  OP_DIV,   OP_TRUNC, OP_RSQRT,
    OP_SQRT, OP_EXP,  OP_EXP2, OP_LOG,  OP_LOG2,  OP_SIN,   OP_COS,
    OP_TAN,  OP_ASIN, OP_ACOS, OP_ATAN, OP_ATAN2, OP_SINH,  OP_COSH,
};

void formula_prepare(StepRules *steps, const AccuracyRule *whole)
{
    for (FormulaStep step = 0; step < STEP_COUNT; step++)
        steps->of[step] =
            accuracy_rule(whole->contract, &operations[step_ids[step]], whole->type, whole->traits);
    steps->of[STEP_FUSED].bound = steps->of[STEP_ADD].bound;
}

static Interval with_flush(const AccuracyRule *rule, Interval values)
{
    double normal = dtypes[rule->type].min_normal;
    if ((rule->relaxations & RELAX_MAY_FLUSH) && values.low < normal && values.high > -normal)
        return interval_hull(values, interval_point(0));
    return values;
}

/* Where the exact results lie in two binades, a result just inside the outer one has the larger
 * ulp, and so may stray further toward zero than the innermost result does. */
static Interval cover_binade_edge(Interval values, const Exact *outermost, double ulp, double ulps)
{
    Dtype type = outermost->type;
    double edge = ldexp(ulp, dtypes[type].precision - 1);
    double reach = dtype_step(type, dtype_round(type, edge - ulps * ulp, ROUND_DOWN), 1);
    return interval_hull(values, interval_point(outermost->base < 0 ? -reach : reach));
}

static Interval over_corners(Formula *formula, const AccuracyRule *rule, const Interval *operands)
{
    unsigned arity = rule->op->arity;
    Interval values = { INFINITY, -INFINITY };
    Exact outermost = { 0 };
    double smallest_ulp = INFINITY, largest_ulp = 0, most_ulps = 0;

    for (unsigned corner = 0; corner < 1U << arity; corner++) {
        double at[MAX_OPERANDS] = { 0 };
        bool repeated = false;
        for (unsigned i = 0; i < arity; i++) {
            bool high = corner >> i & 1;
            at[i] = high ? operands[i].high : operands[i].low;
            repeated |= high && operands[i].low == operands[i].high;
        }
        if (repeated)
            continue;

        Exact exact = exact_evaluate(formula->stage, rule->op, rule->type, at);
        Bound bound = rule_bound(rule, at);
        Interval reach = bound_interval(formula->stage, formula, rule, bound, at, &exact);
        if (!isfinite(reach.low) || !isfinite(reach.high))
            return interval_anything();
        values = interval_hull(values, reach);
        if ((rule->relaxations & RELAX_MAY_FLUSH) &&
            bound_may_underflow(formula->stage, bound, &exact))
            values = interval_hull(values, interval_point(0));

        if (bound.kind != BOUND_ULP)
            continue;
        double ulp = exact.gap * exact_ulp(formula->stage, &exact);
        smallest_ulp = MIN(smallest_ulp, ulp);
        most_ulps = MAX(most_ulps, bound.amount);
        if (ulp > largest_ulp) {
            outermost = exact;
            largest_ulp = ulp;
        }
    }
    if (largest_ulp > smallest_ulp)
        values = cover_binade_edge(values, &outermost, largest_ulp, most_ulps);
    return with_flush(rule, values);
}

static Interval apply(Formula *formula, FormulaStep step, Interval *operands)
{
    const AccuracyRule *rule = &formula->steps->of[step];
    for (unsigned i = 0; i < rule->op->arity; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): there are `arity` operands. */
        if (isnan(operands[i].low))
            return interval_anything();
        operands[i] = with_flush(rule, operands[i]);
    }
    if (step == STEP_DIV && operands[1].low <= 0 && operands[1].high >= 0)
        return interval_anything();
    /* Of the results that are prescribed for a step, only the square root of a zero is finite. */
    if (step == STEP_SQRT && operands[0].low == 0 && operands[0].high == 0 &&
        rule_prescribes(rule, (const double[MAX_OPERANDS]){ 0 }))
        return operands[0];
    return over_corners(formula, rule, operands);
}

Interval formula_unary(Formula *formula, FormulaStep step, Interval a)
{
    Interval values = apply(formula, step, (Interval[MAX_OPERANDS]){ a });
    const AccuracyRule *rule = &formula->steps->of[step];

    /* The logarithms' bound is at its widest from 0.5 to 2. */
    if (step == STEP_LOG || step == STEP_LOG2) {
        Interval middle = { fmax(a.low, 0.5), fmin(a.high, 2) };
        if (middle.low <= middle.high && (middle.low != a.low || middle.high != a.high))
            values = interval_hull(values, formula_unary(formula, step, middle));
    }
    /* An inherited bound jumps from one operand to the next. Such a step's operand comes from one
     * or two roundings, so it is a few neighbouring values, or just its ends after cancellation. */
    if (rule->bound.kind == BOUND_INHERITED && a.high <= dtype_step(rule->type, a.low, 8)) {
        double inner = dtype_step(rule->type, a.low, 1);
        while (inner < a.high) {
            values = interval_hull(values, formula_unary(formula, step, interval_point(inner)));
            inner = dtype_step(rule->type, inner, 1);
        }
    }
    return values;
}

Interval formula_binary(Formula *formula, FormulaStep step, Interval a, Interval b)
{
    return apply(formula, step, (Interval[MAX_OPERANDS]){ a, b });
}

Interval formula_fused(Formula *formula, Interval a, Interval b, Interval c)
{
    return apply(formula, STEP_FUSED, (Interval[MAX_OPERANDS]){ a, b, c });
}
