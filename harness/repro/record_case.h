/* The worker's side of `gpuconform repro`. */
#pragma once

#include "harness/runner/worker/handlers.h"

/* Builds and runs one case, and writes a call log of it. The request has these keys:
 *   call_log       the path of the log
 *   name           the name of the case
 *   batch          how many of its neighbours [before, after] to build too; absent for none
 *   only_builds    true if the case is not to be run
 *   symptom        the kind of value to look for, if any
 *   unwritten      whether that value must be one that was never written, or must not; optional
 *   what, got      the mismatch that is preferred to others
 *   part, axes     the one part of the case that counts, and a [first, count] for each of its axes
 *   operands       as CaseRun.only_operands
 *   from, to       the range of a sweep
 *   watched        a value on which devices disagree, which the case alone cannot know is wrong */
RequestHandler worker_record;
