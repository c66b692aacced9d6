/* Runs one case again and again on its device, each time onto a call log. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/runner/settings_record.h"

typedef struct {
    const Settings *settings;
    FoundDevice *device;
    const char *folder; /* for call logs */
    Status status;      /* of the result that is to be shown again; a pass if it deviates */

    Child *child;
    Depth depth; /* at which the child has the device open */
    json_t *last_reply;
    bool is_flaky; /* one request has had different results */
    GError *error; /* the harness's own; ends all attempts */
} ReproSession;

/* A run that showed the bug. */
typedef struct {
    json_t *request; /* as worker_record takes it */
    json_t *reply;
    Trace *trace;
    bool at_open; /* the device did not even open */
} FailingRun;

void session_clear(ReproSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReproSession, session_clear)

/* Whether a signal or an error has ended the attempts. */
bool session_is_stopped(const ReproSession *session);

/* Whether the bug is a value, and not a crash, a hang or a failed call. */
static inline bool session_seeks_value(const ReproSession *session)
{
    return session->status == STATUS_FAIL || session->status == STATUS_PASS;
}

/* NULL unless a bug of the kind that is sought showed. A request with "operands" is run at full
 * depth, which has every width of vector. */
FailingRun *session_try(ReproSession *session, json_t *request);

/* Failing runs are counted references. */
FailingRun *failing_run_ref(FailingRun *failing);
void failing_run_unref(FailingRun *failing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FailingRun, failing_run_unref)
