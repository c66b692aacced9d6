/* The worker's side of `gpuconform repro`. */
#pragma once

#include "harness/runner/worker/handlers.h"

/* Builds and runs one case onto a call log. The request has:
 *   call log           its path
 *   name           the case's
 *   batch          how many of its neighbours [before, after] to build too; absent for none
 *   symptom        the kind of value to look for, if any
 *   unwritten      whether that value must be one that was never written, or must not; optional
 *   what, got      the example that is preferred
 *   part, axes     the one part that counts, and a [first, count] for each of its axes
 *   operands       as CaseRun.only_operands
 *   from, to       the range of a sweep
 *   watched        a value that only the journal knows to be wrong */
RequestHandler worker_record;
