/* From a case's record to a run of it that shows the same fault on the device. */
#pragma once

#include "harness/repro/bench.h"

/* Runs the case, or builds the batch, as the run did. Returns NULL if the fault stays away; then
 * `other` is set to a different fault that showed instead, if there was one. */
Sighting *sight_fault(Bench *bench, const json_t *record, Sighting **other);
