#pragma once

#include "harness/runner/worker/records.h"
#include "suites/lib/case_run.h"

/* Runs a case whose kernels are built, or on a compile-only device does not. Returns its record. */
json_t *worker_run_case(const Case *test, CaseRun *run);
