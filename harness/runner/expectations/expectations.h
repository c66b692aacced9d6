/* What a run is held to: its baseline, and its lists of skips and flakes. */
#pragma once

#include "harness/runner/discovery.h"
#include "harness/runner/expectations/baseline.h"
#include "harness/runner/expectations/pattern_list.h"

typedef struct {
    Baseline *baseline; /* or NULL */
    GPtrArray
        *accepted; /* of DeviceBaseline: one for each device that was found or is in the baseline */
    PatternList *skips, *flakes;
} Expectations;

/* Reads the files, and warns of entries that match no case. `header` is that of the run to come:
 * an earlier run with other inputs is refused. Errors are usage errors. */
bool expectations_read(Expectations *expectations, const Settings *settings, const Plan *plan,
                       const RunHeader *header, GError **error);
void expectations_clear(Expectations *expectations);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Expectations, expectations_clear)

/* A checksum of the entries, which comments and layout do not change. */
char *expectations_digest(const Expectations *expectations);

/* Works out what the baseline accepts of each device. The functions below need that. */
void expectations_apply(Expectations *expectations, const Discovery *discovery,
                        const RunHeader *header);

/* Prints how much the baseline knows of the device. */
void expectations_announce(const Expectations *expectations, const DeviceRecord *device);

/* Why the case is not to be run on the device, or NULL. */
char *expectations_skip(const Expectations *expectations, const DeviceRecord *device,
                        const char *name);

/* These add to a record what was expected of it. */
void expectations_annotate(const Expectations *expectations, const DeviceRecord *device,
                           const char *name, CaseRecord *record);
void expectations_annotate_run_error(const Expectations *expectations, RunError *run_error);

/* Returns a RunError for each device that the baseline has and this run lacks, and likewise for a
 * device's cases. */
GPtrArray *expectations_vanished(const Expectations *expectations, const Settings *settings,
                                 const Plan *plan, const Discovery *discovery);
