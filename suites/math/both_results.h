/* A function with two results, such as frexp, has a case for each. The usual kernel keeps only that
 * case's result. This check keeps both results of one call, and judges them together. */
#pragma once

#include "suites/lib/case_run.h"
#include "suites/math/cases.h"

/* Does nothing for a case that has no such check. The case's usual kernel has covered inputs like
 * these, so they are added to `stats` only if one of them fails. */
void both_results_check(CaseRun *run, const MathCase *test, ErrorStats *stats);
