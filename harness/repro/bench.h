/* Runs one case again and again on its device, each time onto a tape. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/runner/settings_record.h"

typedef struct {
    const Settings *settings;
    FoundDevice *device;
    const char *folder; /* for tapes */
    Status status;      /* of the result that is to be shown again; a pass if it deviates */

    Child *child;
    Depth depth; /* at which the child has the device open */
    json_t *last_reply;
    bool is_flaky; /* one request has had different results */
    GError *error; /* the harness's own; ends all attempts */
} Bench;

/* A run that showed the fault. */
typedef struct {
    json_t *request; /* as worker_record takes it */
    json_t *reply;
    Trace *trace;
    bool at_open; /* the device did not even open */
} Sighting;

void bench_clear(Bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

/* Whether a signal or an error has ended the attempts. */
bool bench_is_stopped(const Bench *bench);

/* Whether the fault is a value, and not a crash, a hang or a failed call. */
static inline bool bench_seeks_value(const Bench *bench)
{
    return bench->status == STATUS_FAIL || bench->status == STATUS_PASS;
}

/* NULL unless a fault of the kind that is sought showed. A request with "operands" is run at full
 * depth, which has every width of vector. */
Sighting *bench_try(Bench *bench, json_t *request);

/* Sightings are counted references. */
Sighting *sighting_ref(Sighting *sighting);
void sighting_unref(Sighting *sighting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sighting, sighting_unref)
