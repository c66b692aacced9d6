#include "suites/lib/case_run.h"

#include <math.h>

void run_narrow(CaseRun *run, ShrinkAxis *axes, unsigned rank)
{
    g_assert(rank <= MAX_SHRINK_AXES);
    if (run->repro_hooks)
        run->repro_hooks->narrow(run->repro_hooks->context, run, axes, rank);
}

void run_narrow_sizes(CaseRun *run, int *const sizes[], unsigned rank)
{
    ShrinkAxis axes[MAX_SHRINK_AXES];
    for (unsigned i = 0; i < rank; i++)
        axes[i] = (ShrinkAxis){ (size_t)*sizes[i] };
    run_narrow(run, axes, rank);
    for (unsigned i = 0; i < rank; i++)
        *sizes[i] = (int)axes[i].count;
}

void run_label(CaseRun *run, const Memory *memory, const char *name, Dtype type, size_t count)
{
    if (run->repro_hooks && memory)
        run->repro_hooks->label(run->repro_hooks->context, memory, name, type, count);
}

void run_show(CaseRun *run, const Mismatch *mismatch, const MismatchSite *site)
{
    if (!run->repro_hooks || !mismatch)
        return;
    bool deviates = g_ptr_array_find(run->result.deviating, mismatch, NULL);
    run->repro_hooks->see(run->repro_hooks->context,
                          deviates ? SYMPTOM_DEVIATING : SYMPTOM_FORBIDDEN, mismatch, site);
}

void run_stray(CaseRun *run, const Memory *memory, int64_t offset, uint8_t got, uint8_t exact,
               const char *place, ...)
{
    CaseResult *result = &run->result;
    if (result->stray_bytes++ > 0)
        return;
    va_list arguments;
    va_start(arguments, place);
    g_free(result->stray_place);
    result->stray_place = g_strdup_vprintf(place, arguments);
    va_end(arguments);
    if (run->repro_hooks)
        run->repro_hooks->see(run->repro_hooks->context, SYMPTOM_STRAY,
                              &(Mismatch){ result->stray_place, .ulp = NAN },
                              &(MismatchSite){ memory, DTYPE_U8, 0, offset, got, exact });
}

static bool is_sample(const MismatchSite *site, const void *results, const Sample *sample)
{
    const Judge *judge = site->judge;
    uint64_t operands[MAX_OPERANDS];
    operands_at(judge, site->operands, site->index, operands);
    return dtype_load(site->type, results, site->index) == sample->got &&
           memcmp(operands, sample->operands, judge->op->arity * sizeof *operands) == 0;
}

static void show_worst(CaseRun *run, Symptom symptom, const Worst *worst, MismatchSite site,
                       const void *results, size_t end, const size_t *places)
{
    while (worst->count && site.index < end && !is_sample(&site, results, worst->samples))
        site.index++;
    if (!worst->count || site.index == end)
        return;
    site.got = worst->samples[0].got;
    if (places)
        site.skipped = ((int64_t)places[site.index] - (int64_t)site.index) * dtype_bytes(site.type);
    Mismatch *mismatch = mismatch_explain(site.judge, worst->samples);
    run->repro_hooks->see(run->repro_hooks->context, symptom, mismatch, &site);
    mismatch_free(mismatch);
}

void run_judge_arrays(CaseRun *run, ErrorStats *stats, const Judge *judge,
                      const void *const operands[], const void *results, size_t first, size_t end,
                      const Memory *memory, const size_t *places)
{
    /* Empty arrays may be NULL, to which nothing may be added. */
    if (first == end)
        return;
    const void *from[MAX_OPERANDS] = { 0 };
    for (unsigned k = 0; k < judge->op->arity; k++)
        from[k] = (const char *)operands[k] +
                  first * dtype_bytes(operation_operand_type(judge->op, judge->type, k));
    Dtype type = operation_result_type(judge->op, judge->type);
    ErrorStats own = { 0 };
    stats_judge_arrays(run->repro_hooks ? &own : stats, judge, from,
                       (const char *)results + first * dtype_bytes(type), end - first);
    if (!run->repro_hooks)
        return;
    stats_merge(stats, &own);
    const MismatchSite site = { memory, type, first, .judge = judge, .operands = operands };
    show_worst(run, SYMPTOM_FORBIDDEN, &own.worst_forbidden, site, results, end, places);
    show_worst(run, SYMPTOM_DEVIATING, &own.worst_deviating, site, results, end, places);
}
