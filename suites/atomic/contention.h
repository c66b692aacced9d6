/* Updates in which many threads contend for few cells. */
#pragma once

#include "references/contracts/atomic_rules.h"
#include "suites/lib/case_run.h"

/* With `with_nan`, some cells of a floating-point sum start as NaN or are given one. The kernel
 * must still finish, and the other cells must be right. */
void contention_run(const Update *update, bool with_nan, CaseRun *run);
