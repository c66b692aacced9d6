#include "suites/lib/oracle_conversion.h"

#include "references/judge/loose_bound.h"
#include "references/sweep/conversion_range.h"
#include "suites/lib/sweep.h"

#include <inttypes.h>

typedef struct {
    ConversionRule own, portable;
    const Array *operands; /* NULL in a sweep */
} ConversionCheck;

static ConversionCheck start_check(CaseRun *run, const Conversion *conversion,
                                   const Array *operands)
{
    const FloatTraits *traits = run->device->info->traits;
    ConversionCheck check = { conversion_rule(run->contract, conversion, traits),
                              conversion_rule(&contract_portable, conversion, traits), operands };
    run->result.loose_bits = loose_bits_of_conversion(&check.own);
    return check;
}

static void describe_sample(Mismatch *mismatch, const Sample *sample, const void *context)
{
    const ConversionCheck *check = context;
    g_auto(Explanation) text =
        explain_conversion(&check->own, &check->portable, sample->operands[0], sample->got);
    mismatch->what = g_steal_pointer(&text.call);
    mismatch->inputs = g_strdup_printf("bits:0x%" PRIx64, sample->operands[0]);
    mismatch->got = g_steal_pointer(&text.got);
    mismatch->exact = g_steal_pointer(&text.exact);
    mismatch->allowed = g_steal_pointer(&text.allowed);
    mismatch->bound = g_steal_pointer(&text.bound);
    mismatch->clause = g_strdup(text.clause);
}

static void describe_element(const Oracle *oracle, size_t index, uint64_t got, Mismatch *mismatch)
{
    const ConversionCheck *check = oracle->context;
    describe_sample(mismatch, &(Sample){ { array_get(check->operands, index) }, got }, check);
}

static Ruling rule_on_element(const Oracle *oracle, size_t index, uint64_t got)
{
    const ConversionCheck *check = oracle->context;
    return conversion_judge(&check->own, &check->portable, array_get(check->operands, index), got);
}

static Explanation explain_only(const Oracle *oracle, const CaseRun *run, uint64_t got)
{
    const ConversionCheck *check = oracle->context;
    Explanation text = explain_conversion(&check->own, &check->portable, *run->only_operands, got);
    /* A conversion has no error in ulps to show. */
    text.ruling.error = NAN;
    return text;
}

Oracle *oracle_conversion(CaseRun *run, const Conversion *conversion, const Array *operands)
{
    Array *expected = run_array(run, conversion->to, operands->shape);
    for (size_t i = 0; i < operands->count; i++) {
        uint64_t exact = 0;
        conversion_exact(conversion, array_get(operands, i), &exact);
        array_set(expected, i, exact);
    }
    ConversionCheck check = start_check(run, conversion, operands);
    Oracle *oracle = oracle_new(run, expected, rule_on_element,
                                run_own(run, g_memdup2(&check, sizeof check), g_free));
    oracle->describe = describe_element;
    oracle->explain = explain_only;
    oracle->may_allow_poison = true;
    return oracle;
}

static void judge_swept(ErrorStats *stats, const void *subject, uint32_t first, const void *results,
                        size_t count)
{
    const ConversionCheck *check = subject;
    stats_judge_conversions(stats, &check->own, &check->portable, first, results, count);
}

static void report_unwritten(CaseRun *run, const void *check, const uint64_t *operands)
{
    run->result.checked++;
    run->result.unwritten++;
    Mismatch *mismatch = case_result_forbid(&run->result);
    if (!mismatch)
        return;
    describe_sample(mismatch, &(Sample){ { operands[0] } }, check);
    g_free(mismatch->got);
    mismatch->got = g_strdup(UNWRITTEN_TEXT);
}

/* The operands of one sign that have no result form one range. It starts at some magnitude, which
 * bisection finds, and ends with the NaNs. */
static SweepRange without_result(const Conversion *conversion, uint32_t sign)
{
    uint64_t fits = sign, last = sign | INT32_MAX, beyond = last + 1, result;
    while (beyond - fits > 1) {
        uint64_t middle = (fits + beyond) / 2;
        *(conversion_exact(conversion, middle, &result) ? &fits : &beyond) = middle;
    }
    return (SweepRange){ beyond, last };
}

void sweep_conversion(CaseRun *run, const Conversion *conversion)
{
    const ConversionCheck check = start_check(run, conversion, NULL);
    const SweepRange left_out[] = { without_result(conversion, 0),
                                    without_result(conversion, UINT32_C(1) << 31) };
    const Sweep sweep = {
        .result_type = conversion->to,
        .lanes = 1,
        .judge = judge_swept,
        .report_unwritten = report_unwritten,
        .subject = &check,
        .left_out = left_out,
        .left_out_count = left_out[0].first <= left_out[0].last ? G_N_ELEMENTS(left_out) : 0,
    };
    ErrorStats stats = { 0 };
    sweep_run(run, &sweep, &stats);
    case_result_add_counts(&run->result, &stats, describe_sample, &check);
}
