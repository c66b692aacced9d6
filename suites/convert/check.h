/* Runs a conversion on some operands, and judges each result. */
#pragma once

#include "references/judge/conversion.h"
#include "suites/lib/case_run.h"

/* The trial's kernel takes the results, their count and the operands. */
void convert_check(CaseRun *run, const Conversion *conversion, const uint64_t *operands,
                   size_t count);

/* Every operand of a 32-bit type in run->range. Those without a result are not run. */
void convert_sweep(CaseRun *run, const Conversion *conversion);
