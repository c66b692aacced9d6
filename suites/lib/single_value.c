#include "suites/lib/single_value.h"

void single_value_show(CaseRun *run, Explanation explanation)
{
    CaseResult *result = &run->result;
    bool is_first_forbidden = explanation.ruling.verdict == VERDICT_FORBIDDEN && !result->forbidden;
    if (result->value && !is_first_forbidden) {
        explanation_clear(&explanation);
        return;
    }
    Mismatch mismatch = {
        .what = explanation.call,
        .got = explanation.got,
        .exact = explanation.exact,
        .allowed = explanation.allowed,
        .bound = explanation.bound,
        .clause = g_strdup(explanation.clause),
        .ulp = explanation.ruling.error,
    };
    g_clear_pointer(&result->value, mismatch_free);
    result->value = g_memdup2(&mismatch, sizeof mismatch);
}

void single_value_count(CaseRun *run, Explanation explanation)
{
    Ruling ruling = explanation.ruling;
    single_value_show(run, explanation);
    CaseResult *result = &run->result;
    result->undefined += ruling.verdict == VERDICT_UNDEFINED;
    result->checked += ruling.verdict != VERDICT_UNDEFINED;
    result->forbidden += ruling.verdict == VERDICT_FORBIDDEN;
    result->deviates += ruling.deviates;
}

static IntegerPromise own_promise(const CaseRun *run, const Operation *op, Dtype type)
{
    return integer_promise(contract_find(run->device->info->contract), op, type,
                           run->only_operands);
}

bool single_integer_may_run(CaseRun *run, const Operation *op, Dtype type)
{
    IntegerPromise promise = own_promise(run, op, type);
    if (!promise.is_defined)
        run_skip(run, "the result is undefined, so it is not run (%s)", promise.clause);
    return promise.is_defined;
}

uint64_t single_integer_expected(const CaseRun *run, const Operation *op, Dtype type)
{
    return own_promise(run, op, type).result;
}

void single_integer_judge(CaseRun *run, const Operation *op, Dtype type, Buffer *results)
{
    const void *got = buffer_fetch(results);
    if (got)
        single_value_count(run, explain_integer(run->contract, op, type, run->only_operands,
                                                dtype_load(type, got, 0)));
}
