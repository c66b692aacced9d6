#include "suites/user/enclosure.h"

#include "suites/user/number.h"

#include <math.h>

enum {
    /* Reducing an argument takes as many bits as its exponent. */
    LARGEST_REDUCED_EXPONENT = 1 << 16,
    /* The references' own definitions keep a few more bits than this in their inner steps. */
    DEFINITION_BITS = 200,
    MAX_SAMPLES = 4,
};

/* How an operator's range over a box of operands follows from its values at the corners. */
typedef enum {
    RANGE_MONOTONIC, /* in each operand, on either side of zero */
    RANGE_POWER,     /* likewise, but a negative base has values only at whole exponents */
    RANGE_WAVE,      /* between -1 and 1, and never steeper than 1 */
    RANGE_TANGENT,
    RANGE_GAMMA,
    RANGE_REMAINDER,
    RANGE_SELECT,
    RANGE_OF_DOUBLES, /* nothing is known, and its operands must be doubles */
} RangeRule;

static const OperationId *const operations_by_rule[RANGE_OF_DOUBLES] = {
    [RANGE_MONOTONIC] =
        OPS(OP_ABS, OP_ACOS, OP_ACOSH, OP_ADD, OP_ASIN, OP_ASINH, OP_ATAN, OP_ATAN2, OP_ATANH,
            OP_CBRT, OP_CEIL, OP_CLAMP, OP_COPY, OP_COPYSIGN, OP_COSH, OP_DIV, OP_ERF, OP_ERFC,
            OP_EXP, OP_EXP10, OP_EXP2, OP_EXPM1, OP_FDIM, OP_FLOOR, OP_FMA, OP_FMAX, OP_FMIN,
            OP_HALF_RECIP, OP_HYPOT, OP_ILOGB, OP_ISFINITE, OP_ISGREATER, OP_ISGREATEREQUAL,
            OP_ISINF, OP_ISLESS, OP_ISLESSEQUAL, OP_ISNAN, OP_ISORDERED, OP_ISUNORDERED, OP_LDEXP,
            OP_LOG, OP_LOG10, OP_LOG1P, OP_LOG2, OP_LOGB, OP_MUL, OP_RINT, OP_ROUND, OP_RSQRT,
            OP_SIGNBIT, OP_SINH, OP_SQRT, OP_SUB, OP_TANH, OP_TRUNC),
    [RANGE_POWER] = OPS(OP_POW),
    [RANGE_WAVE] = OPS(OP_SIN, OP_COS),
    [RANGE_TANGENT] = OPS(OP_TAN),
    [RANGE_GAMMA] = OPS(OP_TGAMMA, OP_LGAMMA),
    [RANGE_REMAINDER] = OPS(OP_FMOD, OP_REMAINDER),
    [RANGE_SELECT] = OPS(OP_SELECT),
};

struct FormulaEvaluator {
    const UserFormula *formula;
    Enclosure *steps;
    RangeRule *rules;
    bool has_constants;
    mpfr_t value, other, zeros[2];
};

/* MPFR's usual exponents end at about exp(7e8), and its widest at about exp(3e18). The range is a
 * setting of the thread, which the built-in references share, so it is widened only while the
 * thread has an evaluator. */
static _Thread_local struct {
    unsigned evaluators;
    mpfr_exp_t least, greatest;
} usual_exponents;

static void widen_exponents(void)
{
    if (usual_exponents.evaluators++)
        return;
    usual_exponents.least = mpfr_get_emin();
    usual_exponents.greatest = mpfr_get_emax();
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
}

static void restore_exponents(void)
{
    if (--usual_exponents.evaluators)
        return;
    mpfr_set_emin(usual_exponents.least);
    mpfr_set_emax(usual_exponents.greatest);
}

void enclosure_init(Enclosure *enclosure, mpfr_prec_t precision)
{
    mpfr_inits2(precision, enclosure->low, enclosure->high, NULL);
    enclosure->is_unknown = false;
}

void enclosure_clear(Enclosure *enclosure)
{
    mpfr_clears(enclosure->low, enclosure->high, NULL);
}

void enclosure_copy(Enclosure *to, const Enclosure *from)
{
    mpfr_set(to->low, from->low, MPFR_RNDD);
    mpfr_set(to->high, from->high, MPFR_RNDU);
    to->is_unknown = from->is_unknown;
}

/* `low` holds a value rounded to nearest, and `ternary` says on which side the real one is. */
static void enclose_rounded(Enclosure *enclosure, int ternary)
{
    mpfr_set(enclosure->high, enclosure->low, MPFR_RNDN);
    if (ternary > 0)
        mpfr_nextbelow(enclosure->low);
    if (ternary < 0)
        mpfr_nextabove(enclosure->high);
    enclosure->is_unknown = false;
}

void enclosure_set(Enclosure *enclosure, Dtype type, uint64_t bits)
{
    number_load(enclosure->low, type, bits);
    enclose_rounded(enclosure, 0);
}

bool enclosure_is_point(const Enclosure *enclosure)
{
    return !enclosure->is_unknown && !mpfr_less_p(enclosure->low, enclosure->high);
}

void enclosure_measure(Enclosure *distance, mpfr_srcptr point, const Enclosure *values)
{
    if (mpfr_lessequal_p(point, values->low)) {
        mpfr_sub(distance->low, values->low, point, MPFR_RNDD);
        mpfr_sub(distance->high, values->high, point, MPFR_RNDU);
    } else if (mpfr_greaterequal_p(point, values->high)) {
        mpfr_sub(distance->low, point, values->high, MPFR_RNDD);
        mpfr_sub(distance->high, point, values->low, MPFR_RNDU);
    } else {
        mpfr_set_zero(distance->low, 1);
        mpfr_sub(distance->high, values->high, values->low, MPFR_RNDU);
    }
}

/* Operations are compared by their definitions, because aliases such as native_sin share them. */
static RangeRule range_rule_of(const Operation *op)
{
    for (RangeRule rule = 0; rule < RANGE_OF_DOUBLES; rule++) {
        for (const OperationId *id = operations_by_rule[rule]; *id != OPERATION_COUNT; id++) {
            const Operation *known = &operations[*id];
            if (known->unary == op->unary && known->binary == op->binary &&
                known->ternary == op->ternary)
                return rule;
        }
    }
    return RANGE_OF_DOUBLES;
}

FormulaEvaluator *evaluator_new(const UserFormula *formula, mpfr_prec_t precision)
{
    unsigned count = formula->steps->len;
    widen_exponents();
    FormulaEvaluator *evaluator = g_new0(FormulaEvaluator, 1);
    evaluator->formula = formula;
    evaluator->steps = g_new(Enclosure, count);
    evaluator->rules = g_new0(RangeRule, count);
    for (unsigned i = 0; i < count; i++) {
        const UserFormulaStep *step = formula_step(formula, i);
        enclosure_init(&evaluator->steps[i], precision);
        if (step->op)
            evaluator->rules[i] = range_rule_of(step->op);
    }
    mpfr_inits2(precision, evaluator->value, evaluator->other, evaluator->zeros[0],
                evaluator->zeros[1], NULL);
    mpfr_set_zero(evaluator->zeros[0], -1);
    mpfr_set_zero(evaluator->zeros[1], 1);
    return evaluator;
}

void evaluator_free(FormulaEvaluator *evaluator)
{
    for (unsigned i = 0; i < evaluator->formula->steps->len; i++)
        enclosure_clear(&evaluator->steps[i]);
    mpfr_clears(evaluator->value, evaluator->other, evaluator->zeros[0], evaluator->zeros[1], NULL);
    g_free(evaluator->steps);
    g_free(evaluator->rules);
    g_free(evaluator);
    restore_exponents();
}

/* Lists the points at which to evaluate an operand: its ends, and the zeros between them. */
static unsigned list_samples(const FormulaEvaluator *evaluator, const Enclosure *operand,
                             mpfr_srcptr *samples)
{
    unsigned count = 0;
    samples[count++] = operand->low;
    if (enclosure_is_point(operand))
        return count;
    samples[count++] = operand->high;
    int low = mpfr_sgn(operand->low), high = mpfr_sgn(operand->high);
    if (low < 0 && high >= 0)
        samples[count++] = evaluator->zeros[0];
    if (low <= 0 && high > 0)
        samples[count++] = evaluator->zeros[1];
    return count;
}

static void enclose_corners(FormulaEvaluator *evaluator, const Operation *op, Dtype type,
                            const Enclosure *const *operands, Enclosure *result)
{
    mpfr_srcptr samples[MAX_OPERANDS][MAX_SAMPLES];
    unsigned counts[MAX_OPERANDS], corners = 1, arity = op->arity;
    g_assert(arity <= MAX_OPERANDS);
    for (unsigned k = 0; k < arity; k++) {
        counts[k] = list_samples(evaluator, operands[k], samples[k]);
        corners *= counts[k];
    }
    for (unsigned corner = 0; corner < corners; corner++) {
        mpfr_srcptr at[MAX_OPERANDS] = { 0 };
        for (unsigned k = 0, rest = corner; k < arity; rest /= counts[k++])
            at[k] = samples[k][rest % counts[k]];
        if (corner == 0) {
            enclose_rounded(result, operation_exact(op, type, result->low, at, MPFR_RNDN));
            continue;
        }
        mpfr_ptr value = evaluator->value;
        int ternary = operation_exact(op, type, value, at, MPFR_RNDN);
        result->is_unknown |= !mpfr_nan_p(value) != !mpfr_nan_p(result->low);
        mpfr_min(result->low, result->low, value, MPFR_RNDN);
        mpfr_max(result->high, result->high, value, MPFR_RNDN);
        if (ternary)
            (ternary > 0 ? mpfr_nextbelow : mpfr_nextabove)(value);
        mpfr_min(result->low, result->low, value, MPFR_RNDN);
        mpfr_max(result->high, result->high, value, MPFR_RNDN);
    }
}

static bool holds_whole_number(FormulaEvaluator *evaluator, const Enclosure *operand)
{
    mpfr_rint_ceil(evaluator->value, operand->low, MPFR_RNDU);
    return mpfr_lessequal_p(evaluator->value, operand->high);
}

/* Leaves the width in evaluator->other. */
static bool is_narrow(FormulaEvaluator *evaluator, const Enclosure *operand)
{
    mpfr_sub(evaluator->other, operand->high, operand->low, MPFR_RNDU);
    return mpfr_number_p(evaluator->other) && mpfr_cmp_ui(evaluator->other, 1) < 0;
}

static bool is_reducible(mpfr_srcptr value)
{
    return !mpfr_regular_p(value) || labs(mpfr_get_exp(value)) < LARGEST_REDUCED_EXPONENT;
}

static void enclose_wave(FormulaEvaluator *evaluator, const Operation *op, const Enclosure *operand,
                         Enclosure *result)
{
    bool is_point = enclosure_is_point(operand);
    if ((!is_point && !is_narrow(evaluator, operand)) ||
        (!is_reducible(operand->low) && mpfr_get_exp(operand->low) > 0)) {
        mpfr_set_si(result->low, -1, MPFR_RNDN);
        mpfr_set_si(result->high, 1, MPFR_RNDN);
        result->is_unknown = false;
        return;
    }
    enclose_rounded(result, op->unary(result->low, operand->low, MPFR_RNDN));
    if (!is_point) {
        mpfr_sub(result->low, result->low, evaluator->other, MPFR_RNDD);
        mpfr_add(result->high, result->high, evaluator->other, MPFR_RNDU);
    }
}

/* Whether a function has the same sign at both ends of an operand. */
static bool keeps_sign(FormulaEvaluator *evaluator,
                       int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Enclosure *operand)
{
    function(evaluator->value, operand->low, MPFR_RNDN);
    function(evaluator->other, operand->high, MPFR_RNDN);
    return !mpfr_signbit(evaluator->value) == !mpfr_signbit(evaluator->other);
}

static bool keeps_quotient(FormulaEvaluator *evaluator, const Operation *op,
                           const Enclosure *const *operands)
{
    Enclosure quotient;
    enclosure_init(&quotient, mpfr_get_prec(evaluator->value));
    enclose_corners(evaluator, &operations[OP_DIV], DTYPE_F64, operands, &quotient);
    /* fmod jumps where the quotient is whole, and remainder halfway between. */
    double shift = op->binary == mpfr_fmod ? 0 : 0.5;
    mpfr_add_d(quotient.low, quotient.low, shift, MPFR_RNDD);
    mpfr_add_d(quotient.high, quotient.high, shift, MPFR_RNDU);
    bool stays_below_one =
        !shift && mpfr_cmp_si(quotient.low, -1) > 0 && mpfr_cmp_si(quotient.high, 1) < 0;
    bool keeps =
        !quotient.is_unknown && (stays_below_one || !holds_whole_number(evaluator, &quotient));
    enclosure_clear(&quotient);
    return keeps;
}

static bool is_double(const Enclosure *operand)
{
    return enclosure_is_point(operand) &&
           (mpfr_nan_p(operand->low) ||
            mpfr_cmp_d(operand->low, mpfr_get_d(operand->low, MPFR_RNDN)) == 0);
}

/* Whether the operator's extremes over these operands are at the corners. */
static bool corners_suffice(FormulaEvaluator *evaluator, const Operation *op, RangeRule rule,
                            const Enclosure *const *operands)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): there are `arity` operands. */
    const Enclosure *first = operands[0], *last = operands[op->arity - 1];
    bool are_points = enclosure_is_point(first) && enclosure_is_point(last);
    switch (rule) {
    case RANGE_POWER:
        /* A base of 1 gives 1 even with a NaN. */
        if (mpfr_nan_p(last->low))
            return are_points || !holds_whole_number(evaluator, first);
        return enclosure_is_point(last) || mpfr_nan_p(first->low) || !mpfr_signbit(first->low) ||
               !holds_whole_number(evaluator, last);
    case RANGE_TANGENT:
        return is_reducible(first->low) && (are_points || (is_narrow(evaluator, first) &&
                                                           keeps_sign(evaluator, mpfr_cos, first)));
    case RANGE_GAMMA:
        /* Both only rise from 2 on, where the derivative of a vast operand would fill the memory.
         */
        if (mpfr_cmp_ui(first->low, 2) >= 0)
            return true;
        return are_points || ((mpfr_sgn(first->low) > 0 || !holds_whole_number(evaluator, first)) &&
                              keeps_sign(evaluator, mpfr_digamma, first));
    case RANGE_REMAINDER:
        return is_reducible(first->low) && is_reducible(first->high) && is_reducible(last->low) &&
               (are_points || keeps_quotient(evaluator, op, operands));
    case RANGE_OF_DOUBLES:
        return is_double(first) && is_double(last) && (!op->ternary || is_double(operands[1]));
    default:
        return true;
    }
}

static void enclose_call(FormulaEvaluator *evaluator, const UserFormulaStep *step, RangeRule rule,
                         Enclosure *result)
{
    const Enclosure *operands[MAX_OPERANDS];
    for (unsigned k = 0; k < MAX_OPERANDS; k++)
        operands[k] = &evaluator->steps[step->operands[k < step->op->arity ? k : 0]];
    /* What is not chosen may be unknown, as the logarithm is in select(0, log(x), x > 0). */
    if (rule == RANGE_SELECT && enclosure_is_point(operands[2]))
        operands[0] = operands[1] = operands[!mpfr_zero_p(operands[2]->low)];

    bool has_unknown =
        operands[0]->is_unknown || operands[1]->is_unknown || operands[2]->is_unknown;
    if (has_unknown || !corners_suffice(evaluator, step->op, rule, operands))
        result->is_unknown = true;
    else if (rule == RANGE_WAVE)
        enclose_wave(evaluator, step->op, operands[0], result);
    else
        enclose_corners(evaluator, step->op, step->type, operands, result);

    if (rule == RANGE_OF_DOUBLES && !result->is_unknown && !enclosure_is_point(result)) {
        MPFR_DECL_INIT(rough, DEFINITION_BITS);
        mpfr_set(rough, result->low, MPFR_RNDD);
        mpfr_nextbelow(rough);
        mpfr_set(result->low, rough, MPFR_RNDD);
        mpfr_set(rough, result->high, MPFR_RNDU);
        mpfr_nextabove(rough);
        mpfr_set(result->high, rough, MPFR_RNDU);
    }
}

void evaluator_apply(FormulaEvaluator *evaluator, OperationId id, const Enclosure *const *operands,
                     Enclosure *result)
{
    result->is_unknown = false;
    for (unsigned k = 0; k < operations[id].arity; k++)
        result->is_unknown |= operands[k]->is_unknown;
    if (!result->is_unknown)
        enclose_corners(evaluator, &operations[id], DTYPE_F64, operands, result);
}

Enclosure *evaluator_step(FormulaEvaluator *evaluator, unsigned step)
{
    return &evaluator->steps[step];
}

const Enclosure *evaluator_run(FormulaEvaluator *evaluator, const Dtype *types,
                               const uint64_t *values)
{
    const UserFormula *formula = evaluator->formula;
    for (unsigned i = 0; i < formula->steps->len; i++) {
        const UserFormulaStep *step = formula_step(formula, i);
        Enclosure *result = &evaluator->steps[i];
        if (step->is_constant && evaluator->has_constants)
            continue;
        if (step->kind == STEP_NUMBER)
            enclose_rounded(result, mpfr_strtofr(result->low, step->number, NULL, 0, MPFR_RNDN));
        else if (step->kind == STEP_PI)
            enclose_rounded(result, mpfr_const_pi(result->low, MPFR_RNDN));
        else if (step->kind == STEP_VARIABLE)
            enclosure_set(result, types[step->variable], values[step->variable]);
        else if (step->kind == STEP_CALL)
            enclose_call(evaluator, step, evaluator->rules[i], result);
    }
    evaluator->has_constants = true;
    return &evaluator->steps[formula->result];
}
