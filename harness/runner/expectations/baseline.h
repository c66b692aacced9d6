/* The results that a person has accepted. They come from baseline files (baseline_file.h) or from
 * an earlier run (baseline_run.h). */
#pragma once

#include "harness/runner/options.h"
#include "reports/journal/journal.h"

/* One "#! measured" line of a baseline file. */
typedef struct {
    FailureFigures *figures;
    unsigned line;
} FailureMeasurement;

/* What one case is expected to give. */
typedef struct {
    Status status;
    FailureFigures *figures; /* how bad a known failure was, or NULL */
    bool must_exist;         /* a run had the case, so it is a run error if the case is gone */
    bool may_pass;           /* if this known failure passes, the exit status is still 0 */

    /* Only an entry from a file has these. */
    unsigned line; /* from 1 */
    /* Maps each input_mix on which the failure was measured to its FailureMeasurement; or NULL. */
    GHashTable *measurements;
} BaselineEntry;

/* The inputs on which a failure was measured, without the seed. Another seed draws from the same
 * mix of inputs, while another depth has another mix. `figures` may be NULL. */
char *input_mix(const FailureFigures *figures);

/* The entry's measurement on the same mix of inputs as `figures`, or NULL. */
const FailureMeasurement *entry_measurement(const BaselineEntry *entry,
                                            const FailureFigures *figures);
void entry_add_measurement(BaselineEntry *entry, const FailureFigures *figures, unsigned line);
/* Appends the line number of each measurement to an array of unsigned. */
void entry_list_measurement_lines(const BaselineEntry *entry, GArray *lines);

/* A table of BaselineEntry by name. entries_put copies the entry, and replaces any of that name. */
GHashTable *entries_new(void);
BaselineEntry *entries_put(GHashTable *entries, const char *name, BaselineEntry entry);
void entries_put_all(GHashTable *entries, GHashTable *others);
GList *entries_sorted_names(GHashTable *entries);

/* The entries that hold for one device or for all, and for some versions of its driver or for all.
 */
typedef struct {
    char *path;
    char *device;     /* NULL for every device */
    Patterns *driver; /* NULL for every version */
    unsigned line;    /* of the directive that starts the section, or 0 */
    GHashTable *entries;
    bool may_pass;

    char *unlabelled;      /* `device` without its --driver label */
    bool names_its_device; /* a run or a "#! device" line names it, so the device must be found */
    bool may_be_absent;
    bool approximate;       /* the figures vary from host to host */
    GHashTable *ran;        /* an entry for each case that was not skipped */
    GHashTable *run_errors; /* an entry for each known run error, by run_error_key */
    GArray *written_lines;  /* the numbers of the lines that `gpuconform baseline` writes anew */
} BaselineSection;

typedef struct {
    GPtrArray *sections;
    RunHeader *header; /* of the run that it came from, or NULL */
    bool complete;
} Baseline;

Baseline *baseline_new(void);
BaselineSection *baseline_add_section(Baseline *baseline, const char *path, const char *device);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* The sections that hold for the device, in the order of the files. */
GPtrArray *baseline_sections(const Baseline *baseline, const DeviceRecord *device);
bool section_names_device(const BaselineSection *section, const DeviceRecord *device);

/* All that a baseline says of one device. */
typedef struct {
    DeviceRecord *device;
    GHashTable *entries, *run_errors;
} DeviceBaseline;

/* `header` is that of the run to be judged. Figures that were measured on other inputs than that
 * run's are marked as approximate. */
DeviceBaseline *baseline_for_device(const Baseline *baseline, const DeviceRecord *device,
                                    const RunHeader *header);
/* Fails if the device only compiles, and the baseline at `path` lists cases that ran on it. */
bool device_baseline_check(const DeviceBaseline *accepted, const char *path, GError **error);
void device_baseline_free(DeviceBaseline *accepted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceBaseline, device_baseline_free)

/* Notes in the figures that they were measured on the inputs of this run, and returns them. */
FailureFigures *figures_measured_in(FailureFigures *figures, const RunHeader *header);

/* A baseline can accept only those run errors that leave every case judged: "build BATCH" and
 * "close". Returns that key, or NULL for any other run error. */
char *run_error_key(const RunError *error);
