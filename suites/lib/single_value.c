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
