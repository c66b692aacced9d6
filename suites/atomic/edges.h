/* One floating-point addition to each cell, so that the contract can judge its rounding. */
#pragma once

#include "suites/atomic/update.h"

void edges_run(const Update *update, CaseRun *run);

/* Checks that a thread which had a floating-point cell to itself got back the cell's first value.
 */
void edges_check_returned(CaseRun *run, const Judge *judge, const AtomicRound *round, size_t thread,
                          uint64_t initial);
