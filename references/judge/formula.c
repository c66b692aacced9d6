#include "references/judge/formula.h"

#include "references/judge/bound.h"

#include <math.h>

static const char *const step_operators[STEP_COUNT] = {
    "add",  "sub", "mul", "fma", "div",  "trunc", "rsqrt", "sqrt",  "exp",  "exp2", "log",
    "log2", "sin", "cos", "tan", "asin", "acos",  "atan",  "atan2", "sinh", "cosh",
};

void formula_prepare(StepPromises *steps, const Promise *whole)
{
    for (Step step = 0; step < STEP_COUNT; step++)
        steps->of[step] = contract_promise(whole->contract, operation_find(step_operators[step]),
                                           whole->type, whole->traits);
    steps->of[STEP_FUSED].bound = steps->of[STEP_ADD].bound;
}

Interval interval_point(double value)
{
    return (Interval){ value, value };
}

Interval interval_anything(void)
{
    return interval_point(NAN);
}

Interval interval_hull(Interval a, Interval b)
{
    if (isnan(a.low) || isnan(b.low))
        return interval_anything();
    return (Interval){ MIN(a.low, b.low), MAX(a.high, b.high) };
}

static Interval with_flush(const Promise *promise, Interval values)
{
    double normal = dtypes[promise->type].min_normal;
    if ((promise->terms & TERM_MAY_FLUSH) && values.low < normal && values.high > -normal)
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

static Interval over_corners(Formula *formula, const Promise *promise, const Interval *operands)
{
    unsigned arity = promise->op->arity;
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

        Exact exact = exact_evaluate(formula->stage, promise->op, promise->type, at);
        Bound bound = promise_bound(promise, at);
        Interval reach = bound_interval(formula, promise, bound, at, &exact);
        if (!isfinite(reach.low) || !isfinite(reach.high))
            return interval_anything();
        values = interval_hull(values, reach);
        if ((promise->terms & TERM_MAY_FLUSH) && bound_may_underflow(formula->stage, bound, &exact))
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
    return with_flush(promise, values);
}

static Interval apply(Formula *formula, Step step, Interval *operands)
{
    const Promise *promise = &formula->steps->of[step];
    for (unsigned i = 0; i < promise->op->arity; i++) {
        if (isnan(operands[i].low))
            return interval_anything();
        operands[i] = with_flush(promise, operands[i]);
    }
    if (step == STEP_DIV && operands[1].low <= 0 && operands[1].high >= 0)
        return interval_anything();
    return over_corners(formula, promise, operands);
}

Interval formula_unary(Formula *formula, Step step, Interval a)
{
    Interval values = apply(formula, step, (Interval[MAX_OPERANDS]){ a });
    const Promise *promise = &formula->steps->of[step];

    /* The logarithms' bound is at its widest from 0.5 to 2. */
    if (step == STEP_LOG || step == STEP_LOG2) {
        Interval middle = { fmax(a.low, 0.5), fmin(a.high, 2) };
        if (middle.low <= middle.high && (middle.low != a.low || middle.high != a.high))
            values = interval_hull(values, formula_unary(formula, step, middle));
    }
    /* An inherited bound jumps from one operand to the next. Such a step's operand comes from one
     * or two roundings, so it is a few neighbouring values, or just its ends after cancellation. */
    if (promise->bound.kind == BOUND_INHERITED && a.high <= dtype_step(promise->type, a.low, 8)) {
        double inner = dtype_step(promise->type, a.low, 1);
        while (inner < a.high) {
            values = interval_hull(values, formula_unary(formula, step, interval_point(inner)));
            inner = dtype_step(promise->type, inner, 1);
        }
    }
    return values;
}

Interval formula_binary(Formula *formula, Step step, Interval a, Interval b)
{
    return apply(formula, step, (Interval[MAX_OPERANDS]){ a, b });
}

Interval formula_fused(Formula *formula, Interval a, Interval b, Interval c)
{
    return apply(formula, STEP_FUSED, (Interval[MAX_OPERANDS]){ a, b, c });
}
