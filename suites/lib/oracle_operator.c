#include "suites/lib/oracle_operator.h"

#include "suites/lib/report.h"

struct PendingStats {
    Judge judge;
    ErrorStats stats;
};

void operands_at(const Judge *judge, const void *const operands[], size_t index,
                 uint64_t bits[MAX_OPERANDS])
{
    memset(bits, 0, MAX_OPERANDS * sizeof *bits);
    for (unsigned k = 0; k < judge->op->arity; k++)
        bits[k] = dtype_load(operation_operand_type(judge->op, judge->type, k), operands[k], index);
}

Mismatch *run_report_unwritten(CaseRun *run, const Judge *judge, const uint64_t *operands)
{
    if (judge_exactly(judge, operands, 0).verdict == VERDICT_UNDEFINED) {
        run->result.undefined++;
        return NULL;
    }
    run->result.checked++;
    run->result.unwritten++;
    Mismatch *mismatch = case_result_forbid(&run->result);
    if (!mismatch)
        return NULL;
    g_auto(Explanation) explanation = explain(judge, operands, 0);
    mismatch->what = g_steal_pointer(&explanation.call);
    mismatch->got = g_strdup(UNWRITTEN_TEXT);
    mismatch->exact = g_steal_pointer(&explanation.exact);
    return mismatch;
}

static void report_unwritten(CaseRun *run, const Oracle *oracle, const Results *results,
                             size_t index)
{
    uint64_t operands[MAX_OPERANDS];
    operands_at(oracle->judge, oracle->operands, index, operands);
    const Mismatch *mismatch = run_report_unwritten(run, oracle->judge, operands);
    if (!mismatch)
        return;
    MismatchSite site = { results->memory,
                          results->values.type,
                          index,
                          .got = array_get(&results->values, index),
                          .judge = oracle->judge,
                          .operands = oracle->operands };
    /* A reproducer needs a value that is wrong, and the first poison may happen to be right. */
    if (judge_exactly(oracle->judge, operands, site.got).verdict != VERDICT_FORBIDDEN) {
        site.memory = results->again->memory;
        site.got = array_get(results->again->fetched, index);
    }
    run_show(run, mismatch, &site);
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

/* Judges the results from `first` to `end`, which `memory` holds in that order or at `places`. */
static void judge_results(CaseRun *run, ErrorStats *stats, const Judge *judge,
                          const void *const operands[], const void *results, size_t first,
                          size_t end, const Memory *memory, const size_t *places)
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

static void keep_sample(CaseRun *run, const Oracle *oracle, const Array *values, size_t index)
{
    Sample sample = { .got = array_get(values, index) };
    operands_at(oracle->judge, oracle->operands, index, sample.operands);
    if (judge_exactly(oracle->judge, sample.operands, sample.got).verdict == VERDICT_ALLOWED)
        run->result.sample = mismatch_explain(oracle->judge, &sample);
}

static void check_operator(CaseRun *run, const Oracle *oracle, const Results *results)
{
    const Judge *judge = oracle->judge;
    Dtype type = operation_result_type(judge->op, judge->type);
    Array values = array_wrap(type, oracle->count, results->values.data);
    if (oracle->places) {
        values = *run_array(run, type, values.shape);
        for (size_t i = 0; i < values.count; i++)
            array_set(&values, i, dtype_load(type, results->values.data, oracle->places[i]));
    }
    g_assert(oracle->places ? results->is_preset
                            : array_bytes(&results->values) == array_bytes(&values));

    /* A reproducer may have any window of the inputs, so the padding need not be in it. */
    size_t start = 0, end = values.count - (run->repro_hooks ? 0 : oracle->padding);
    for (size_t i = 0; results->again && i < end; i++) {
        if (!results_unwritten(results, oracle, i))
            continue;
        judge_results(run, oracle->stats, judge, oracle->operands, values.data, start, i,
                      results->memory, NULL);
        report_unwritten(run, oracle, results, i);
        start = i + 1;
    }
    judge_results(run, oracle->stats, judge, oracle->operands, values.data, start, end,
                  results->memory, oracle->places);
    if (end && !run->result.sample)
        keep_sample(run, oracle, &values, end / 2);
    if (run->only_operands && !run->result.unwritten && !run->result.value)
        case_result_set_value(&run->result, judge, run->only_operands, array_get(&values, 0));
}

Oracle *oracle_judge(CaseRun *run, const Judge *judge, const Array *const operands[],
                     ErrorStats *stats)
{
    Oracle *oracle = oracle_new(run, NULL, NULL, NULL);
    oracle->check = check_operator;
    oracle->may_allow_poison = true;
    oracle->judge = judge;
    oracle->stats = stats;
    oracle->count = operands[0]->count;
    for (unsigned k = 0; k < judge->op->arity; k++) {
        g_assert(operands[k]->count == oracle->count);
        oracle->operands[k] = operands[k]->data;
    }
    return oracle;
}

Oracle *oracle_operator(CaseRun *run, OperationId op, const Array *const operands[])
{
    Dtype type = operands[0]->type;
    if (!run->pending_stats) {
        run->pending_stats = g_new0(struct PendingStats, 1);
        run_init_judge(run, &run->pending_stats->judge, operations[op].name, type, 1);
    }
    struct PendingStats *pending = run->pending_stats;
    g_assert(pending->judge.op == &operations[op] && pending->judge.type == type);
    return oracle_judge(run, &pending->judge, operands, &pending->stats);
}

void run_finish(CaseRun *run)
{
    run_end_part(run);
    g_autofree struct PendingStats *pending = g_steal_pointer(&run->pending_stats);
    if (pending)
        case_result_add_stats(&run->result, &pending->judge, &pending->stats);
}
