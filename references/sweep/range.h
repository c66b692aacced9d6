/* Judges the results of a unary f32 operator at consecutive inputs, using the fact that
 * neighbouring inputs have neighbouring results. The counts are those that the judge would give
 * value by value; of the examples, each kind's worst is kept. */
#pragma once

#include "references/judge/error_stats.h"

/* results[i] is the result at the bit pattern first + i. Runs on the calling thread, which must be
 * in the default floating-point environment. */
void stats_judge_range(ErrorStats *stats, const Judge *judge, uint32_t first,
                       const uint32_t *results, size_t count);
