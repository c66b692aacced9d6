/* Problems whose tensors the host can hold. */
#pragma once

#include "suites/slice/move.h"

/* Runs a problem, and compares every result exactly. `where` describes it. */
void slice_check(CaseRun *run, const Movement *movement, const SliceLayout *layout,
                 const char *where);
