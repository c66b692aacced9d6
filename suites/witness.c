#include "suites/trial.h"

#include <math.h>

void trial_narrow(Trial *trial, TrialAxis *axes, unsigned rank)
{
    g_assert(rank <= TRIAL_MAX_AXES);
    if (trial->witness)
        trial->witness->narrow(trial, axes, rank);
}

void trial_narrow_sizes(Trial *trial, int *const sizes[], unsigned rank)
{
    TrialAxis axes[TRIAL_MAX_AXES];
    for (unsigned i = 0; i < rank; i++)
        axes[i] = (TrialAxis){ (size_t)*sizes[i] };
    trial_narrow(trial, axes, rank);
    for (unsigned i = 0; i < rank; i++)
        *sizes[i] = (int)axes[i].count;
}

void trial_label(Trial *trial, const Memory *memory, const char *name, Dtype type, size_t count)
{
    if (trial->witness && memory)
        trial->witness->label(memory, name, type, count);
}

void trial_show(Trial *trial, const Example *example, const Evidence *evidence)
{
    if (!trial->witness || !example)
        return;
    bool deviates = g_ptr_array_find(trial->outcome.deviating, example, NULL);
    trial->witness->see(deviates ? SYMPTOM_DEVIATING : SYMPTOM_FORBIDDEN, example, evidence);
}

void trial_stray(Trial *trial, const Memory *memory, int64_t offset, uint8_t got, uint8_t exact,
                 const char *place, ...)
{
    Outcome *outcome = &trial->outcome;
    if (outcome->stray_bytes++ > 0)
        return;
    va_list arguments;
    va_start(arguments, place);
    g_free(outcome->stray_place);
    outcome->stray_place = g_strdup_vprintf(place, arguments);
    va_end(arguments);
    if (trial->witness)
        trial->witness->see(SYMPTOM_STRAY, &(Example){ outcome->stray_place, .ulp = NAN },
                            &(Evidence){ memory, DTYPE_U8, 0, offset, got, exact });
}

static bool is_sample(const Evidence *evidence, const void *results, const Sample *sample)
{
    const Judge *judge = evidence->judge;
    uint64_t operands[MAX_OPERANDS];
    operands_at(judge, evidence->operands, evidence->index, operands);
    return dtype_load(evidence->type, results, evidence->index) == sample->got &&
           memcmp(operands, sample->operands, operator_arity(judge->op) * sizeof *operands) == 0;
}

static void show_worst(Trial *trial, Symptom symptom, const Worst *worst, Evidence evidence,
                       const void *results, size_t end, const size_t *places)
{
    while (worst->count && evidence.index < end && !is_sample(&evidence, results, worst->samples))
        evidence.index++;
    if (!worst->count || evidence.index == end)
        return;
    evidence.got = worst->samples[0].got;
    if (places)
        evidence.skipped = ((int64_t)places[evidence.index] - (int64_t)evidence.index) *
                           dtypes[evidence.type].bytes;
    Example *example = example_explain(evidence.judge, worst->samples);
    trial->witness->see(symptom, example, &evidence);
    example_free(example);
}

void trial_tally(Trial *trial, Tally *tally, const Judge *judge, const void *const operands[],
                 const void *results, size_t first, size_t end, const Memory *memory,
                 const size_t *places)
{
    /* Empty arrays may be NULL, to which nothing may be added. */
    if (first == end)
        return;
    const void *from[MAX_OPERANDS] = { 0 };
    for (unsigned k = 0; k < operator_arity(judge->op); k++)
        from[k] = (const char *)operands[k] +
                  first * dtypes[operator_operand_type(judge->op, judge->type, k)].bytes;
    Dtype type = operator_result_type(judge->op, judge->type);
    Tally own = { 0 };
    tally_arrays(trial->witness ? &own : tally, judge, from,
                 (const char *)results + first * dtypes[type].bytes, end - first);
    if (!trial->witness)
        return;
    tally_merge(tally, &own);
    const Evidence evidence = { memory, type, first, .judge = judge, .operands = operands };
    show_worst(trial, SYMPTOM_FORBIDDEN, &own.worst_forbidden, evidence, results, end, places);
    show_worst(trial, SYMPTOM_DEVIATING, &own.worst_deviating, evidence, results, end, places);
}
