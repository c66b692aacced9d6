/* Many threads on few cells. */
#pragma once

#include "suites/atomic/update.h"

/* With `with_nan`, some cells of a floating-point sum start as NaN or are given one. */
void contention_run(const Update *update, bool with_nan, CaseRun *run);
