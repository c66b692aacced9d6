/* The --require option. */
#pragma once

#include "harness/runner/patterns.h"
#include "reports/journal/journal.h"

/* Adds to the set the ids of the devices that had a case judged. */
void add_judged_devices(GHashTable *judged, const Journal *journal);

/* A RunError for each --require pattern that matches none of the ids in the set `judged`. */
GPtrArray *unmet_requirements(const Patterns *required, GHashTable *judged);
