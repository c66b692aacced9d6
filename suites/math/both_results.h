/* A function with two results, such as frexp, has a case for each. The usual kernel keeps only that
 * case's result. This check keeps both results of one call, and judges them together. */
#pragma once

#include "suites/lib/case_run.h"
#include "suites/math/cases.h"

/* The kernel that the case lists last, or NULL if it has no such check. */
Kernel *both_results_kernel(const MathCase *test, const DeviceInfo *device);

/* The case's own kernel has covered such inputs, so they are added to the tally only if one fails.
 * Does nothing for a case that has no such check. */
void both_results_check(CaseRun *run, const MathCase *test, ErrorStats *stats);
