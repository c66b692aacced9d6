/* Oracles that hold each result to what the contract allows for an operator. */
#pragma once

#include "suites/lib/check.h"

/* Result i is the scalar operator applied to element i of each operand. The run collects the errors
 * of all such checks, which must be of one operator and type, and run_finish adds them to the
 * result. */
Oracle *oracle_operator(CaseRun *run, OperationId op, const Array *const operands[]);

/* The same under a given judge. The errors go to `stats`, which the caller may read between checks,
 * and hands to case_result_add_stats. */
Oracle *oracle_judge(CaseRun *run, const Judge *judge, const Array *const operands[],
                     ErrorStats *stats);

/* Ends the last part of a case and completes its result. The harness calls this. */
void run_finish(CaseRun *run);

/* Counts a result that was never written. Where nothing is promised a compiler may drop the store,
 * so it then counts as undefined. Returns its mismatch, if one is kept. */
Mismatch *run_report_unwritten(CaseRun *run, const Judge *judge, const uint64_t *operands);

/* The operands of one result, from an array for each. The unused ones are zero. */
void operands_at(const Judge *judge, const void *const operands[], size_t index,
                 uint64_t bits[MAX_OPERANDS]);
