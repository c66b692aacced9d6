/* Makes a case go wrong again in the way that its record says. It is tried alone, and then in its
 * batch. A sweep is first tried only around its worst input. */
#pragma once

#include "harness/repro/session.h"

/* Runs the case as the run did. If `built` is not NULL, it builds that batch instead. Returns NULL
 * if the bug does not show, and then sets `other` to any attempt that showed a different one. */
FailingRun *find_failure(ReproSession *session, const CaseRecord *record, const FailedBatch *built,
                         FailingRun **other);
