#pragma once

#include "harness/runner/patterns.h"
#include "reports/journal/run.h"

/* Adds to the set the ids of the devices that had a case judged. */
void add_judged_devices(GHashTable *judged, const Run *run);

/* A fault for each --require pattern that matches none of the ids in the set `judged`. */
json_t *unmet_requirements(const Patterns *required, GHashTable *judged);
