/* Makes one journal from many: the shards of a run, or runs of other machines and other nights. */
#pragma once

#include "reports/journal/journal.h"

/* The `journals` must outlive the result. A shard, a case or a range that is missing or doubled
 * becomes a run error. If two runs have the same device, the later one gets the label runN, unless
 * they ran different cases with the same driver. */
Journal *journals_merge(const GPtrArray *journals);

/* Adds a copy of the run error, unless the journal has it already. That is common, because every
 * shard reports what it found at its start. */
void merge_run_error(Journal *merged, const RunError *error);
