#include "suites/single_value.h"

void single_value_show(Trial *trial, Explanation explanation)
{
    Outcome *outcome = &trial->outcome;
    bool is_first_forbidden =
        explanation.ruling.verdict == VERDICT_FORBIDDEN && !outcome->forbidden;
    if (outcome->value && !is_first_forbidden) {
        explanation_clear(&explanation);
        return;
    }
    Example example = {
        .what = explanation.call,
        .got = explanation.got,
        .exact = explanation.exact,
        .allowed = explanation.allowed,
        .bound = explanation.bound,
        .clause = g_strdup(explanation.clause),
        .ulp = explanation.ruling.error,
    };
    g_clear_pointer(&outcome->value, example_free);
    outcome->value = g_memdup2(&example, sizeof example);
}

void single_value_count(Trial *trial, Explanation explanation)
{
    Ruling ruling = explanation.ruling;
    single_value_show(trial, explanation);
    Outcome *outcome = &trial->outcome;
    outcome->undefined += ruling.verdict == VERDICT_UNDEFINED;
    outcome->checked += ruling.verdict != VERDICT_UNDEFINED;
    outcome->forbidden += ruling.verdict == VERDICT_FORBIDDEN;
    outcome->deviates += ruling.deviates;
}

static IntegerPromise own_promise(const Trial *trial, const IntegerOperator *op, Dtype type)
{
    return integer_promise(contract_find(trial->device->info->contract), op, type,
                           trial->only_operands);
}

bool single_integer_may_run(Trial *trial, const IntegerOperator *op, Dtype type)
{
    IntegerPromise promise = own_promise(trial, op, type);
    if (!promise.is_defined)
        trial_skip(trial, "the result is undefined, so it is not run (%s)", promise.clause);
    return promise.is_defined;
}

uint64_t single_integer_expected(const Trial *trial, const IntegerOperator *op, Dtype type)
{
    return own_promise(trial, op, type).result;
}

void single_integer_judge(Trial *trial, const IntegerOperator *op, Dtype type, Tensor *results)
{
    const void *got = tensor_fetch(results);
    if (got)
        single_value_count(trial, explain_integer(trial->contract, op, type, trial->only_operands,
                                                  dtype_load(type, got, 0)));
}
