#pragma once

#include "harness/runner/worker/records.h"
#include "suites/lib/case_run.h"

/* Runs a case whose kernels are built, and returns its record. On a compile-only device nothing is
 * launched. */
CaseRecord *worker_run_case(const Case *test, CaseRun *run);
