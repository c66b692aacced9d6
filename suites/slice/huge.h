/* Problems in u8 whose tensors exist on the device alone. They take up to 8 GiB there, and little
 * on the host, which reads them back in pieces. */
#pragma once

#include "suites/slice/move.h"

/* Runs a problem, and compares every result exactly. `where` describes it. */
void huge_check(CaseRun *run, const Movement *movement, const SliceLayout *layout,
                const char *where);
