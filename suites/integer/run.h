/* Chooses the values that a kernel's expressions load, and checks their results bit for bit. */
#pragma once

#include "suites/integer/expr_kernel.h"
#include "suites/lib/case_run.h"

void expr_kernel_run(const ExprKernel *spec, CaseRun *run);

/* Runs the one input that `eval` gives. The case's kernel must load all the operands of `op`. */
void operation_run_only(const Operation *op, Dtype type, CaseRun *run);
