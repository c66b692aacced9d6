/* Checks whether two journals belong together. */
#pragma once

#include "reports/journal/run_records.h"

/* How alike two runs must be. Each level includes those before it. */
typedef enum {
    SAME_INPUTS, /* a case that is in both had the same inputs and the same contract */
    SAME_PLAN,   /* they are shards of one run */
    SAME_RUN,    /* one can go on where the other stopped */
} MatchLevel;

/* These say what differs, or return NULL if nothing does. */
char *settings_difference(const RunHeader *before, const RunHeader *now, MatchLevel level);
char *driver_difference(const DeviceRecord *before, const DeviceRecord *now);
/* Notices a driver that was rebuilt or replaced under the same version. */
char *libraries_difference(const DeviceRecord *before, const DeviceRecord *now);

/* The settings that decide a run's inputs and are not the default, as in "depth=full seed=2". */
char *settings_inputs(const RunHeader *header);

/* A short checksum, for what is too long to keep in the header. */
char *settings_digest(const char *text);
