/* What the suites share when `eval` runs a case on one input, the run's only_operands. */
#pragma once

#include "references/contracts/integer_rules.h"
#include "suites/lib/case_run.h"

/* Takes the explanation, and keeps it as the value to show. Of several results for the one input,
 * the first forbidden one is kept, or else the first. The caller counts the result. */
void single_value_show(CaseRun *run, Explanation explanation);

/* The same, and also counts the result. */
void single_value_count(CaseRun *run, Explanation explanation);

/* Ends the case as a skip if the device's own API leaves the result undefined, whichever contract
 * judges it. Such an input, as a zero divisor, can crash a driver that has no bug. */
bool single_integer_may_run(CaseRun *run, const Operation *op, Dtype type);

/* The result that the device's own API gives for an input that may run. */
uint64_t single_integer_expected(const CaseRun *run, const Operation *op, Dtype type);

/* Judges, counts and shows the one element of an output that was made from that result. */
void single_integer_judge(CaseRun *run, const Operation *op, Dtype type, Buffer *results);
