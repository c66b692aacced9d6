/* The host's reduction, and its comparison with the device's. */
#pragma once

#include "suites/reduce/inputs.h"

/* Reduces such rows on both and compares every result. `shape` is for messages. */
void reduction_check(CaseRun *run, const Reduction *reduction, Rows rows, Data data,
                     const char *shape);

/* The same for one row, which is the trial's only_operands. */
void reduction_check_only(CaseRun *run, const Reduction *reduction);
