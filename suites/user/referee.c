#include "suites/user/referee.h"

#include "base/value_text.h"
#include "references/judge/value_set.h"

/* The last outlasts the loss of the whole range of doubles, three times over. */
static const mpfr_prec_t precisions[REFEREE_PRECISIONS] = { 128, 512, 2048, 8192 };

enum { SHOWN_DIGITS = 20 };

void referee_clear(Referee *referee)
{
    for (unsigned level = 0; level < REFEREE_PRECISIONS; level++)
        g_clear_pointer(&referee->evaluators[level], evaluator_free);
}

static const Enclosure *evaluate(Referee *referee, size_t index, unsigned level)
{
    const Expression *formula = referee->port->formula;
    if (!referee->evaluators[level])
        referee->evaluators[level] = evaluator_new(formula, precisions[level]);
    Dtype types[CEILING_KEYS];
    uint64_t values[CEILING_KEYS];
    for (unsigned i = 0; i < referee->values->len; i++) {
        const Port *source = port_at(referee->test->sources, i);
        if (!expression_uses(formula, i))
            continue;
        types[i] = source->type;
        values[i] =
            dtype_load(source->type, referee->values->pdata[i],
                       shape_source_index(&referee->port->formula_shape, &source->shape, index));
    }
    return evaluator_run(referee->evaluators[level], types, values);
}

Ruling referee_rule(Referee *referee, size_t index, uint64_t got)
{
    const Port *port = referee->port;
    if (!port->formula)
        return tolerance_judge_value(&port->tolerance, port->type,
                                     dtype_load(port->type, referee->expected, index), got);
    Ruling ruling = { VERDICT_UNDEFINED };
    for (unsigned level = 0; level < REFEREE_PRECISIONS && ruling.verdict == VERDICT_UNDEFINED;
         level++)
        ruling = tolerance_judge_real(&port->tolerance, port->type, evaluate(referee, index, level),
                                      got);
    return ruling;
}

static char *format_real(mpfr_srcptr value)
{
    char text[SHOWN_DIGITS + 32];
    mpfr_snprintf(text, sizeof text, "%.*Rg", SHOWN_DIGITS, value);
    return g_strdup(text);
}

/* At the first precision at which both ends read the same. */
static const Enclosure *evaluate_closely(Referee *referee, size_t index)
{
    for (unsigned level = 0;; level++) {
        const Enclosure *value = evaluate(referee, index, level);
        g_autofree char *low = format_real(value->low), *high = format_real(value->high);
        if (level + 1 == REFEREE_PRECISIONS || (!value->is_unknown && strcmp(low, high) == 0))
            return value;
    }
}

bool referee_finds_misfit(Referee *referee, size_t index)
{
    Dtype type = referee->port->type;
    if (!referee->port->formula || dtype_is_float(type))
        return false;
    /* If any integer is allowed, then so is one of the two around the lower end. */
    uint64_t nearest;
    g_free(referee_expected(referee, index, &nearest));
    uint64_t next = (nearest + (nearest != dtype_limit(type, LIMIT_MAX))) & dtype_mask(type);
    return referee_rule(referee, index, nearest).verdict == VERDICT_FORBIDDEN &&
           referee_rule(referee, index, next).verdict == VERDICT_FORBIDDEN;
}

bool referee_overflows(Referee *referee, size_t index)
{
    mpfr_clear_flags();
    g_clear_pointer(&referee->evaluators[0], evaluator_free);
    evaluate(referee, index, 0);
    return mpfr_overflow_p() || mpfr_underflow_p();
}

char *referee_expected(Referee *referee, size_t index, uint64_t *nearest)
{
    Dtype type = referee->port->type;
    if (!referee->port->formula) {
        *nearest = dtype_load(type, referee->expected, index);
        return value_format_decimal(type, *nearest);
    }
    const Enclosure *value = evaluate_closely(referee, index);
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

bool referee_accepts(uint64_t bits, const void *question)
{
    const Question *asked = question;
    return referee_rule(asked->referee, asked->index, bits).verdict != VERDICT_FORBIDDEN;
}

char *referee_allowed(Referee *referee, size_t index, uint64_t nearest)
{
    Dtype type = referee->port->type;
    g_auto(ValueSet) allowed = value_set_new(type);
    value_set_grow(&allowed, nearest, referee_accepts, &(Question){ referee, index });
    if (!allowed.runs->len)
        return g_strdup(allowed.has_nan ? "nan" : "no value of the type");
    ValueRun run = g_array_index(allowed.runs, ValueRun, 0);
    g_autofree char *least = value_format_decimal(type, run.least);
    g_autofree char *greatest = value_format_decimal(type, run.greatest);
    return run.least == run.greatest ? g_steal_pointer(&least)
                                     : g_strdup_printf("%s to %s", least, greatest);
}
