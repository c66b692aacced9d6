/* Holds each result of a conversion to what the contract allows. */
#pragma once

#include "suites/lib/check.h"

/* Result i is element i of `operands`, converted. Every operand must have an exact result. Make the
 * output with run_output_unlike from the oracle's expected values. */
Oracle *oracle_conversion(CaseRun *run, const Conversion *conversion, const Array *operands);

/* Sweeps every 32-bit operand in run->range. Those that have no result are not run, and count as
 * undefined. */
void sweep_conversion(CaseRun *run, const Conversion *conversion);
