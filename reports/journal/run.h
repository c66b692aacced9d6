/* A journal as the reports see it. A million results must fit in memory, so each keeps only what
 * is counted and sorted, and the place of its record in the file. */
#pragma once

#include "reports/journal/baseline_verdict.h"

enum { MOST_SHARDS = 100000 };

typedef struct Source Source;

/* One case on one device. The run owns the strings, and equal ones are mostly one pointer. */
typedef struct {
    const char *device, *name;
    const char *reason;
    Status status;
    Standing standing;
    bool unexpected; /* it makes the exit status 1 */
    bool emulated;
    bool bad_case;    /* its case file has a mistake, so it says nothing of the device */
    bool partial;     /* a shard's part of a sweep */
    bool has_details; /* the record has values, errors to plot, a log or other attempts */
    bool has_log;
    guint64 checked, forbidden, undefined, deviates;
    unsigned loose_bits; /* see weak_pass.h */
    double seconds;
    double max_ulp; /* NaN where there is no such figure */

    Source *source;
    off_t offset;
    unsigned length;
    json_t *record; /* in place of the line, for a result that was put together */
} Result;

/* How the reason starts where --skips lists the case. */
#define LISTED_SKIP "skips file: "

static inline bool result_is_listed_skip(const Result *result)
{
    return result->status == STATUS_SKIP && g_str_has_prefix(result->reason, LISTED_SKIP);
}

typedef struct {
    const char *device, *name;
} Planned;

typedef struct {
    json_t *header;
    GPtrArray *devices;   /* their records */
    GPtrArray *absent;    /* records of backends and drivers with no device */
    GPtrArray *faults;    /* what went wrong outside any one case */
    GPtrArray *accepted;  /* records of the baseline that it was held to */
    GArray *results;      /* sorted by device and name */
    GArray *unrun;        /* Planned cases that have no result, sorted likewise */
    GHashTable *progress; /* for "DEVICE CASE", the joined ranges of an unfinished sweep */
    bool complete;
    const char *stopped; /* why it gave up, or NULL */
    off_t length;        /* of the journal, without a torn last line */

    GStringChunk *strings;
    GPtrArray *sources;
} Run;

/* `path` is a journal or its folder. A last line that was cut short is passed over; any other bad
 * line is a G_OPTION_ERROR that names it. */
Run *run_read(const char *path, GError **error);
Run *run_new(void);
/* Sorts a run that was put together, and leaves in `unrun` only what has no result. */
void run_settle(Run *run);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static inline const Result *run_result(const Run *run, unsigned index)
{
    return &g_array_index(run->results, Result, index);
}

/* Parses the result's whole record, which the caller owns. */
json_t *run_record(const Result *result);
/* The same as a line of the journal, without its newline. */
char *run_line(const Result *result);

/* What the record says, with no place in a file. */
Result run_summarize(Run *run, const json_t *record);
/* Orders Results, and Planned cases. */
int run_compare(const void *a, const void *b);

/* NULL if there is none. */
const Result *run_find(const Run *run, const char *device, const char *name);
const json_t *run_device(const Run *run, const char *id);
const json_t *run_progress(const Run *run, const char *device, const char *name);
const Result *run_results_of(const Run *run, const char *device, unsigned *count);

static inline bool run_has_results(const Run *run)
{
    return run->results->len || g_hash_table_size(run->progress);
}

/* Of the journal that it was read from. */
const char *run_path(const Run *run);
/* The `run` record that a device ran under, which in a merged run is its own. */
const json_t *run_header_of(const Run *run, const json_t *device);
bool run_is_shard(const Run *run);
/* What an incomplete run lacks. */
char *run_shortfall(const Run *run);

/* An id names a folder, so one from a journal must be what a run would have made. */
bool is_device_id(const char *id);
bool is_case_name(const char *name);
/* A device record's id, without its --driver label. */
char *device_without_label(const json_t *device);

/* The cases of one suite on one device. */
typedef struct {
    const char *device;
    char suite[64];
    const Result *results;
    unsigned count;
    unsigned statuses[STATUS_COUNT];
    unsigned standings[STANDING_COUNT];
    unsigned deviating;
    double seconds;
} Group;

GArray *run_groups(const Run *run);
