/* Whether a run can go on from the journal in its folder. Errors are usage errors. */
#pragma once

#include "harness/runner/discovery.h"
#include "reports/journal/journal.h"
#include "reports/journal/settings.h"

/* True if the folder has no journal, or one without even a whole first record. */
bool resume_finds_nothing(const char *folder);
/* Leaves `earlier` NULL if nothing was written there yet. */
bool resume_read(const char *folder, Journal **earlier, GError **error);

bool resume_check_settings(const Journal *earlier, const RunHeader *header, MatchLevel level,
                           GError **error);
bool resume_check_devices(const Journal *earlier, const Discovery *discovery, GError **error);
