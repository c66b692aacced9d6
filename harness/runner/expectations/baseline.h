/* The results that a person has accepted. They come from baseline files (baseline_file.h) or from
 * an earlier run (baseline_run.h). */
#pragma once

#include "harness/runner/options.h"
#include "reports/journal/run.h"

/* What one case is expected to give. */
typedef struct {
    Status status;
    json_t *figures; /* how bad a known failure was, or NULL */
    bool must_exist; /* a run had the case, so it is missed if it is gone */
    bool may_pass;   /* a known failure that passes leaves the run green */

    /* Only a file's entry has these. It may have been measured at several depths, so both objects
     * have a key for each input_mix. */
    unsigned line; /* from 1 */
    json_t *measurements, *measurement_lines;
} Entry;

/* Of a failure's figures: the inputs on which they were measured, without the seed. Another seed
 * draws from the same mix of inputs, while another depth has another mix. */
char *input_mix(const json_t *figures);

/* A table of Entry by case name. entries_put copies the entry, and replaces any of that name. */
GHashTable *entries_new(void);
Entry *entries_put(GHashTable *entries, const char *name, Entry entry);
GList *entries_sorted_names(GHashTable *entries);

/* The entries for one device, or all, and for some versions of its driver, or all. */
typedef struct {
    char *path;
    char *device;     /* NULL for every device */
    Patterns *driver; /* NULL for every version */
    unsigned line;    /* of the directive that starts it, or 0 */
    GHashTable *entries;
    bool may_pass;

    char *unlabelled;      /* `device` without its --driver label */
    bool names_its_device; /* a run or a "#! device" line does, so that device must be found */
    bool may_be_absent;
    bool approximate;      /* the figures vary from host to host */
    GHashTable *ran;       /* Entry for each case that was not skipped */
    json_t *faults;        /* the status of each known run error, by fault_key */
    GArray *written_lines; /* the numbers of the lines that hold those two */
} Section;

typedef struct {
    GPtrArray *sections;
    json_t *header; /* of the run that it came from, or NULL */
    bool complete;
} Baseline;

Baseline *baseline_new(void);
Section *baseline_add_section(Baseline *baseline, const char *path, const char *device);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* `device` is a device's record. These are the sections that hold for it, in the files' order. */
GPtrArray *baseline_sections(const Baseline *baseline, const json_t *device);
bool section_names_device(const Section *section, const json_t *device);

/* All that a baseline says of one device. */
typedef struct {
    json_t *device;
    GHashTable *entries;
    json_t *faults;
} Accepted;

/* `header` is that of the run to be judged. Figures that were measured on other inputs than its own
 * are marked as approximate. */
Accepted *baseline_for_device(const Baseline *baseline, const json_t *device, const json_t *header);
void accepted_free(Accepted *accepted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Accepted, accepted_free)

/* The figures of a failure, with the inputs on which the run of `header` measured them. */
json_t *baseline_figures(const json_t *record, const json_t *header);

/* A baseline can know only those run errors that leave every case judged: "build BATCH" and
 * "close". Returns that key, or NULL for any other. */
char *fault_key(const json_t *fault);
