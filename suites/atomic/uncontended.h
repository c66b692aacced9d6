/* Updates in which every thread has a cell to itself, so the contract can judge each result. */
#pragma once

#include "references/contracts/atomic_rules.h"
#include "suites/lib/case_run.h"

/* One floating-point update of each cell, with edges and samples that test how a sum is rounded and
 * what becomes of special values. */
void uncontended_run_edges(const Update *update, CaseRun *run);

/* The one update that `eval` asks for. */
void uncontended_run_only(const Update *update, CaseRun *run);
