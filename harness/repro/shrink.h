/* From a run that shows a fault to the least work that still shows the same one. */
#pragma once

#include "harness/repro/bench.h"

/* Tries smaller work for up to `seconds`, and adds a sentence to `account` for each gain. */
Sighting *shrink_fault(Bench *bench, Sighting *first, double seconds, GPtrArray *account);
