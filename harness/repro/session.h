/* Runs one case again and again on its device, and records the calls of each attempt. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/runner/found_device.h"

typedef struct {
    const Settings *settings;
    FoundDevice *device;
    const char *folder; /* for call logs */
    Status status;      /* of the result that is to be shown again; a pass if it deviates */

    Worker worker;
    Depth depth;     /* at which the worker has the device open */
    json_t *program; /* the parts of the last request that say what the worker has built */
    unsigned kills;
    CaseRecord *last_result;
    bool is_flaky; /* one request has had different results */
    GError *error; /* a failure of the harness or the host, which ends all attempts */
} ReproSession;

/* An attempt that showed the bug. It is a counted reference. */
typedef struct {
    json_t *request; /* as worker_record takes it */
    CaseRecord *result;
    Trace *trace;
    bool at_open; /* the device did not even open */
} FailingRun;

void session_clear(ReproSession *session);

/* Makes the later attempts in a new worker, with these settings. */
void session_use(ReproSession *session, const Settings *settings);

/* Whether a signal or an error has ended the attempts. */
bool session_is_stopped(const ReproSession *session);

/* Whether the bug shows as a value, and not as a crash, a hang or a failed call. */
static inline bool session_seeks_value(const ReproSession *session)
{
    return status_is_judged(session->status);
}

/* Makes one attempt. Returns NULL unless it went wrong in the way that the session looks for. A
 * request with "operands" is run at full depth, which has every width of vector. */
FailingRun *session_try(ReproSession *session, json_t *request);

FailingRun *failing_run_ref(FailingRun *failing);
void failing_run_unref(FailingRun *failing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailingRun, failing_run_unref)
