#include "harness/selftest/run_searches.h"

#include "harness/runner/signals.h"

typedef struct {
    Worker worker;
    double timeout; /* that the worker was started with */
    unsigned kills;
    FaultSearch *search;
    bool triggered; /* the fault has done its harm in this step of the search */
} SearchWorker;

typedef struct {
    const Settings *settings;
    FoundDevice *device;
    GQueue waiting;     /* of FaultSearch */
    GPtrArray *workers; /* of SearchWorker */
    GError *error;
} WorkerPool;

static void search_worker_free(void *own)
{
    worker_stop(own);
    g_free(own);
}

static void send_step(const WorkerPool *pool, SearchWorker *own, WorkerStep step)
{
    SearchStep next = search_next_step(own->search);
    json_t *request =
        step == STEP_PLANT   ? json_pack("{ss*}", "fault", next.fault ? next.fault->name : NULL)
        : step == STEP_BUILD ? json_pack("{si si}", "first", next.index, "end", next.index + 1)
                             : json_pack("{si}", "case", next.index);
    g_autofree char *subject =
        g_strconcat(plan_case(own->search->plan, next.index)->name, " on ", pool->device->id, NULL);
    worker_send(&own->worker, step, request, subject, &own->kills);
}

/* Begins the next step of the worker's search, or of another. Returns false if there is none. */
static bool begin_step(WorkerPool *pool, SearchWorker *own)
{
    while (!own->search || search_is_over(own->search)) {
        own->search = g_queue_pop_head(&pool->waiting);
        if (!own->search)
            return false;
    }
    own->triggered = false;
    Settings settings = *pool->settings;
    settings.timeout = search_next_step(own->search).timeout;
    if (worker_may_build(&own->worker) && settings.timeout == own->timeout) {
        send_step(pool, own, STEP_PLANT);
        return true;
    }
    own->timeout = settings.timeout;
    return worker_open_device(&own->worker, pool->device, &settings, &own->kills, &pool->error);
}

/* Some devices take one process at a time, so only the last worker's failure counts. */
static void open_failed(WorkerPool *pool, const SearchWorker *own, const char *reason)
{
    g_queue_push_head(&pool->waiting, own->search);
    for (FaultSearch *search;
         pool->workers->len == 1 && (search = g_queue_pop_head(&pool->waiting));) {
        if (!search_is_over(search))
            search_give_up(search, reason);
    }
}

/* Returns whether the worker has more to do. */
static bool handle(WorkerPool *pool, SearchWorker *own, Reply *reply)
{
    const CaseRecord *result = reply->result;
    if (reply->was_killed)
        return begin_step(pool, own);
    own->triggered |= strstr(result->log, FAULT_TRIGGERED) != NULL;
    if (reply->step != STEP_RUN && result->status == STATUS_PASS) {
        send_step(pool, own,
                  reply->step == STEP_OPEN    ? STEP_PLANT
                  : reply->step == STEP_PLANT ? STEP_BUILD
                                              : STEP_RUN);
        return true;
    }
    bool had_too_little_time =
        result->status == STATUS_TIMEOUT && own->timeout < pool->settings->timeout;
    if (reply->step == STEP_OPEN && !had_too_little_time) {
        open_failed(pool, own, result->reason);
        return false;
    }
    own->kills = 0;
    search_learn(own->search, g_steal_pointer(&reply->result), own->triggered);
    return begin_step(pool, own);
}

bool run_searches(const Settings *settings, FoundDevice *device, const GPtrArray *searches,
                  ShowSearch *show, void *context, GError **error)
{
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func(search_worker_free);
    WorkerPool pool = { settings, device, G_QUEUE_INIT, workers };
    for (unsigned i = 0; i < searches->len; i++)
        g_queue_push_tail(&pool.waiting, searches->pdata[i]);
    for (unsigned i = 0; i < settings->jobs; i++) {
        SearchWorker *own = g_new0(SearchWorker, 1);
        g_ptr_array_add(workers, own);
        if (!begin_step(&pool, own))
            g_ptr_array_remove(workers, own);
    }
    for (unsigned shown = 0; shown < searches->len && !pool.error && !signal_caught();) {
        if (search_is_over(searches->pdata[shown])) {
            show(searches->pdata[shown++], context);
            continue;
        }
        g_autoptr(Reply) reply = workers_wait(workers, &pool.error);
        if (reply && !handle(&pool, (SearchWorker *)reply->worker, reply))
            g_ptr_array_remove(workers, reply->worker);
    }
    g_queue_clear(&pool.waiting);
    if (pool.error)
        g_propagate_error(error, pool.error);
    return !pool.error;
}
