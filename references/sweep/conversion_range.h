/* Judges a conversion from a 32-bit type at consecutive operands, in vector code. The counts are
 * those that conversion_judge would give value by value, and the examples are the first. */
#pragma once

#include "references/judge/conversion.h"
#include "references/judge/error_stats.h"

/* results[i] is the result at the bit pattern first + i. */
void stats_judge_conversions(ErrorStats *stats, const ConversionRule *own,
                             const ConversionRule *portable, uint32_t first, const void *results,
                             size_t count);
