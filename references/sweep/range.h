/* Judges the results of a unary f32 function at consecutive inputs, using the fact that
 * neighbouring inputs have neighbouring results. The counts are those that the judge would give
 * value by value.
 *
 * Inputs are taken a block at a time. Where the results are all equal and the function is
 * monotonic, the verdicts at the two ends decide the block. Otherwise vector code compares each
 * result with an approximation. A result that the error margin leaves open goes to the judge, and
 * so does each one that is reported.
 *
 * The worst examples are chosen from estimates. One that is shown can be a few percent nearer than
 * the very furthest, or half as far where the exact result is at a power of two. */
#pragma once

#include "references/judge/error_stats.h"

/* results[i] is the result at the bit pattern first + i. Runs on the calling thread, which must be
 * in the default floating-point environment. */
void stats_judge_range(ErrorStats *stats, const Judge *judge, uint32_t first,
                       const uint32_t *results, size_t count);
