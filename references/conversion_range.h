/* Judges a conversion from a 32-bit type at consecutive operands, in vector code. The counts are
 * those that conversion_judge would give value by value, and the examples are the first. */
#pragma once

#include "references/conversion.h"
#include "references/tally.h"

/* results[i] is the result at the bit pattern first + i. */
void tally_conversions(Tally *tally, const ConversionPromise *own,
                       const ConversionPromise *portable, uint32_t first, const void *results,
                       size_t count);
