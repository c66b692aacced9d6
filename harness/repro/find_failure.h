/* From a case's record to a run of it that shows the same bug on the device. */
#pragma once

#include "harness/repro/session.h"

/* Runs the case, or builds the batch, as the run did. Returns NULL if the bug stays away; then
 * `other` is set to a different bug that showed instead, if there was one. */
FailingRun *find_failure(ReproSession *session, const json_t *record, FailingRun **other);
