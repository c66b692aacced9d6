/* What each case is expected to give: from deqp-runner's files, or from an earlier run. */
#pragma once

#include "harness/options.h"
#include "reports/run.h"

typedef struct {
    Status status;
    bool flaky;
    unsigned line;   /* from 1; 0 for a run's */
    json_t *figures; /* of a run's failure, or NULL */
} Entry;

/* The entries for one device, or all, and for some versions of its driver, or all. */
typedef struct {
    char *path;
    char *device;     /* NULL for every device */
    char *unlabelled; /* a run's device without its --driver label, or NULL */
    Patterns *driver; /* NULL for every version */
    unsigned line;    /* of the directive that starts it, or 0 */
    bool may_pass;
    GHashTable *entries; /* by case name */
} Section;

typedef struct {
    GPtrArray *sections;
    json_t *header; /* of the run that it came from, or NULL */
    json_t *faults; /* the status of each fault of that run that can be known, by name */
    bool complete;
} Baseline;

/* `path` is a file, a folder of files by device id, or a run. Errors are usage errors. */
Baseline *baseline_read(const char *path, GError **error);
/* Of one file's lines, for every device. */
Baseline *baseline_parse(const char *path, GStrv lines, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* The sections that hold for a device, given by its record, in the order of the files. */
GPtrArray *baseline_sections(const Baseline *baseline, const json_t *device);
bool section_names_device(const Section *section, const json_t *device);

/* The file in a folder of baselines that is for this id, or NULL. */
char *baseline_file_of(const char *folder, const char *id);
