#include "harness/repro/bench.h"

void bench_clear(Bench *bench)
{
    g_clear_pointer(&bench->child, child_free);
    json_decref(bench->last_reply);
    g_clear_error(&bench->error);
}

bool bench_is_stopped(const Bench *bench)
{
    return bench->error || children_interrupted();
}

/* Takes the request. The answer is the bench's last reply, or NULL after a signal. */
static const json_t *ask(Bench *bench, json_t *request)
{
    child_send(bench->child, request);
    Event event = { EVENT_QUIET };
    while (event.kind == EVENT_QUIET)
        event = children_wait(&bench->child, 1);
    json_decref(bench->last_reply);
    bench->last_reply = event.message;
    /* A worker that has been damaged would blame the next attempt. */
    bool is_sound = event.kind == EVENT_REPLY && !record_count(event.message, "stray_bytes") &&
                    strcmp(record_text(event.message, "status"), status_names[STATUS_ERROR]) != 0;
    if (!is_sound)
        g_clear_pointer(&bench->child, child_free);
    return event.message;
}

static bool open_at(Bench *bench, Depth depth)
{
    if (bench->child && bench->depth == depth)
        return true;
    g_clear_pointer(&bench->child, child_free);
    bench->child = bench->device->prober ? g_steal_pointer(&bench->device->prober)
                                         : child_start(bench->settings->timeout, &bench->error);
    if (!bench->child)
        return false;
    Settings settings = *bench->settings;
    bench->depth = settings.depth = depth;
    const json_t *reply = ask(bench, open_request(&settings, bench->device));
    if (json_object_get(reply, "status"))
        g_clear_pointer(&bench->child, child_free);
    return bench->child != NULL;
}

static bool shows_fault(const Bench *bench, const json_t *request, const Trace *trace)
{
    const json_t *part = json_object_get(request, "part");
    if (part && json_integer_value(part) != record_count(trace->part, "number"))
        return false;
    if (bench_seeks_value(bench))
        return trace->evidence != NULL;
    return record_status(bench->last_reply) == bench->status;
}

Sighting *bench_try(Bench *bench, json_t *request)
{
    if (bench_is_stopped(bench))
        return NULL;
    g_autofree char *path = g_build_filename(bench->folder, "tape", NULL);
    bool is_open =
        open_at(bench, json_object_get(request, "operands") ? DEPTH_FULL : bench->settings->depth);
    if (is_open) {
        json_t *sent = json_copy(request);
        json_object_update_new(
            sent, json_pack("{ss so}", "do", "record", "tape", channel_from_path(path)));
        const char *failure = record_text(ask(bench, sent), "unwritten_tape");
        if (*failure)
            g_set_error_literal(&bench->error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure);
    }
    /* The cases of a device that does not open are errors, however it fails to. */
    if (!is_open && bench->status == STATUS_ERROR && bench->last_reply)
        bench->status = record_status(bench->last_reply);
    Trace *trace = trace_take(path, bench->status == STATUS_ERROR);
    if (bench_is_stopped(bench) || !shows_fault(bench, request, trace)) {
        trace_free(trace);
        return NULL;
    }
    Sighting sighting = { json_deep_copy(request), json_incref(bench->last_reply), trace,
                          !is_open };
    return g_rc_box_dup(sizeof sighting, &sighting);
}

Sighting *sighting_ref(Sighting *sighting)
{
    return g_rc_box_acquire(sighting);
}

static void sighting_clear(void *data)
{
    Sighting *sighting = data;
    json_decref(sighting->request);
    json_decref(sighting->reply);
    trace_free(sighting->trace);
}

void sighting_unref(Sighting *sighting)
{
    g_rc_box_release_full(sighting, sighting_clear);
}
