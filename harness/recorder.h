/* Where results go as they come: into the journal, and onto the terminal or pipe. */
#pragma once

#include "harness/settings_record.h"
#include "reports/journal.h"

typedef struct {
    Journal *journal;
    json_t *results; /* without a journal: each device's last case record, which is not shown */
    const Settings *settings;
    GError *error; /* the first write that failed; the run stops */
    unsigned planned, done, bad;
    double work_planned, work_done; /* in batches, since building is most of the time */
    GHashTable *fault_names;
    GHashTable *judged_devices; /* ids */
    gint64 started, last_shown;
    bool is_terminal;
} Recorder;

Recorder recorder_new(Journal *journal, const Settings *settings);
/* Takes the progress line off the terminal. */
void recorder_clear(Recorder *recorder);

/* Each of these takes the JSON that it is given. */
void recorder_write(Recorder *recorder, const char *kind, json_t *fields);
void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test, json_t *result);
/* A fault has a "name", "status" and "reason". A name that is taken gets a number. */
void recorder_fault(Recorder *recorder, json_t *fault);

void recorder_show_progress(Recorder *recorder);
