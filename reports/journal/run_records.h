/* The journal's records that describe a run and its devices. docs/output.md describes each key. */
#pragma once

#include "reports/journal/record.h"

#define JOURNAL_NAME "results.jsonl"
enum { JOURNAL_FORMAT = 1, JOURNAL_LONGEST_LINE = 1000 * 1000, MOST_SHARDS = 100000 };

/* What the "record" key of a line says. */
typedef enum {
    RECORD_RUN,        /* RunHeader */
    RECORD_RESUME,     /* RunHeader */
    RECORD_DEVICE,     /* DeviceRecord */
    RECORD_ABSENT,     /* AbsentRecord */
    RECORD_ACCEPTED,   /* AcceptedRecord */
    RECORD_PLAN,       /* PlanRecord */
    RECORD_CASE,       /* CaseRecord */
    RECORD_PROGRESS,   /* CaseRecord */
    RECORD_BACKGROUND, /* BackgroundRecord */
    RECORD_RUN_ERROR,  /* RunError */
    RECORD_LOG,        /* LogRecord */
    RECORD_STOP,       /* EndRecord */
    RECORD_END,        /* EndRecord */
    RECORD_KIND_COUNT
} RecordKind;

extern const char *const record_kind_names[RECORD_KIND_COUNT];

/* Paths and patterns need not be UTF-8, so the lists hold them as g_strescape writes them. */
typedef struct {
    Record record;
    GPtrArray *include, *exclude, *device, *require, *driver, *target, *without, *cases, *caselist;
    const char *contract, *range, *timeout;
    bool no_batch, compile_only;
    int64_t repeat;
} RunOptions;

/* Checksums of what is too long to keep in the header. */
typedef struct {
    Record record;
    const char *plan, *case_files, *expectations;
} RunDigests;

/* One of the runs that a merged journal was made from. */
typedef struct {
    Record record;
    const char *path, *shard, *host, *started;
} MergedRun;

typedef struct {
    Record record;
    int64_t format;
    const char *version;
    GPtrArray *command;
    const char *seed; /* a text, because a JSON number may not hold 64 bits */
    const char *depth, *shard, *started, *host;
    RunOptions *options;
    RunDigests *digests;
    int64_t selected;     /* cases, over all shards */
    const char *baseline; /* its path, escaped as the options are; empty if the run had none */
    GPtrArray *merged;    /* of MergedRun */
    bool mixed;           /* the merged runs had different inputs */
} RunHeader;

typedef struct {
    Record record;
    const char *id, *backend, *label, *file;
    const char *name, *driver, *driver_version, *api_version;
    int64_t index;
    const char *contract;
    GPtrArray *types, *features;
    GPtrArray *enabled; /* Vulkan's own names for the features and extensions in use */
    json_t *lacks;      /* maps each missing type or feature to the reason */
    json_t *floats;     /* maps each floating-point type to its traits */
    json_t *limits;
    const char *libraries; /* a checksum of the driver's files */
    bool compile_only;
    const char *target, *log;
    RunHeader *run; /* in a merged journal, the header that the device ran under; or NULL */
} DeviceRecord;

/* A backend or a driver that gave no device. */
typedef struct {
    Record record;
    const char *backend, *file, *reason, *log;
    bool broken; /* it is installed, but cannot be loaded */
} AbsentRecord;

/* A part of the baseline that the run is held to on one device, as the lines of a baseline file. */
typedef struct {
    Record record;
    const char *id, *label;
    GPtrArray *lines;
} AcceptedRecord;

/* Some of the cases that a device is to run. */
typedef struct {
    Record record;
    const char *device;
    GPtrArray *cases;
} PlanRecord;

/* See background.h. */
typedef struct {
    Record record;
    const char *device;
    const char *zlib; /* in base 64 */
} BackgroundRecord;

/* What a driver printed outside any case. */
typedef struct {
    Record record;
    const char *device, *during, *log;
} LogRecord;

/* A run that stops early gives the reason, and one that finishes gives its duration. */
typedef struct {
    Record record;
    const char *reason;
    double seconds;
} EndRecord;

extern const RecordType merged_run_type, run_header_type, device_record_type, absent_record_type,
    accepted_record_type, plan_record_type, background_record_type, log_record_type,
    end_record_type;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunHeader, record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceRecord, record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AcceptedRecord, record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlanRecord, record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRecord, record_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EndRecord, record_free)

bool header_is_shard(const RunHeader *header);

/* Stands in for a device of which only the id and the --driver label are known. */
DeviceRecord *device_record_named(const char *id, const char *label);
/* The device's id, without its --driver label. */
char *device_without_label(const DeviceRecord *device);

/* An id is used as the name of a folder, so one that comes from a file must be checked. */
bool is_device_id(const char *id);
bool is_case_name(const char *name);
