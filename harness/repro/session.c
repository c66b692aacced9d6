#include "harness/repro/session.h"

void session_clear(ReproSession *session)
{
    g_clear_pointer(&session->child, child_free);
    json_decref(session->last_reply);
    g_clear_error(&session->error);
}

bool session_is_stopped(const ReproSession *session)
{
    return session->error || children_interrupted();
}

/* Takes the request. The answer is the session's last reply, or NULL after a signal. */
static const json_t *ask(ReproSession *session, json_t *request)
{
    child_send(session->child, request);
    Event event = { EVENT_QUIET };
    while (event.kind == EVENT_QUIET)
        event = children_wait(&session->child, 1);
    json_decref(session->last_reply);
    session->last_reply = event.message;
    /* A worker that has been damaged would blame the next attempt. */
    bool is_sound = event.kind == EVENT_REPLY && !record_count(event.message, "stray_bytes") &&
                    strcmp(record_text(event.message, "status"), status_names[STATUS_ERROR]) != 0;
    if (!is_sound)
        g_clear_pointer(&session->child, child_free);
    return event.message;
}

static bool open_at(ReproSession *session, Depth depth)
{
    if (session->child && session->depth == depth)
        return true;
    g_clear_pointer(&session->child, child_free);
    session->child = session->device->prober
                         ? g_steal_pointer(&session->device->prober)
                         : child_start(session->settings->timeout, &session->error);
    if (!session->child)
        return false;
    Settings settings = *session->settings;
    session->depth = settings.depth = depth;
    const json_t *reply = ask(session, open_request(&settings, session->device));
    if (json_object_get(reply, "status"))
        g_clear_pointer(&session->child, child_free);
    return session->child != NULL;
}

static bool shows_failure(const ReproSession *session, const json_t *request, const Trace *trace)
{
    const json_t *part = json_object_get(request, "part");
    if (part && json_integer_value(part) != record_count(trace->part, "number"))
        return false;
    if (session_seeks_value(session))
        return trace->mismatch != NULL;
    return record_status(session->last_reply) == session->status;
}

FailingRun *session_try(ReproSession *session, json_t *request)
{
    if (session_is_stopped(session))
        return NULL;
    g_autofree char *path = g_build_filename(session->folder, "tape", NULL);
    bool is_open = open_at(
        session, json_object_get(request, "operands") ? DEPTH_FULL : session->settings->depth);
    if (is_open) {
        json_t *sent = json_copy(request);
        json_object_update_new(
            sent, json_pack("{ss so}", "do", "record", "tape", channel_from_path(path)));
        const char *failure = record_text(ask(session, sent), "unwritten_tape");
        if (*failure)
            g_set_error_literal(&session->error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure);
    }
    /* The cases of a device that does not open are errors, however it fails to. */
    if (!is_open && session->status == STATUS_ERROR && session->last_reply)
        session->status = record_status(session->last_reply);
    Trace *trace = trace_take(path, session->status == STATUS_ERROR);
    if (session_is_stopped(session) || !shows_failure(session, request, trace)) {
        trace_free(trace);
        return NULL;
    }
    FailingRun failing = { json_deep_copy(request), json_incref(session->last_reply), trace,
                           !is_open };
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
    json_decref(failing->reply);
    trace_free(failing->trace);
}

void failing_run_unref(FailingRun *failing)
{
    g_rc_box_release_full(failing, failing_run_clear);
}
