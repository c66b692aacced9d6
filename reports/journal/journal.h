/* A journal as the reports see it. A million results must fit in memory, so of each one only a
 * summary is kept, with the place of its record in the file. */
#pragma once

#include "reports/journal/baseline_verdict.h"
#include "reports/journal/run_records.h"

typedef struct JournalFile JournalFile;

typedef struct {
    const char *device, *name;
} CaseKey;

/* The result of one case on one device. The journal owns the strings. */
typedef struct {
    const char *device, *name; /* laid out as in a CaseKey */
    const char *reason;
    Status status;
    BaselineVerdict verdict;
    SkipKind skip_kind;   /* SKIP_KIND_COUNT unless the status is a skip */
    SkipCause skip_cause; /* SKIP_OTHER unless the status is a skip */
    unsigned loose_bits;  /* see weak_pass.h */
    const char *skip_subject;
    guint64 checked, forbidden, undefined, deviates;
    double seconds;
    double max_ulp;  /* NaN where there is no such figure */
    bool unexpected; /* it makes the exit status 1 */
    bool emulated;
    bool bad_case;    /* its case file has a mistake, so it says nothing about the device */
    bool partial;     /* it covers only one shard's part of a sweep */
    bool has_details; /* the record has values, errors to plot, a log or other attempts */
    bool has_log;

    unsigned length;
    off_t offset;
    JournalFile *file;
    CaseRecord *joined; /* takes the place of the line if a merge put the result together */
} CaseSummary;

typedef struct {
    RunHeader *header;
    GPtrArray *devices;    /* of DeviceRecord */
    GPtrArray *absent;     /* of AbsentRecord */
    GPtrArray *run_errors; /* of RunError */
    GPtrArray *accepted;   /* of AcceptedRecord */
    GArray *results;       /* of CaseSummary, sorted by device and name */
    GArray *missing;       /* of CaseKey: planned cases that have no result, sorted likewise */
    GArray *backgrounds;   /* of CaseSummary, with only a device and a place in a file */
    GHashTable *progress;  /* for "DEVICE CASE", the joined ranges of an unfinished sweep */
    bool complete;
    const char *stopped; /* why the run gave up, or NULL */
    off_t length;        /* of the file, without a last line that was cut short */

    JournalFile *file; /* NULL for a merged journal */
    GStringChunk *strings;
    GHashTable *old_skips; /* what was derived from each reason of an old journal */
} Journal;

/* `path` is a journal or its folder. A last line that was cut short is ignored. Any other bad line
 * gives a G_OPTION_ERROR that names it. */
Journal *journal_read(const char *path, GError **error);
Journal *journal_new(void);
/* Sorts a journal that was put together, and removes from `missing` every case that has a result.
 */
void journal_sort(Journal *journal);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

static inline const CaseSummary *journal_result(const Journal *journal, unsigned index)
{
    return &g_array_index(journal->results, CaseSummary, index);
}

static inline const DeviceRecord *journal_device_at(const Journal *journal, unsigned index)
{
    return journal->devices->pdata[index];
}

/* Reads the result's whole record, which the caller owns. */
CaseRecord *summary_record(const CaseSummary *result);
/* The same as a line of the journal, without its newline. */
char *summary_line(const CaseSummary *result);

/* Reads one of a journal's `backgrounds`, which the caller owns. */
BackgroundRecord *summary_background(const CaseSummary *place);

/* Returns a summary that has no place in a file. */
CaseSummary journal_summarize(Journal *journal, const CaseRecord *record);
/* Orders CaseSummary and CaseKey values. */
int case_key_compare(const void *a, const void *b);

/* These return NULL if there is none. */
const CaseSummary *journal_find(const Journal *journal, const char *device, const char *name);
const DeviceRecord *journal_device(const Journal *journal, const char *id);
const CaseRecord *journal_progress(const Journal *journal, const char *device, const char *name);
const CaseSummary *journal_results_of(const Journal *journal, const char *device, unsigned *count);

static inline bool journal_has_results(const Journal *journal)
{
    return journal->results->len || g_hash_table_size(journal->progress);
}

const char *journal_path(const Journal *journal);
/* The header that a device ran under. In a merged journal each device has its own. */
const RunHeader *journal_header_of(const Journal *journal, const DeviceRecord *device);
/* Says what an incomplete run lacks. */
char *journal_shortfall(const Journal *journal);

/* The results of one suite on one device. */
typedef struct {
    const char *device;
    char suite[64];
    const CaseSummary *results;
    unsigned count;
    unsigned statuses[STATUS_COUNT];
    unsigned deviating;
} SuiteSummary;

GArray *journal_suites(const Journal *journal);
