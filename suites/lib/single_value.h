/* What the suites share when `eval` runs a case on one input, the run's only_operands. */
#pragma once

#include "references/judge/explain.h"
#include "suites/lib/case_run.h"

/* Takes the explanation, and keeps it as the value to show. Of several results for the one input,
 * the first forbidden one is kept, or else the first. The caller counts the result. */
void single_value_show(CaseRun *run, Explanation explanation);

/* The same, and also counts the result. */
void single_value_count(CaseRun *run, Explanation explanation);
