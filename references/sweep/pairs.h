/* Judges a binary function on f16 or bf16 at consecutive pairs of operands. The counts are those
 * that the judge would give value by value; of the examples, each kind's worst is kept. */
#pragma once

#include "references/judge/error_stats.h"

/* results[i] is the result at first + i, whose high half is the first operand. Runs on the calling
 * thread, which must be in the default floating-point environment. */
void stats_judge_pairs(ErrorStats *stats, const Judge *judge, uint32_t first, const void *results,
                       size_t count);
