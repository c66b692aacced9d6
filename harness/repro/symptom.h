/* Whether two attempts at a case went wrong in the same way. A case can meet several of a driver's
 * bugs, and a reproducer must keep to the first mismatch in the case's record.
 *
 * A wrong value must be the same value for the same input. A crash must have the same signal, and
 * happen in the build or not as before. A failed call must have the same first error in its log. */
#pragma once

#include "harness/repro/session.h"

/* The wrong or deviating value that a case's record shows first, or NULL. */
const MismatchRecord *record_first_mismatch(const CaseRecord *record);

/* The words of a log's first error, up to any number or path, which may change between runs. */
char *log_first_error(const char *log);

/* Whether the mismatch is one wrong value that can be compared with another run's. A stray write is
 * not, and neither is a disagreement between devices. */
bool failing_run_has_value(const FailingRun *failing);

/* Whether a failing run has the very value, crash or failed call that a run's record has. */
bool symptom_matches_record(const FailingRun *failing, const CaseRecord *record);

/* Whether two failing runs have the same crash or failed call, or else the same wrong result where
 * the same one was due. The result's place may differ, since shrinking moves it. */
bool symptom_matches(const FailingRun *failing, const FailingRun *earlier);
