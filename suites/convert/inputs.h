/* The operands of a conversion: all of a narrow type, else edges and ties and then samples. */
#pragma once

#include "base/random.h"
#include "references/judge/conversion.h"
#include "suites/lib/suite.h"

/* Bit patterns, as uint64_t. Each has an exact result. */
GArray *convert_inputs(const Conversion *conversion, Depth depth, Random *random);
