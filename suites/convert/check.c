#include "suites/convert/check.h"

#include "references/value_text.h"

#include <inttypes.h>

typedef struct {
    Trial *trial;
    const Conversion *conversion;
    ConversionPromise own, portable;
} Check;

static char *format_allowed(Dtype type, ConversionResults allowed)
{
    if (allowed.undefined)
        return g_strdup("anything");
    g_autofree char *inner = value_format(type, allowed.inner);
    g_autofree char *outer = value_format(type, allowed.outer);
    const char *zero = allowed.or_zero ? ", or zero" : "";
    if (allowed.inner == allowed.outer)
        return g_strconcat(inner, zero, NULL);
    bool negative = allowed.outer & dtype_sign_bit(type);
    return g_strdup_printf("[%s, %s]%s", negative ? outer : inner, negative ? inner : outer, zero);
}

/* `got` is NULL for a result that was never written. */
static void describe(const Check *check, Example *example, uint64_t operand, const uint64_t *got)
{
    Dtype to = check->conversion->to;
    uint64_t exact;
    conversion_exact(check->conversion, operand, &exact);
    g_autofree char *value = value_format(check->conversion->from, operand);
    example->what = g_strdup_printf("%s(%s)", dtypes[to].name, value);
    example->inputs = g_strdup_printf("bits:0x%" PRIx64, operand);
    example->got = got ? value_format(to, *got) : g_strdup("(unwritten)");
    example->exact = value_format(to, exact);
    example->allowed = format_allowed(to, conversion_allowed(&check->own, operand));
    example->clause = g_strdup(check->own.clause);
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
                            : (Ruling){ VERDICT_FORBIDDEN };
    outcome->unwritten += !written;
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
                                   tensor_argument(operands),
                                   { .bits = count } };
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

    const FloatTraits *traits = trial->device->info->traits;
    const Check check = { trial, conversion,
                          conversion_promise(trial->contract, conversion, traits),
                          conversion_promise(&contract_portable, conversion, traits) };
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
