/* Runs a conversion on some operands, and judges each result. */
#pragma once

#include "references/conversion.h"
#include "suites/trial.h"

/* The trial's kernel takes the results, their count and the operands. */
void convert_check(Trial *trial, const Conversion *conversion, const uint64_t *operands,
                   size_t count);

/* Every operand of a 32-bit type in trial->range. Those without a result are not run. */
void convert_sweep(Trial *trial, const Conversion *conversion);
