/* Where results go as they come: into the journal, and onto the terminal or pipe. */
#pragma once

#include "harness/runner/expectations/expectations.h"
#include "harness/runner/settings_record.h"
#include "reports/journal/journal.h"

typedef struct {
    Journal *journal;
    json_t *results; /* without a journal: each device's last case record, which is not shown */
    const Settings *settings;
    const Expectations *expectations; /* or NULL */
    const Run *earlier;               /* what a resumed run had done, or NULL */
    const GPtrArray *devices;         /* those being supervised */
    json_t *held;                     /* by case and device, results that wait for the others */
    GError *error;                    /* the first failure of the host; the run stops */
    unsigned planned, done, unexpected;
    double work_planned, work_done; /* in batches, since building is most of the time */
    GHashTable *fault_names;
    GHashTable *judged_devices; /* ids */
    gint64 started, last_shown;
    bool is_terminal;
} Recorder;

Recorder recorder_new(Journal *journal, const Settings *settings);
/* Takes the progress line off the terminal. */
void recorder_clear(Recorder *recorder);

/* Goes on from a run that must outlive the recorder. */
void recorder_resume(Recorder *recorder, const Run *earlier);
/* Whether the earlier run leaves nothing to do for the case. */
bool recorder_has(const Recorder *recorder, const FoundDevice *device, const Case *test);
/* What the earlier run did of an unfinished sweep, or NULL. */
const json_t *recorder_swept(const Recorder *recorder, const FoundDevice *device, const Case *test);

/* Adds to a result what was expected of it. */
void recorder_annotate(const Recorder *recorder, const FoundDevice *device, const Case *test,
                       json_t *result);
void recorder_progress(Recorder *recorder, const FoundDevice *device, const Case *test,
                       const json_t *range);

/* Each of these takes the JSON that it is given. */
void recorder_write(Recorder *recorder, const char *kind, json_t *fields);
void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test, json_t *result);
/* A fault has a "name", "status" and "reason". A name that is taken gets a number. */
void recorder_fault(Recorder *recorder, json_t *fault);

/* Takes an error of the host that keeps the run from going on, and notes it in the journal. */
void recorder_abort(Recorder *recorder, GError *error);

/* After an error, or --max-fails unexpected results. */
bool recorder_must_stop(const Recorder *recorder);

/* Called every moment: saves the journal, and shows the progress. */
void recorder_tick(Recorder *recorder);
