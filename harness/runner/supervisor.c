#include "harness/runner/supervisor.h"

#include "harness/runner/signals.h"

/* A GPU may need a moment after a reset, so a failed open is tried again after a pause. */
enum { OPEN_ATTEMPTS = 3, REOPEN_PAUSE_US = G_USEC_PER_SEC };

/* One device's jobs, and how many workers it has. */
typedef struct {
    FoundDevice *device;
    JobQueue jobs;
    unsigned workers;
    unsigned opening, fresh;      /* of those workers */
    unsigned failed_opens, kills; /* in a row */
    gint64 next_open;
} DeviceQueue;

typedef struct {
    Worker worker;
    DeviceQueue *queue;
    unsigned number;
    bool is_opening;
    bool is_fresh; /* it has done nothing but retries, so it may take another */
    Job *job;
} DeviceWorker;

typedef struct {
    Recorder *recorder;
    DeviceQueue *queues;
    unsigned queue_count;
    GPtrArray *workers; /* of DeviceWorker */
    unsigned started;
} Supervisor;

static void end_opening(DeviceWorker *own)
{
    own->queue->opening -= own->is_opening;
    own->is_opening = false;
}

static void end_freshness(DeviceWorker *own)
{
    own->queue->fresh -= own->is_fresh;
    own->is_fresh = false;
}

static void device_worker_free(void *data)
{
    DeviceWorker *own = data;
    worker_stop(&own->worker);
    if (own->job)
        job_return(own->job);
    end_opening(own);
    end_freshness(own);
    own->queue->workers--;
    g_free(own);
}

static bool needs_worker(const DeviceQueue *queue, const Settings *settings)
{
    bool must_wait =
        queue->failed_opens && (queue->workers || g_get_monotonic_time() < queue->next_open);
    bool is_full =
        queue->workers >= settings->jobs_per_card && !queue->device->record->compile_only;
    return job_queue_length(&queue->jobs) > queue->opening && !must_wait && !is_full;
}

/* Of the devices that need another worker, the one that has the fewest; or NULL. */
static DeviceQueue *next_to_start(const Supervisor *supervisor)
{
    DeviceQueue *best = NULL;
    for (unsigned i = 0; i < supervisor->queue_count; i++) {
        DeviceQueue *queue = &supervisor->queues[i];
        if (needs_worker(queue, supervisor->recorder->settings) &&
            (!best || queue->workers < best->workers))
            best = queue;
    }
    return best;
}

static void start_workers(Supervisor *supervisor, GError **error)
{
    const Settings *settings = supervisor->recorder->settings;
    for (DeviceQueue *queue;
         supervisor->workers->len < settings->jobs && (queue = next_to_start(supervisor));) {
        DeviceWorker own = {
            .queue = queue, .number = ++supervisor->started, .is_opening = true, .is_fresh = true
        };
        if (!worker_open_device(&own.worker, queue->device, settings, &queue->kills, error))
            return;
        g_ptr_array_add(supervisor->workers, g_memdup2(&own, sizeof own));
        queue->workers++;
        queue->opening++;
        queue->fresh++;
    }
}

static void send_for_job(DeviceWorker *own, WorkerStep step, json_t *request)
{
    const char *name = job_next_case(own->job);
    g_autofree char *subject =
        g_strconcat(name ? name : "", name ? " on " : "", own->queue->device->id, NULL);
    worker_send(&own->worker, step, request, subject, job_kills(own->job));
}

/* NULL if the worker should make way for a new one, or no job is left. */
static Job *take_job(DeviceWorker *own)
{
    JobQueue *jobs = &own->queue->jobs;
    bool may_build = worker_may_build(&own->worker);
    Job *retry = may_build && own->is_fresh ? job_queue_take_retry(jobs, own->number) : NULL;
    if (retry)
        return retry;
    end_freshness(own);
    bool retries_need_new_worker = jobs->retries.length && !own->queue->fresh;
    return may_build && !retries_need_new_worker ? job_queue_take(jobs, own->number) : NULL;
}

/* Sends the worker its next case. Starts a new job if this one is done, or shuts the worker down if
 * it gets none. */
static void send_next(DeviceWorker *own)
{
    if (own->job && job_next_case(own->job)) {
        send_for_job(own, STEP_RUN, job_run_request(own->job));
        return;
    }
    if (own->job)
        job_return(own->job);
    own->job = take_job(own);
    if (own->job)
        send_for_job(own, STEP_BUILD, job_build_request(own->job));
    else
        worker_send(&own->worker, STEP_CLOSE, NULL, own->queue->device->id, NULL);
}

/* Records what a driver printed outside any case. */
static void keep_log(Recorder *recorder, const DeviceQueue *queue, const Reply *reply)
{
    if (!*reply->result->log)
        return;
    g_autoptr(LogRecord) record = record_new(&log_record_type);
    field_set(&record->device, queue->device->id);
    field_set(&record->during, step_name(reply->step));
    field_set(&record->log, reply->result->log);
    recorder_write(recorder, RECORD_LOG, record);
}

static void record_failed_step(Recorder *recorder, const DeviceQueue *queue, const Reply *reply)
{
    const CaseRecord *result = reply->result;
    g_autoptr(RunError) error =
        run_error_new(result->reason, "%s %s", step_name(reply->step), queue->device->id);
    /* If a device that was found is now said to be absent, that is an error and no skip. */
    if (status_is_bad(result->status))
        error->result.status = result->status;
    field_set(&error->result.device, queue->device->id);
    field_set(&error->result.log, result->log);
    recorder_run_error(recorder, error);
}

static void open_failed(Recorder *recorder, DeviceQueue *queue, const Reply *reply)
{
    queue->next_open = g_get_monotonic_time() + REOPEN_PAUSE_US;
    queue->failed_opens++;
    /* Some devices take one process at a time. The run then goes on with the worker it has. */
    if (queue->workers > 1 && reply->result->status == STATUS_ERROR) {
        keep_log(recorder, queue, reply);
        queue->failed_opens = 1;
        return;
    }
    record_failed_step(recorder, queue, reply);
    if (queue->failed_opens >= OPEN_ATTEMPTS && queue->workers == 1) {
        g_autoptr(CaseRecord) result = case_record_new(STATUS_ERROR, NULL);
        field_printf(&result->reason, "the device could not be opened: %s", reply->result->reason);
        job_queue_abandon(&queue->jobs, result);
    }
}

static void handle(Recorder *recorder, DeviceWorker *own, Reply *reply)
{
    DeviceQueue *queue = own->queue;
    if (reply->was_killed) {
        field_printf(&reply->result->log,
                     "%sthe worker was killed from outside; another takes over",
                     reply->result->log);
        keep_log(recorder, queue, reply);
    } else if (reply->step == STEP_RUN) {
        job_case_ended(own->job, g_steal_pointer(&reply->result));
    } else if (reply->result->status == STATUS_PASS) {
        if (reply->step == STEP_OPEN)
            queue->failed_opens = queue->kills = 0;
        if (reply->step == STEP_BUILD)
            job_built(own->job, reply->result->log);
        end_opening(own);
        keep_log(recorder, queue, reply);
    } else if (reply->step == STEP_OPEN) {
        open_failed(recorder, queue, reply);
    } else if (reply->step == STEP_BUILD) {
        job_build_failed(g_steal_pointer(&own->job), reply->result);
    } else {
        if (reply->step == STEP_DUMP)
            job_dump_failed(own->job);
        record_failed_step(recorder, queue, reply);
    }
}

static bool has_work(const Supervisor *supervisor)
{
    for (unsigned i = 0; i < supervisor->queue_count; i++) {
        if (supervisor->queues[i].workers || job_queue_length(&supervisor->queues[i].jobs))
            return true;
    }
    return false;
}

static void advance(Supervisor *supervisor)
{
    GError *error = NULL;
    start_workers(supervisor, &error);
    g_autoptr(Reply) reply = workers_wait(supervisor->workers, &error);
    /* If the host has failed, the step gets no result, so that a resumed run does it again. */
    if (error)
        recorder_abort(supervisor->recorder, error);
    if (!reply)
        return;
    DeviceWorker *own = (DeviceWorker *)reply->worker;
    handle(supervisor->recorder, own, reply);
    if (!own->worker.process)
        g_ptr_array_remove(supervisor->workers, own);
    else if (reply->step == STEP_BUILD && own->job && job_wants_dump(own->job))
        send_for_job(own, STEP_DUMP, json_object());
    else
        send_next(own);
}

void supervise(const GPtrArray *devices, const Plan *plan, Recorder *recorder)
{
    recorder->devices = devices;
    g_autofree DeviceQueue *queues = g_new0(DeviceQueue, devices->len);
    for (unsigned i = 0; i < devices->len; i++) {
        queues[i].device = devices->pdata[i];
        job_queue_init(&queues[i].jobs, queues[i].device, plan, recorder);
    }
    Supervisor supervisor = { recorder, queues, devices->len,
                              g_ptr_array_new_with_free_func(device_worker_free) };
    while (has_work(&supervisor) && !recorder_must_stop(recorder) && !signal_caught()) {
        advance(&supervisor);
        recorder_tick(recorder);
    }
    g_ptr_array_unref(supervisor.workers);
    for (unsigned i = 0; i < devices->len; i++) {
        g_clear_pointer(&queues[i].device->prober, process_free);
        job_queue_abandon(&queues[i].jobs, NULL);
    }
    recorder_flush(recorder);
}
