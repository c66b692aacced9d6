#include "suites/user/checker.h"

#include "base/value_text.h"
#include "references/judge/value_set.h"

/* The last precision still has bits left after cancelling the whole range of doubles three times.
 */
static const mpfr_prec_t precisions[CHECKER_PRECISIONS] = { 128, 512, 2048, 8192 };

enum { SHOWN_DIGITS = 20 };

void checker_clear(OutputChecker *checker)
{
    for (unsigned level = 0; level < CHECKER_PRECISIONS; level++)
        g_clear_pointer(&checker->evaluators[level], evaluator_free);
}

static const Enclosure *evaluate(OutputChecker *checker, size_t index, unsigned level)
{
    const UserFormula *formula = checker->argument->formula;
    if (!checker->evaluators[level])
        checker->evaluators[level] = evaluator_new(formula, precisions[level]);
    Dtype types[CASE_MAX_KEYS];
    uint64_t values[CASE_MAX_KEYS];
    for (unsigned i = 0; i < checker->values->len; i++) {
        const CaseArgument *source = argument_at(checker->test->sources, i);
        if (!user_formula_uses(formula, i))
            continue;
        types[i] = source->type;
        values[i] = dtype_load(
            source->type, checker->values->pdata[i],
            shape_source_index(&checker->argument->formula_shape, &source->shape, index));
    }
    return evaluator_run(checker->evaluators[level], types, values);
}

Ruling checker_rule(OutputChecker *checker, size_t index, uint64_t got)
{
    const CaseArgument *argument = checker->argument;
    if (!argument->formula)
        return tolerance_judge_value(&argument->tolerance, argument->type,
                                     dtype_load(argument->type, checker->expected, index), got);
    Ruling ruling = { VERDICT_UNDEFINED };
    for (unsigned level = 0; level < CHECKER_PRECISIONS && ruling.verdict == VERDICT_UNDEFINED;
         level++)
        ruling = tolerance_judge_real(&argument->tolerance, argument->type,
                                      evaluate(checker, index, level), got);
    return ruling;
}

static char *format_real(mpfr_srcptr value)
{
    char text[SHOWN_DIGITS + 32];
    mpfr_snprintf(text, sizeof text, "%.*Rg", SHOWN_DIGITS, value);
    return g_strdup(text);
}

/* Evaluates at rising precisions, until both ends of the enclosure print as the same digits. */
static const Enclosure *evaluate_closely(OutputChecker *checker, size_t index)
{
    for (unsigned level = 0;; level++) {
        const Enclosure *value = evaluate(checker, index, level);
        g_autofree char *low = format_real(value->low), *high = format_real(value->high);
        if (level + 1 == CHECKER_PRECISIONS || (!value->is_unknown && strcmp(low, high) == 0))
            return value;
    }
}

bool checker_finds_misfit(OutputChecker *checker, size_t index)
{
    Dtype type = checker->argument->type;
    if (!checker->argument->formula || dtype_is_float(type))
        return false;
    /* If any integer is allowed, then so is one of the two around the lower end. */
    uint64_t nearest;
    g_free(checker_expected(checker, index, &nearest));
    uint64_t next = (nearest + (nearest != dtype_limit(type, LIMIT_MAX))) & dtype_mask(type);
    return checker_rule(checker, index, nearest).verdict == VERDICT_FORBIDDEN &&
           checker_rule(checker, index, next).verdict == VERDICT_FORBIDDEN;
}

bool checker_overflows(OutputChecker *checker, size_t index)
{
    mpfr_clear_flags();
    g_clear_pointer(&checker->evaluators[0], evaluator_free);
    evaluate(checker, index, 0);
    return mpfr_overflow_p() || mpfr_underflow_p();
}

char *checker_expected(OutputChecker *checker, size_t index, uint64_t *nearest)
{
    Dtype type = checker->argument->type;
    if (!checker->argument->formula) {
        *nearest = dtype_load(type, checker->expected, index);
        return value_format_decimal(type, *nearest);
    }
    const Enclosure *value = evaluate_closely(checker, index);
    if (value->is_unknown) {
        *nearest = 0;
        return g_strdup("(undecided)");
    }
    MPFR_DECL_INIT(whole, (mpfr_prec_t)2 * NUMBER_BITS);
    mpfr_rint_roundeven(whole, value->low, MPFR_RNDN);
    if (dtype_is_float(type))
        *nearest = number_round(type, value->low);
    else if (!number_fit(type, whole, nearest))
        *nearest = dtype_limit(type, mpfr_signbit(whole) ? LIMIT_LOWEST : LIMIT_MAX);
    g_autofree char *low = format_real(value->low), *high = format_real(value->high);
    return strcmp(low, high) == 0 ? g_steal_pointer(&low)
                                  : g_strdup_printf("between %s and %s", low, high);
}

bool checker_accepts(uint64_t bits, const void *element)
{
    const CheckedElement *checked = element;
    return checker_rule(checked->checker, checked->index, bits).verdict != VERDICT_FORBIDDEN;
}

char *checker_allowed(OutputChecker *checker, size_t index, uint64_t nearest)
{
    Dtype type = checker->argument->type;
    g_auto(ValueSet) allowed = value_set_new(type);
    value_set_grow(&allowed, nearest, checker_accepts, &(CheckedElement){ checker, index });
    if (!allowed.runs->len)
        return g_strdup(allowed.has_nan ? "nan" : "no value of the type");
    ValueRun run = g_array_index(allowed.runs, ValueRun, 0);
    g_autofree char *least = value_format_decimal(type, run.least);
    g_autofree char *greatest = value_format_decimal(type, run.greatest);
    return run.least == run.greatest ? g_steal_pointer(&least)
                                     : g_strdup_printf("%s to %s", least, greatest);
}
