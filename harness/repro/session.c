#include "harness/repro/session.h"

#include "harness/runner/signals.h"

void session_clear(ReproSession *session)
{
    worker_stop(&session->worker);
    json_decref(session->program);
    record_free(session->last_result);
    g_clear_error(&session->error);
}

void session_use(ReproSession *session, const Settings *settings)
{
    worker_stop(&session->worker);
    session->settings = settings;
}

bool session_is_stopped(const ReproSession *session)
{
    return session->error || signal_caught();
}

/* Returns the reply to the last step that was reached, or NULL if the session is stopped. */
static Reply *attempt(ReproSession *session, json_t *request, const char *path)
{
    Worker *worker = &session->worker;
    Settings settings = *session->settings;
    if (json_object_get(request, "operands"))
        settings.depth = DEPTH_FULL;
    json_t *program = json_pack("{sO sO*}", "name", json_object_get(request, "name"), "batch",
                                json_object_get(request, "batch"));
    bool is_built = worker->process && json_equal(program, session->program);
    json_decref(session->program);
    session->program = program;

    if (session->depth != settings.depth || !(is_built || worker_may_build(worker))) {
        session->depth = settings.depth;
        worker_open_device(worker, session->device, &settings, &session->kills, &session->error);
        g_autoptr(Reply) opened = worker_wait(worker, &session->error);
        if (!opened || !worker->process)
            return g_steal_pointer(&opened);
    }
    json_t *sent = json_copy(request);
    json_object_set_new(sent, "call_log", channel_from_path(path));
    g_autofree char *subject =
        g_strconcat(member_text(request, "name"), " on ", session->device->id, NULL);
    worker_send(worker, STEP_RECORD, sent, subject, &session->kills);
    return worker_wait(worker, &session->error);
}

static bool shows_failure(const ReproSession *session, const json_t *request, const Trace *trace)
{
    const json_t *part = json_object_get(request, "part");
    if (part && json_integer_value(part) != member_integer(trace->part, "number"))
        return false;
    if (session_seeks_value(session))
        return trace->mismatch != NULL;
    return session->last_result->status == session->status;
}

FailingRun *session_try(ReproSession *session, json_t *request)
{
    g_autofree char *path = g_build_filename(session->folder, "calls", NULL);
    g_autoptr(Reply) reply = NULL;
    while (!session_is_stopped(session) && !reply) {
        reply = attempt(session, request, path);
        if (reply && reply->was_killed) {
            g_clear_pointer(&reply, reply_free);
            trace_free(trace_take(path, false));
        }
    }
    if (!reply)
        return NULL;
    const char *failure = member_text(reply->message, "call_log_error");
    if (*failure)
        g_set_error_literal(&session->error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure);
    record_free(session->last_result);
    session->last_result = g_steal_pointer(&reply->result);

    /* A run records the cases of a device that does not open as errors, even if it crashed. */
    bool at_open = reply->step == STEP_OPEN;
    if (at_open && session->status == STATUS_ERROR)
        session->status = session->last_result->status;
    Trace *trace = trace_take(path, session->status == STATUS_ERROR);
    if (session_is_stopped(session) || !shows_failure(session, request, trace)) {
        trace_free(trace);
        return NULL;
    }
    FailingRun failing = { json_deep_copy(request), record_copy(session->last_result), trace,
                           at_open };
    return g_rc_box_dup(sizeof failing, &failing);
}

FailingRun *failing_run_ref(FailingRun *failing)
{
    return g_rc_box_acquire(failing);
}

static void failing_run_clear(void *data)
{
    FailingRun *failing = data;
    json_decref(failing->request);
    record_free(failing->result);
    trace_free(failing->trace);
}

void failing_run_unref(FailingRun *failing)
{
    g_rc_box_release_full(failing, failing_run_clear);
}
