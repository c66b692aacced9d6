/* Whether a run can go on from the journal in its folder. Errors are usage errors. */
#pragma once

#include "harness/runner/discovery.h"
#include "reports/journal/run.h"
#include "reports/journal/settings.h"

/* Whether no run in the folder got as far as its first record. */
bool resume_finds_nothing(const char *folder);
/* Leaves `earlier` NULL if nothing was written there yet. */
bool resume_read(const char *folder, Run **earlier, GError **error);

bool resume_check_settings(const Run *earlier, const json_t *header, Likeness likeness,
                           GError **error);
bool resume_check_devices(const Run *earlier, const Discovery *discovery, GError **error);
