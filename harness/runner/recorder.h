/* Takes results as they come, writes them to the journal, and shows them on the terminal. */
#pragma once

#include "harness/runner/expectations/expectations.h"
#include "reports/journal/background.h"
#include "reports/journal/writer.h"

typedef struct {
    JournalWriter *writer; /* NULL for `eval` */
    GPtrArray *results;    /* without a writer, each CaseRecord is kept here and is not shown */
    const Settings *settings;
    const Expectations *expectations; /* or NULL */
    const Journal *earlier;           /* what a resumed run had done, or NULL */
    const GPtrArray *devices;         /* of FoundDevice */
    GHashTable *held; /* for each case that compares devices, the results that have come so far */
    GError *error;    /* the first failure of the host, which stops the run */
    unsigned planned, done, unexpected;
    double work_planned, work_done; /* counted in batches, since building takes most of the time */
    Backgrounds *backgrounds;
    GHashTable *run_error_names;
    GHashTable *judged_devices; /* ids */
    gint64 started, last_shown;
    bool is_terminal;
} Recorder;

Recorder recorder_new(JournalWriter *writer, const Settings *settings);
/* Also takes the progress line off the terminal. */
void recorder_clear(Recorder *recorder);

/* Goes on from an earlier run, which must outlive the recorder. */
void recorder_resume(Recorder *recorder, const Journal *earlier);
/* Whether the earlier run leaves nothing to do for the case. */
bool recorder_has(const Recorder *recorder, const FoundDevice *device, const Case *test);
/* What the earlier run finished of a sweep that it did not complete, or NULL. */
const CaseRecord *recorder_swept(const Recorder *recorder, const FoundDevice *device,
                                 const Case *test);

/* Adds to a result what was expected of it. */
void recorder_annotate(const Recorder *recorder, const FoundDevice *device, const Case *test,
                       CaseRecord *result);

void recorder_write(Recorder *recorder, RecordKind kind, const void *record);
/* Records a finished range of a sweep. */
void recorder_progress(Recorder *recorder, const FoundDevice *device, const Case *test,
                       CaseRecord *range);
/* Takes the result. */
void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test,
                   CaseRecord *result);
/* Writes what is still held back of the results. */
void recorder_flush(Recorder *recorder);
/* If an earlier run error has the same name, a number is added to this one's. */
void recorder_run_error(Recorder *recorder, RunError *error);
/* Notes in the journal why the run ends early. */
void recorder_stop(Recorder *recorder, const char *reason);
/* Takes an error of the host that keeps the run from going on. */
void recorder_abort(Recorder *recorder, GError *error);

/* True after an error, or after as many unexpected results as --max-fails allows. */
bool recorder_must_stop(const Recorder *recorder);

/* Saves the journal and shows the progress. Call it several times a second. */
void recorder_tick(Recorder *recorder);
