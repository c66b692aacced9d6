/* The `.spirv` variants, in which a case's kernels reach the driver as a SPIR-V module where its
 * API also takes source. */
#pragma once

#include "suites/lib/suite.h"

/* Appends the variants of the cases in `cases`. `quick` holds the cases of the quick depth, and may
 * be the same array. */
void add_il_variants(GPtrArray *cases, const GPtrArray *quick, Depth depth);
