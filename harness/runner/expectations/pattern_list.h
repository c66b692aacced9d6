/* The files of --skips and --flakes, which hold one pattern of case names a line. */
#pragma once

#include "harness/runner/plan.h"
#include "reports/journal/run_records.h"

typedef struct PatternList PatternList;

/* Each path is a file for every device, or a folder of files that are named by a device's id and
 * `ending`. `paths` may be NULL. The list must not outlive the plan. Errors are usage errors. */
PatternList *pattern_list_read(GStrv paths, const char *ending, const Plan *plan, GError **error);
void pattern_list_free(PatternList *list);

/* The first pattern that matches on this device, or NULL. `name` is that of a case that the plan
 * runs, or of a run error. */
const char *pattern_list_find(const PatternList *list, const DeviceRecord *device,
                              const char *name);

/* Adds a warning for each pattern that matches no case at any depth, until there are `most`. */
void pattern_list_find_unmatched(const PatternList *list, GPtrArray *warnings, unsigned most);

/* Appends a line for each pattern, for a checksum. */
void pattern_list_describe(const PatternList *list, const char *kind, GString *text);
