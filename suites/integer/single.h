/* One operator on the one input that `eval` gives. */
#pragma once

#include "base/operations.h"
#include "suites/lib/case_run.h"

/* The trial's kernel is that of the operator's `loads` case. */
void single_operation_run(const Operation *op, Dtype type, CaseRun *run);
