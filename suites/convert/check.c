#include "suites/convert/check.h"

#include "references/conversion_range.h"
#include "references/explain.h"
#include "references/loose_bound.h"
#include "suites/sweep.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    Trial *trial;
    const Conversion *conversion;
    ConversionPromise own, portable;
} Check;

static const Ruling unwritten_ruling = { VERDICT_FORBIDDEN, .distance = INFINITY };

static Check start_check(Trial *trial, const Conversion *conversion)
{
    const FloatTraits *traits = trial->device->info->traits;
    Check check = { trial, conversion, conversion_promise(trial->contract, conversion, traits),
                    conversion_promise(&contract_portable, conversion, traits) };
    trial->outcome.loose_bits = loose_bits_of_conversion(&check.own);
    return check;
}

/* `got` is NULL for a result that was never written. */
static void describe(const Check *check, Example *example, uint64_t operand, const uint64_t *got)
{
    g_auto(Explanation) text =
        explain_conversion(&check->own, &check->portable, operand, got ? *got : 0);
    example->what = g_steal_pointer(&text.call);
    example->inputs = g_strdup_printf("bits:0x%" PRIx64, operand);
    example->got = got ? g_steal_pointer(&text.got) : g_strdup("(unwritten)");
    example->exact = g_steal_pointer(&text.exact);
    example->allowed = g_steal_pointer(&text.allowed);
    example->bound = g_steal_pointer(&text.bound);
    example->clause = g_strdup(text.clause);
}

typedef struct {
    const Check *check;
    uint64_t operand;
    bool may_deviate;
} Converted;

static bool is_accepted(uint64_t bits, const void *context)
{
    const Converted *converted = context;
    const Check *check = converted->check;
    Ruling ruling = conversion_judge(&check->own, &check->portable, converted->operand, bits);
    return ruling.verdict != VERDICT_FORBIDDEN && (converted->may_deviate || !ruling.deviates);
}

static void judge_one(const Check *check, uint64_t operand, Evidence result, bool written)
{
    Outcome *outcome = &check->trial->outcome;
    Ruling ruling = written ? conversion_judge(&check->own, &check->portable, operand, result.got)
                            : unwritten_ruling;
    outcome->unwritten += !written;
    if (check->trial->only_operands && written && !outcome->value) {
        outcome->value = g_memdup2(&(Example){ .ulp = NAN }, sizeof(Example));
        describe(check, outcome->value, operand, &result.got);
    }
    Example *example = outcome_count(outcome, ruling);
    if (!example)
        return;
    describe(check, example, operand, written ? &result.got : NULL);
    const Converted converted = { check, operand, ruling.verdict == VERDICT_FORBIDDEN };
    result.accepts = is_accepted;
    result.context = &converted;
    trial_show(check->trial, example, &result);
}

static Tensor *launch(const Check *check, const Tensor *operands, size_t count,
                      const void *expected)
{
    Tensor *results =
        tensor_output(check->trial, "results", check->conversion->to, count, expected);
    const Argument arguments[] = { tensor_argument(results),
                                   { .bits = count },
                                   tensor_argument(operands) };
    trial_launch(check->trial, 0, count, arguments);
    return results;
}

static bool is_poison(Dtype type, const void *results, const void *expected, size_t index)
{
    return (dtype_load(type, results, index) ^ dtype_load(type, expected, index)) ==
           dtype_mask(type);
}

void convert_check(Trial *trial, const Conversion *conversion, const uint64_t *operands,
                   size_t count)
{
    TrialAxis kept = { count, 1 };
    trial_narrow(trial, &kept, 1);
    operands += kept.first;
    count = kept.count;

    const Check check = start_check(trial, conversion);
    Dtype from = conversion->from, to = conversion->to;
    g_autofree void *packed = g_malloc_n(count, dtypes[from].bytes);
    g_autofree void *expected = g_malloc_n(count, dtypes[to].bytes);
    for (size_t i = 0; i < count; i++) {
        uint64_t exact;
        conversion_exact(conversion, operands[i], &exact);
        dtype_store(from, packed, i, operands[i]);
        dtype_store(to, expected, i, exact);
    }
    g_autoptr(Tensor) input = tensor_input(trial, "operands", from, count, packed);
    g_autoptr(Tensor) first = launch(&check, input, count, expected);
    const void *results = tensor_fetch(first);
    const Memory *memory = tensor_argument(first).memory;

    /* A contract may allow the poison. A result that was written stays the same under another. */
    g_autoptr(Tensor) second = NULL;
    const void *again = NULL;
    for (size_t i = 0; i < count && !trial->outcome.error; i++) {
        uint64_t got = dtype_load(to, results, i);
        bool suspect = is_poison(to, results, expected, i);
        if (suspect && !second) {
            second = launch(&check, input, count, results);
            again = tensor_fetch(second);
        }
        const Evidence result = { memory, to, i, 0, got, dtype_load(to, expected, i) };
        if (!suspect || again)
            judge_one(&check, operands[i], result, !suspect || !is_poison(to, again, results, i));
    }
}

static void judge_swept(Tally *tally, const void *subject, uint32_t first, const void *results,
                        size_t count)
{
    const Check *check = subject;
    tally_conversions(tally, &check->own, &check->portable, first, results, count);
}

static void report_unwritten(Trial *trial, const void *check, const uint64_t *operands)
{
    trial->outcome.unwritten++;
    Example *example = outcome_count(&trial->outcome, unwritten_ruling);
    if (example)
        describe(check, example, operands[0], NULL);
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

static void describe_sample(Example *example, const Sample *sample, const void *check)
{
    describe(check, example, sample->operands[0], &sample->got);
}

void convert_sweep(Trial *trial, const Conversion *conversion)
{
    const Check check = start_check(trial, conversion);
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
    Tally tally = { 0 };
    sweep_run(trial, &sweep, &tally);
    outcome_add_counts(&trial->outcome, &tally, describe_sample, &check);
}
