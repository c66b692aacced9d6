/* One run split over machines. */
#pragma once

#include "harness/runner/plan.h"

/* Sets the shard from `text`, which may be NULL. "auto" takes it from Slurm's or GitLab's
 * variables, and means the whole run where there are none. */
bool shard_read(Settings *settings, const char *text, GError **error);

/* Leaves in the plan only the shard's share. The split depends on nothing but the plan. */
void shard_cut(Plan *plan, const Settings *settings);
