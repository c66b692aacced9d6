#include "references/judge/judge.h"

#include "references/judge/alternatives.h"
#include "references/judge/bound.h"

#include <fenv.h>
#include <math.h>

const char *const verdict_names[] = { "allowed", "forbidden", "undefined" };

/* Ordered so that the most lenient reading of a result is the largest. */
typedef enum { FIT_OUTSIDE, FIT_EXCUSED, FIT_WITHIN, FIT_UNBOUNDED } Fit;

void judge_init(Judge *judge, const Contract *contract, const Operation *op, Dtype type,
                FloatTraits traits, int truth)
{
    *judge = (Judge){
        .op = op,
        .type = type,
        .truth = truth,
        .own = accuracy_rule(contract, op, type, traits),
        .portable = accuracy_rule(&contract_portable, op, type, ieee_traits(type)),
    };
    formula_prepare(&judge->steps, &judge->own);
}

void judge_decode(const Judge *judge, const uint64_t *operands, double *values)
{
    for (unsigned i = 0; i < judge->op->arity; i++)
        values[i] = dtype_decode(operation_operand_type(judge->op, judge->type, i), operands[i]);
}

static Fit within_if(bool accepted)
{
    return accepted ? FIT_WITHIN : FIT_OUTSIDE;
}

static bool is_outside_domain(Stage *stage, const AccuracyRule *rule, const double *x,
                              const Exact *exact)
{
    for (unsigned i = 0; i < rule->op->arity; i++) {
        if ((rule->relaxations & RELAX_FINITE_OPERANDS) && !isfinite(x[i]))
            return true;
        if ((rule->relaxations & RELAX_ORDERED_OPERANDS) && isnan(x[i]))
            return true;
    }
    if ((rule->relaxations & RELAX_ORDERED_LIMITS) && x[1] > x[2])
        return true;
    if ((rule->relaxations & RELAX_ORDERED_LIMITS) && (rule->relaxations & STRICT_ORDERED_ZEROS) &&
        x[1] == x[2] && !signbit(x[1]) && signbit(x[2]))
        return true;
    if (operation_tests_nan_sign(rule->op, x[0]) && !(rule->relaxations & STRICT_SIGNED_NAN))
        return true;
    if (!(rule->relaxations & RELAX_FINITE_RESULT))
        return false;
    if (fabs(exact->base) == dtypes[rule->type].max)
        return (exact->base > 0 ? exact_above : exact_below)(stage, exact, 0, false);
    return !isfinite(exact->base);
}

static bool has_nan(const Operation *op, const double *x)
{
    bool found = false;
    for (unsigned i = 0; i < op->arity; i++)
        found |= isnan(x[i]);
    return found;
}

static bool zero_sign_counts(const AccuracyRule *rule, Bound bound, const double *x,
                             const Exact *exact)
{
    if ((rule->relaxations & RELAX_UNSIGNED_ZERO) ||
        ((rule->relaxations & RELAX_POSITIVE_ZERO) && signbit(exact->base)) ||
        ((rule->relaxations & RELAX_UNSIGNED_ROOT) && x[0] != 0))
        return false;
    if ((rule->op->flags & OPERATION_COMPARES) && !(rule->relaxations & STRICT_ORDERED_ZEROS)) {
        for (unsigned i = 0; i < rule->op->arity; i++) {
            if (x[i] == 0 && !signbit(x[i]) != !signbit(exact->base))
                return false;
        }
    }
    bool is_rounded = bound.kind == BOUND_ROUNDED || (bound.kind == BOUND_STEPS && !bound.amount);
    return is_rounded || (exact->prescribed && exact->base == 0);
}

static Fit fit_bound(const Judge *judge, Stage *stage, const AccuracyRule *rule, const double *x,
                     const Exact *exact, double got)
{
    Formula formula = { stage, &judge->steps };
    ResolvedBound resolved;
    bool is_exact = rule_prescribes(rule, x);
    if ((!is_exact && is_outside_domain(stage, rule, x, exact)) ||
        !bound_resolve(&formula, rule, is_exact ? (Bound)ROUNDED : rule_bound(rule, x), x,
                       &resolved))
        return FIT_UNBOUNDED;

    if (judge->op->flags & OPERATION_PREDICATE)
        return within_if(got == exact->base * judge->truth);
    if (judge->op->flags & OPERATION_INTEGER_RESULT)
        return within_if(got == exact->base);
    if (isnan(got) && !isnan(exact->base))
        return (rule->relaxations & RELAX_EITHER_NAN) && has_nan(judge->op, x) ? FIT_EXCUSED
                                                                               : FIT_OUTSIDE;
    if (isnan(exact->base))
        return within_if(isnan(got));
    /* A NaN's sign does not count, so only the magnitude of copysign is checked. */
    if ((judge->op->flags & OPERATION_READS_SIGN) && isnan(x[1]))
        return fabs(got) == fabs(x[0]) ? FIT_EXCUSED : FIT_OUTSIDE;
    if (isinf(exact->base)) {
        bool either_sign = (rule->relaxations & RELAX_UNSIGNED_POLE) && x[0] == 0 && signbit(x[0]);
        return got == exact->base          ? FIT_WITHIN
               : either_sign && isinf(got) ? FIT_EXCUSED
                                           : FIT_OUTSIDE;
    }

    bool wrong_zero = got == 0 && !signbit(got) != !signbit(exact->base) &&
                      zero_sign_counts(rule, resolved.bound, x, exact);
    bool prescribed = exact->prescribed && !(rule->relaxations & RELAX_NOTHING_PRESCRIBED);
    /* A type that has only a narrower type's precision must still keep its own subnormals. */
    bool wrongly_flushed = got == 0 && exact->base != 0 && rule->ulp_scale > 1 &&
                           resolved.bound.kind == BOUND_ULP &&
                           !(rule->relaxations & RELAX_MAY_FLUSH);
    if (!wrong_zero && !wrongly_flushed &&
        (prescribed ? got == exact->base : bound_accepts(stage, &resolved, exact, got)))
        return FIT_WITHIN;

    bool is_zero = exact->prescribed && exact->base == 0;
    if ((rule->relaxations & RELAX_MAY_FLUSH) && got == 0 && !is_zero &&
        bound_may_underflow(stage, resolved.bound, exact))
        return FIT_EXCUSED;
    if ((rule->relaxations & RELAX_EITHER_TIE) && fabs(x[0] - trunc(x[0])) == 0.5 &&
        got == trunc(x[0]))
        return FIT_EXCUSED;
    return FIT_OUTSIDE;
}

static Fit fit_operands(const Judge *judge, Stage *stage, const AccuracyRule *rule, const double *x,
                        const Exact *exact, double got)
{
    Fit fit = alternatives_replace_exact(rule, x[0]) ? FIT_OUTSIDE
                                                     : fit_bound(judge, stage, rule, x, exact, got);
    return fit == FIT_OUTSIDE && alternatives_admit(rule, x, exact->base, got) ? FIT_EXCUSED : fit;
}

/* Where subnormals may be flushed, each subnormal operand may be itself, +0 or -0. So may an
 * unsigned zero, which turns atan2(-0, -1) from -pi to pi. */
typedef struct {
    unsigned operands[MAX_OPERANDS], count;
    unsigned choices; /* in base 3, a digit for each operand; choice 0 flushes none */
} Flushable;

static Flushable find_flushable(const Judge *judge, const AccuracyRule *rule, const double *x)
{
    Flushable flushable = { .choices = 1 };
    for (unsigned i = 0; i < judge->op->arity; i++) {
        if (x[i] == 0 ? rule->relaxations & RELAX_UNSIGNED_ZERO
                      : fabs(x[i]) < dtypes[judge->type].min_normal) {
            flushable.operands[flushable.count++] = i;
            flushable.choices *= 3;
        }
    }
    return flushable;
}

static Fit fit_choice(const Judge *judge, Stage *stage, const AccuracyRule *rule, const double *x,
                      const Flushable *flushable, unsigned choice, double got)
{
    double flushed[MAX_OPERANDS] = { x[0], x[1], x[2] };
    double result = got;
    for (unsigned i = 0, rest = choice; i < flushable->count; i++, rest /= 3) {
        unsigned operand = flushable->operands[i];
        if (rest % 3)
            flushed[operand] = rest % 3 == 1 ? 0.0 : -0.0;
        if (rest % 3 && (rule->relaxations & RELAX_RETURNS_FLUSHED) && got == x[operand])
            result = flushed[operand];
    }
    Exact exact = exact_evaluate(stage, judge->op, judge->type, flushed);
    return fit_operands(judge, stage, rule, flushed, &exact, result);
}

static Fit fit_flushed(const Judge *judge, Stage *stage, const AccuracyRule *rule, const double *x,
                       double got)
{
    const Flushable flushable = find_flushable(judge, rule, x);
    Fit best = FIT_OUTSIDE;
    for (unsigned choice = 1; choice < flushable.choices && best != FIT_UNBOUNDED; choice++) {
        Fit fit = fit_choice(judge, stage, rule, x, &flushable, choice, got);
        best = MAX(best, fit == FIT_WITHIN ? FIT_EXCUSED : fit);
    }
    return best;
}

static Fit fit_rule(const Judge *judge, Stage *stage, const AccuracyRule *rule, const double *x,
                    const Exact *exact, double got)
{
    Fit fit = fit_operands(judge, stage, rule, x, exact, got);
    /* Flushing an operand can also lead to an input for which nothing is promised. */
    bool may_become_undefined = (rule->relaxations & RELAX_FINITE_RESULT) || rule->specials;
    if ((rule->relaxations & RELAX_MAY_FLUSH) &&
        (fit == FIT_OUTSIDE || (may_become_undefined && fit != FIT_UNBOUNDED))) {
        Fit flushed = fit_flushed(judge, stage, rule, x, got);
        fit = MAX(fit, flushed);
    }
    return fit;
}

/* No API has to treat a signalling NaN as it treats a quiet one: pow(sNaN, 0) may be NaN, and
 * clamp's inner maximum may give a NaN that its minimum then passes over. */
static bool passes_on_signalling(const Judge *judge, const uint64_t *operands, const double *x,
                                 double got)
{
    const Operation *op = judge->op;
    bool passed_over = (op->flags & OPERATION_COMPARES) && op->arity == 3 && got == x[2];
    if (!(isnan(got) || passed_over) || (op->flags & OPERATION_MOVES))
        return false;
    for (unsigned i = 0; i < judge->op->arity; i++) {
        if (dtype_is_signalling(operation_operand_type(judge->op, judge->type, i), operands[i]))
            return true;
    }
    return false;
}

/* True if every value that one rule allows is obviously allowed by the other, which saves a check.
 */
static bool implies(const AccuracyRule *tight, const AccuracyRule *loose)
{
    return tight->bound.kind == loose->bound.kind &&
           (tight->bound.kind == BOUND_ULP || tight->bound.kind == BOUND_ROUNDED) &&
           tight->bound.amount * tight->ulp_scale <= loose->bound.amount &&
           tight->rounding == loose->rounding &&
           !(tight->relaxations & ~(RELAX_MAY_FLUSH | RELAX_ADVISORY | RELAX_NEAREST_OR_ZERO));
}

/* Beyond this error, the fast reference shows only that the result overflows. */
static const double largest_fast_error = 0x1p400;

static double distance_from(const Exact *exact, double got)
{
    if (!dtype_is_float(exact->type))
        return fabs(got - exact->base);
    double error = exact_error(exact, got);
    return judge_coarse_error(error) > largest_fast_error ? INFINITY : error;
}

static Ruling rule_on(const Judge *judge, Stage *stage, const uint64_t *operands, const double *x,
                      const Exact *exact, uint64_t got_bits)
{
    double got = dtype_decode(exact->type, got_bits);
    Fit own = fit_rule(judge, stage, &judge->own, x, exact, got);
    Fit portable = own == FIT_WITHIN && implies(&judge->own, &judge->portable)
                       ? FIT_WITHIN
                       : fit_rule(judge, stage, &judge->portable, x, exact, got);
    if (passes_on_signalling(judge, operands, x, got)) {
        own = MAX(own, FIT_EXCUSED);
        portable = MAX(portable, FIT_EXCUSED);
    }

    Ruling ruling = { VERDICT_ALLOWED, own == FIT_OUTSIDE || portable == FIT_OUTSIDE, 0 };
    if (own == FIT_UNBOUNDED)
        ruling.verdict = VERDICT_UNDEFINED;
    if (own == FIT_OUTSIDE &&
        (!(judge->own.relaxations & RELAX_ADVISORY) || portable == FIT_OUTSIDE))
        ruling = (Ruling){ VERDICT_FORBIDDEN, false, 0 };
    bool saturated = got == exact->base && fabs(got) == dtypes[exact->type].max;
    if ((own == FIT_OUTSIDE || (own == FIT_WITHIN && !saturated)) && dtype_is_float(exact->type))
        ruling.error = exact_error(exact, got);
    if (ruling.verdict == VERDICT_FORBIDDEN || ruling.deviates)
        ruling.distance = distance_from(exact, got);
    return ruling;
}

static Ruling rule_by_mpfr(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    double values[MAX_OPERANDS] = { 0 };
    judge_decode(judge, operands, values);
    Stage stage = { .kind = STAGE_MPFR };
    Exact exact = exact_evaluate(&stage, judge->op, judge->type, values);
    return rule_on(judge, &stage, operands, values, &exact, got);
}

Ruling judge_exactly(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    fenv_t inherited;
    fegetenv(&inherited);
    fesetenv(FE_DFL_ENV);
    Ruling ruling = judge->wide ? judge->rule_narrowed(judge, operands, NULL, got)
                                : rule_by_mpfr(judge, operands, got);
    fesetenv(&inherited);
    return ruling;
}

static bool share_a_choice(const Judge *const judges[2], const uint64_t *operands,
                           const uint64_t results[2])
{
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(judges[0], operands, x);
    const Flushable flushable = find_flushable(judges[0], &judges[0]->own, x);
    if (!(judges[0]->own.relaxations & RELAX_MAY_FLUSH) || !flushable.count)
        return true;

    Stage stage = { .kind = STAGE_MPFR };
    bool fits_somewhere[2] = { false, false };
    for (unsigned choice = 0; choice < flushable.choices; choice++) {
        bool fits[2];
        for (unsigned i = 0; i < 2; i++) {
            const Judge *judge = judges[i];
            double got = dtype_decode(operation_result_type(judge->op, judge->type), results[i]);
            fits[i] =
                fit_choice(judge, &stage, &judge->own, x, &flushable, choice, got) != FIT_OUTSIDE;
            fits_somewhere[i] |= fits[i];
        }
        if (fits[0] && fits[1])
            return true;
    }
    /* A result that no choice gives is forbidden by itself, and says nothing about the other. */
    return !fits_somewhere[0] || !fits_somewhere[1];
}

bool judge_results_agree(const Judge *const judges[2], const uint64_t *operands,
                         const uint64_t results[2])
{
    fenv_t inherited;
    fegetenv(&inherited);
    fesetenv(FE_DFL_ENV);
    bool agree = share_a_choice(judges, operands, results);
    fesetenv(&inherited);
    return agree;
}

GArray *judge_landmarks(const Judge *judge, const double *x)
{
    GArray *values = g_array_new(false, false, sizeof(double));
    const Stage stage = { .kind = STAGE_MPFR };
    bool is_float = dtype_is_float(operation_result_type(judge->op, judge->type));
    Dtype type = is_float ? judge->type : judge_computed_type(judge);
    for (unsigned choice = 0; choice < 27; choice++) {
        double flushed[MAX_OPERANDS] = { x[0], x[1], x[2] }, found[2 + MAX_ALTERNATIVES];
        bool applies = true;
        for (unsigned i = 0, rest = choice; i < MAX_OPERANDS; i++, rest /= 3) {
            if (rest % 3) {
                applies &= i < judge->op->arity && fabs(x[i]) < dtypes[judge->type].min_normal;
                flushed[i] = rest % 3 == 1 ? 0.0 : -0.0;
            }
        }
        if (!applies)
            continue;
        Exact exact = exact_evaluate(&stage, judge->op, type, flushed);
        found[0] = found[1] = exact.base;
        if (is_float && isfinite(exact.base))
            found[1] = dtype_step(exact.type, exact.base, exact.offset < 0 ? -1 : 1);
        g_array_append_vals(values, found, 2 + alternatives_list(&judge->own, flushed, found + 2));
    }
    const double others[] = {
        0.0, -0.0, INFINITY, -INFINITY, trunc(x[0]), x[0], -x[0], x[1], x[2]
    };
    return g_array_append_vals(values, others, is_float ? G_N_ELEMENTS(others) : 0);
}

/* The rounding boundary lies a third of the way along each step. If it were halfway, the round
 * errors that exact results give would fall on it, and they would all need MPFR. */
double judge_coarse_error(double error)
{
    if (error < 0x1p13)
        return (double)(int64_t)(error * 0x1p10 + 2.0 / 3) * 0x1p-10;
    const uint64_t dropped = (UINT64_C(1) << 29) - 1;
    uint64_t bits = dtype_encode(DTYPE_F64, error, ROUND_NEAREST_EVEN);
    return dtype_decode(DTYPE_F64, (bits + dropped / 3 * 2) & ~dropped);
}

static bool is_error_settled(const Exact *exact, double error)
{
    if (error == 0 || isinf(error))
        return true;
    if (error > largest_fast_error)
        return false;
    Stage lenient = { .kind = STAGE_LENIENT };
    exact_ulp(&lenient, exact);
    double least = (lenient.was_within_margin ? error / 2 : error) - 2 * exact->error_margin;
    return judge_coarse_error(least) == judge_coarse_error(error + 2 * exact->error_margin);
}

Ruling judge_fast(const Judge *judge, const uint64_t *operands, const double *values,
                  double fast_value, uint64_t got)
{
    if (judge->wide)
        return judge->rule_narrowed(judge, operands, &fast_value, got);
    Exact exact = exact_from_fast(judge->op, judge->type, values, fast_value);
    Stage lenient = { .kind = STAGE_LENIENT }, strict = { .kind = STAGE_STRICT };
    Ruling ruling = rule_on(judge, &lenient, operands, values, &exact, got);
    /* MPFR confirms every failure. */
    bool settled = ruling.verdict != VERDICT_FORBIDDEN && is_error_settled(&exact, ruling.error) &&
                   (ruling.distance == ruling.error || is_error_settled(&exact, ruling.distance));
    if (settled && lenient.was_within_margin) {
        Ruling second = rule_on(judge, &strict, operands, values, &exact, got);
        settled = second.verdict == ruling.verdict && second.deviates == ruling.deviates &&
                  second.error == ruling.error && !strict.stuck;
    }
    return settled ? ruling : rule_by_mpfr(judge, operands, got);
}
