/* Finds the least work that still shows the same bug. It tries fewer cases in the batch, fewer
 * elements or a smaller shape, and a narrower vector. The suite itself makes and judges the smaller
 * work, so the allowed values are always those of the inputs that are left. */
#pragma once

#include "harness/repro/session.h"

/* Tries smaller work for up to `seconds`, and adds a sentence to `shrink_notes` for each gain. */
FailingRun *shrink_failure(ReproSession *session, FailingRun *first, double seconds,
                           GPtrArray *shrink_notes);
