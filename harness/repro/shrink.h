/* From a run that shows a bug to the least work that still shows the same one. */
#pragma once

#include "harness/repro/session.h"

/* Tries smaller work for up to `seconds`, and adds a sentence to `account` for each gain. */
FailingRun *shrink_failure(ReproSession *session, FailingRun *first, double seconds,
                           GPtrArray *shrink_notes);
