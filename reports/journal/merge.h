/* One run from many: the shards of a run, other machines, other nights. */
#pragma once

#include "reports/journal/run.h"

/* The `runs` must outlive what is returned. A shard, case or range
 * that is missing or doubled becomes a fault. A device that two runs share, unless they cover
 * different cases with one driver, gets the label runN in the later. */
Run *runs_merge(const GPtrArray *runs);

/* Every shard reports what it found at its start, so a fault that is there already is dropped. */
void merge_fault(Run *merged, json_t *fault);

/* Writes the run as a journal, which replaces the file atomically. */
bool run_save(const Run *run, const char *path, GError **error);
