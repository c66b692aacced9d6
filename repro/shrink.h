/* From a case's record to the least work that still shows its fault on the device. */
#pragma once

#include "repro/bench.h"

/* Runs the case, or builds the batch, as the run did. NULL if the fault stays away. */
Sighting *sight_fault(Bench *bench, const json_t *record);

/* Tries smaller work for up to `seconds`, and adds a sentence to `account` for each gain. */
Sighting *shrink_fault(Bench *bench, Sighting *first, double seconds, GPtrArray *account);
