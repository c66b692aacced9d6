#include "harness/runner/supervisor.h"

#include "harness/runner/child.h"

#include <math.h>

/* A GPU may need a moment after a reset, so a failed open is tried again after a pause. */
enum { OPEN_ATTEMPTS = 3, REOPEN_PAUSE_US = G_USEC_PER_SEC };

typedef struct {
    Agenda agenda;
    Child *prober; /* until it becomes a worker */
    unsigned workers, opening;
    unsigned fresh;               /* of the workers, those that may take a retry */
    unsigned failed_opens, kills; /* in a row */
    gint64 next_open;
} Lane;

typedef enum { PHASE_OPENING, PHASE_BUILDING, PHASE_RUNNING, PHASE_CLOSING } Phase;

typedef struct {
    Lane *lane;
    Child *child;
    unsigned number;
    bool is_fresh; /* it has done nothing but retries */
    bool is_spent; /* its job is its last */
    Phase phase;
    Job *job;
    gint64 since;
} Worker;

typedef struct {
    Recorder *recorder;
    Lane *lanes;
    unsigned lane_count;
    GPtrArray *workers;
    unsigned started;
} Supervisor;

static void enter(Worker *worker, Phase phase, json_t *request)
{
    worker->phase = phase;
    worker->since = g_get_monotonic_time();
    if (request)
        child_send(worker->child, request);
    else
        child_dismiss(worker->child);
}

static void lose_freshness(Worker *worker)
{
    worker->lane->fresh -= worker->is_fresh;
    worker->is_fresh = false;
}

static void worker_free(void *data)
{
    Worker *worker = data;
    child_free(worker->child);
    if (worker->job)
        job_return(worker->job);
    lose_freshness(worker);
    worker->lane->workers--;
    worker->lane->opening -= worker->phase == PHASE_OPENING;
    g_free(worker);
}

/* Of the devices with work that no starting worker will take, the one with the fewest workers. */
static Lane *neediest_lane(const Supervisor *supervisor)
{
    Lane *best = NULL;
    for (Lane *lane = supervisor->lanes; lane < supervisor->lanes + supervisor->lane_count;
         lane++) {
        bool waits =
            lane->failed_opens && (lane->workers || g_get_monotonic_time() < lane->next_open);
        bool is_full = lane->workers >= supervisor->recorder->settings->jobs_per_card &&
                       !json_is_true(json_object_get(lane->agenda.device->record, "compile_only"));
        if (agenda_length(&lane->agenda) > lane->opening && !waits && !is_full &&
            (!best || lane->workers < best->workers))
            best = lane;
    }
    return best;
}

static void start_workers(Supervisor *supervisor)
{
    Recorder *recorder = supervisor->recorder;
    const Settings *settings = recorder->settings;
    for (Lane *lane;
         supervisor->workers->len < settings->jobs && (lane = neediest_lane(supervisor));) {
        Child *child = lane->prober ? g_steal_pointer(&lane->prober)
                                    : child_start(settings->timeout, &recorder->error);
        if (!child)
            return;
        Worker *worker =
            g_memdup2(&(Worker){ lane, child, ++supervisor->started, true }, sizeof(Worker));
        g_ptr_array_add(supervisor->workers, worker);
        lane->workers++;
        lane->opening++;
        lane->fresh++;
        enter(worker, PHASE_OPENING, open_request(settings, lane->agenda.device));
    }
}

/* Gives the worker its job's next case, or the next job, or its leave. */
static void carry_on(Worker *worker)
{
    json_t *request = worker->job ? job_run_request(worker->job) : NULL;
    if (request) {
        enter(worker, PHASE_RUNNING, request);
        return;
    }
    if (worker->job)
        job_return(worker->job);
    Agenda *agenda = &worker->lane->agenda;
    if (worker->is_spent)
        lose_freshness(worker);
    worker->job = worker->is_fresh ? agenda_take_retry(agenda, worker->number) : NULL;
    if (!worker->job)
        lose_freshness(worker);
    /* If retries are waiting and no worker may take them, this one makes way for a new one. */
    if (!worker->job && !worker->is_spent && (!agenda->retries.length || worker->lane->fresh))
        worker->job = agenda_take(agenda, worker->number);
    if (worker->job)
        enter(worker, PHASE_BUILDING, job_build_request(worker->job));
    else
        enter(worker, PHASE_CLOSING, NULL);
}

/* What a driver printed outside any case. */
static void keep_log(Supervisor *supervisor, const Worker *worker, const json_t *message)
{
    static const char *const phases[] = { "open", "build", "run", "close" };
    if (*record_text(message, "log"))
        recorder_write(supervisor->recorder, "log",
                       json_pack("{ss ss ss}", "device", worker->lane->agenda.device->id, "during",
                                 phases[worker->phase], "log", record_text(message, "log")));
}

static void record_fault(Supervisor *supervisor, const Worker *worker, const char *action,
                         const json_t *message)
{
    const char *id = worker->lane->agenda.device->id;
    /* A device that was found and is now said to be absent is not a skip. */
    Status status = status_is_bad(record_status(message)) ? record_status(message) : STATUS_ERROR;
    recorder_fault(supervisor->recorder,
                   json_pack("{so ss ss ss sO*}", "name", json_sprintf("%s %s", action, id),
                             "device", id, "status", status_names[status], "reason",
                             record_text(message, "reason"), "log",
                             json_object_get(message, "log")));
}

static void open_failed(Supervisor *supervisor, const Worker *worker, const json_t *message)
{
    Lane *lane = worker->lane;
    lane->next_open = g_get_monotonic_time() + REOPEN_PAUSE_US;
    lane->failed_opens++;
    /* Some devices take one process at a time. The run then goes on with the worker it has. */
    if (lane->workers > 1 && record_status(message) == STATUS_ERROR) {
        keep_log(supervisor, worker, message);
        lane->failed_opens = 1;
        return;
    }
    record_fault(supervisor, worker, "open", message);
    if (lane->failed_opens >= OPEN_ATTEMPTS && lane->workers == 1) {
        g_autoptr(json_t) result =
            json_pack("{ss ss+}", "status", "error", "reason",
                      "the device could not be opened: ", record_text(message, "reason"));
        agenda_abandon(&lane->agenda, result);
    }
}

static bool case_ended(Worker *worker, json_t *result)
{
    double seconds = (double)(g_get_monotonic_time() - worker->since) / G_USEC_PER_SEC;
    json_object_set_new(result, "seconds", json_real(round(seconds * 1e4) / 1e4));
    /* After a failed call or a stray write, the process or its context cannot be trusted. */
    bool sound = record_status(result) != STATUS_ERROR && !record_count(result, "stray_bytes");
    job_case_ended(worker->job, json_incref(result));
    return sound;
}

static bool excuse_kill(Supervisor *supervisor, Worker *worker, json_t *message)
{
    bool excused = json_object_get(message, "killed") &&
                   (worker->job ? job_excuse_kill(worker->job)
                                : worker->phase == PHASE_CLOSING ||
                                      ++worker->lane->kills <= CHILD_KILLS_EXCUSED);
    if (excused) {
        json_object_set_new(message, "log",
                            json_sprintf("%sthe worker was killed from outside; another takes over",
                                         record_text(message, "log")));
        keep_log(supervisor, worker, message);
    }
    return excused;
}

/* The step gets no result, so that a resumed run does it again. */
static bool stop_if_host_failed(Supervisor *supervisor, const Worker *worker, const json_t *message)
{
    static const char *const phases[] = { "opening", "building for", "running", "closing" };
    const char *name = worker->job ? job_next_case(worker->job) : NULL;
    g_autofree char *activity =
        g_strconcat(phases[worker->phase], " ", name ? name : "", name ? " on " : "",
                    worker->lane->agenda.device->id, NULL);
    GError *error = NULL;
    if (child_check_host(message, activity, &error))
        return false;
    recorder_abort(supervisor->recorder, error);
    return true;
}

/* Returns whether the worker can go on. */
static bool handle(Supervisor *supervisor, Worker *worker, json_t *message, bool alive)
{
    bool failed = json_object_get(message, "status") != NULL;
    if (excuse_kill(supervisor, worker, message) ||
        stop_if_host_failed(supervisor, worker, message))
        return false;
    switch (worker->phase) {
    case PHASE_OPENING:
        if (failed) {
            open_failed(supervisor, worker, message);
            return false;
        }
        worker->lane->opening--;
        worker->lane->failed_opens = worker->lane->kills = 0;
        break;
    case PHASE_BUILDING:
        if (failed) {
            job_build_failed(g_steal_pointer(&worker->job), json_incref(message));
            return false;
        }
        worker->is_spent |= json_is_true(json_object_get(message, "spent"));
        job_built(worker->job);
        break;
    case PHASE_RUNNING:
        return case_ended(worker, message) && alive;
    case PHASE_CLOSING:
        if (!json_is_true(json_object_get(message, "clean"))) {
            record_fault(supervisor, worker, "close", message);
            return false;
        }
        break;
    }
    keep_log(supervisor, worker, message);
    return alive;
}

static bool has_work(const Supervisor *supervisor)
{
    for (unsigned i = 0; i < supervisor->lane_count; i++) {
        if (supervisor->lanes[i].workers || agenda_length(&supervisor->lanes[i].agenda))
            return true;
    }
    return false;
}

static void wait_and_handle(Supervisor *supervisor)
{
    GPtrArray *workers = supervisor->workers;
    g_autofree Child **children = g_new(Child *, workers->len);
    for (unsigned i = 0; i < workers->len; i++)
        children[i] = ((Worker *)workers->pdata[i])->child;
    Event event = children_wait(children, workers->len);
    g_autoptr(json_t) message = event.message;
    /* A batch system signals every process of a job; a worker's death is then no crash. */
    if (!message || children_interrupted())
        return;
    Worker *worker = workers->pdata[event.child];
    if (handle(supervisor, worker, message, event.kind == EVENT_REPLY))
        carry_on(worker);
    else
        g_ptr_array_remove_index(workers, event.child);
}

void supervise(const GPtrArray *devices, const Plan *plan, Recorder *recorder)
{
    recorder->devices = devices;
    g_autofree Lane *lanes = g_new0(Lane, devices->len);
    for (unsigned i = 0; i < devices->len; i++) {
        FoundDevice *device = devices->pdata[i];
        agenda_init(&lanes[i].agenda, device, plan, recorder);
        lanes[i].prober = g_steal_pointer(&device->prober);
    }
    Supervisor supervisor = { recorder, lanes, devices->len,
                              g_ptr_array_new_with_free_func(worker_free) };
    while (has_work(&supervisor) && !recorder_must_stop(recorder) && !children_interrupted()) {
        start_workers(&supervisor);
        wait_and_handle(&supervisor);
        recorder_tick(recorder);
    }
    g_ptr_array_unref(supervisor.workers);
    for (unsigned i = 0; i < devices->len; i++) {
        g_clear_pointer(&lanes[i].prober, child_free);
        agenda_abandon(&lanes[i].agenda, NULL);
    }
}
