#include "suites/convert/check.h"

#include "references/judge/explain.h"
#include "references/judge/loose_bound.h"
#include "references/sweep/conversion_range.h"
#include "suites/lib/sweep.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    CaseRun *run;
    const Conversion *conversion;
    ConversionPromise own, portable;
} ConversionCheck;

static const Ruling unwritten_ruling = { VERDICT_FORBIDDEN, .distance = INFINITY };

static ConversionCheck start_check(CaseRun *run, const Conversion *conversion)
{
    const FloatTraits *traits = run->device->info->traits;
    ConversionCheck check = { run, conversion,
                              conversion_promise(run->contract, conversion, traits),
                              conversion_promise(&contract_portable, conversion, traits) };
    run->result.loose_bits = loose_bits_of_conversion(&check.own);
    return check;
}

/* `got` is NULL for a result that was never written. */
static void describe(const ConversionCheck *check, Mismatch *mismatch, uint64_t operand,
                     const uint64_t *got)
{
    g_auto(Explanation) text =
        explain_conversion(&check->own, &check->portable, operand, got ? *got : 0);
    mismatch->what = g_steal_pointer(&text.call);
    mismatch->inputs = g_strdup_printf("bits:0x%" PRIx64, operand);
    mismatch->got = got ? g_steal_pointer(&text.got) : g_strdup("(unwritten)");
    mismatch->exact = g_steal_pointer(&text.exact);
    mismatch->allowed = g_steal_pointer(&text.allowed);
    mismatch->bound = g_steal_pointer(&text.bound);
    mismatch->clause = g_strdup(text.clause);
}

typedef struct {
    const ConversionCheck *check;
    uint64_t operand;
    bool may_deviate;
} Converted;

static bool is_accepted(uint64_t bits, const void *context)
{
    const Converted *converted = context;
    const ConversionCheck *check = converted->check;
    Ruling ruling = conversion_judge(&check->own, &check->portable, converted->operand, bits);
    return ruling.verdict != VERDICT_FORBIDDEN && (converted->may_deviate || !ruling.deviates);
}

static void judge_one(const ConversionCheck *check, uint64_t operand, MismatchSite result,
                      bool written)
{
    CaseResult *case_result = &check->run->result;
    Ruling ruling = written ? conversion_judge(&check->own, &check->portable, operand, result.got)
                            : unwritten_ruling;
    case_result->unwritten += !written;
    if (check->run->only_operands && written && !case_result->value) {
        case_result->value = g_memdup2(&(Mismatch){ .ulp = NAN }, sizeof(Mismatch));
        describe(check, case_result->value, operand, &result.got);
    }
    Mismatch *mismatch = case_result_count(case_result, ruling);
    if (!mismatch)
        return;
    describe(check, mismatch, operand, written ? &result.got : NULL);
    const Converted converted = { check, operand, ruling.verdict == VERDICT_FORBIDDEN };
    result.accepts = is_accepted;
    result.context = &converted;
    run_show(check->run, mismatch, &result);
}

static Buffer *launch(const ConversionCheck *check, const Buffer *operands, size_t count,
                      const void *expected)
{
    Buffer *results = run_output(check->run, "results", check->conversion->to, count, expected);
    const Argument arguments[] = { buffer_argument(results),
                                   { .bits = count },
                                   buffer_argument(operands) };
    run_launch(check->run, 0, count, arguments);
    return results;
}

static bool is_poison(Dtype type, const void *results, const void *expected, size_t index)
{
    return (dtype_load(type, results, index) ^ dtype_load(type, expected, index)) ==
           dtype_mask(type);
}

void convert_check(CaseRun *run, const Conversion *conversion, const uint64_t *operands,
                   size_t count)
{
    ShrinkAxis kept = { count, 1 };
    run_narrow(run, &kept, 1);
    operands += kept.first;
    count = kept.count;

    const ConversionCheck check = start_check(run, conversion);
    Dtype from = conversion->from, to = conversion->to;
    g_autofree void *packed = g_malloc_n(count, dtype_bytes(from));
    g_autofree void *expected = g_malloc_n(count, dtype_bytes(to));
    for (size_t i = 0; i < count; i++) {
        uint64_t exact;
        conversion_exact(conversion, operands[i], &exact);
        dtype_store(from, packed, i, operands[i]);
        dtype_store(to, expected, i, exact);
    }
    g_autoptr(Buffer) input = run_input(run, "operands", from, count, packed);
    g_autoptr(Buffer) first = launch(&check, input, count, expected);
    const void *results = buffer_fetch(first);
    const Memory *memory = buffer_argument(first).memory;

    /* A contract may allow the poison. A result that was written stays the same under another. */
    g_autoptr(Buffer) second = NULL;
    const void *again = NULL;
    for (size_t i = 0; i < count && !run->result.error; i++) {
        uint64_t got = dtype_load(to, results, i);
        bool suspect = is_poison(to, results, expected, i);
        if (suspect && !second) {
            second = launch(&check, input, count, results);
            again = buffer_fetch(second);
        }
        const MismatchSite result = { memory, to, i, 0, got, dtype_load(to, expected, i) };
        if (!suspect || again)
            judge_one(&check, operands[i], result, !suspect || !is_poison(to, again, results, i));
    }
}

static void judge_swept(ErrorStats *stats, const void *subject, uint32_t first, const void *results,
                        size_t count)
{
    const ConversionCheck *check = subject;
    stats_judge_conversions(stats, &check->own, &check->portable, first, results, count);
}

static void report_unwritten(CaseRun *run, const void *check, const uint64_t *operands)
{
    run->result.unwritten++;
    Mismatch *mismatch = case_result_count(&run->result, unwritten_ruling);
    if (mismatch)
        describe(check, mismatch, operands[0], NULL);
}

/* The operands of one sign that have no result lie beyond some size, and end with the NaNs. */
static SweepRange without_result(const Conversion *conversion, uint32_t sign)
{
    uint64_t fits = sign, last = sign | INT32_MAX, beyond = last + 1, result;
    while (beyond - fits > 1) {
        uint64_t middle = (fits + beyond) / 2;
        *(conversion_exact(conversion, middle, &result) ? &fits : &beyond) = middle;
    }
    return (SweepRange){ beyond, last };
}

static void describe_sample(Mismatch *mismatch, const Sample *sample, const void *check)
{
    describe(check, mismatch, sample->operands[0], &sample->got);
}

void convert_sweep(CaseRun *run, const Conversion *conversion)
{
    const ConversionCheck check = start_check(run, conversion);
    const SweepRange left_out[] = { without_result(conversion, 0),
                                    without_result(conversion, UINT32_C(1) << 31) };
    bool is_partial = left_out[0].first <= left_out[0].last;
    const Sweep sweep = { false,
                          conversion->to,
                          1,
                          judge_swept,
                          report_unwritten,
                          &check,
                          left_out,
                          is_partial ? G_N_ELEMENTS(left_out) : 0 };
    ErrorStats stats = { 0 };
    sweep_run(run, &sweep, &stats);
    case_result_add_counts(&run->result, &stats, describe_sample, &check);
}
