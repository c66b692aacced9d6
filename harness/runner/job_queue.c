#include "harness/runner/job_queue.h"

/* A failed build whose halves are being tried. */
typedef struct {
    json_t *failure;
    Build whole;
    unsigned halves_built;
} Split;

struct Job {
    Agenda *agenda;
    Build build;
    GQueue tasks;
    double work_per_case;
    Split *split;
    json_t *failure; /* of its build, until a second attempt confirms it */
    bool is_half;
    bool is_retry;
    unsigned worker; /* that has it, or whose result it retries */
    unsigned kills;  /* since its last result */
};

static Job *job_new(Agenda *agenda, Build build, double work_per_case)
{
    return g_memdup2(&(Job){ agenda, build, G_QUEUE_INIT, work_per_case }, sizeof(Job));
}

static void split_clear(void *split)
{
    json_decref(((Split *)split)->failure);
}

static void leave_split(Job *job)
{
    if (job->split)
        g_rc_box_release_full(g_steal_pointer(&job->split), split_clear);
}

static void job_free(Job *job)
{
    leave_split(job);
    json_decref(job->failure);
    g_queue_clear_full(&job->tasks, (GDestroyNotify)task_free);
    g_free(job);
}

static void add_task(Job *job, const Wanted *wanted)
{
    Recorder *recorder = job->agenda->recorder;
    const FoundDevice *device = job->agenda->device;
    const Case *test = plan_case(job->agenda->plan, wanted->index);
    if (recorder_has(recorder, device, test))
        return;
    recorder->planned++;
    Task *task = task_new(recorder, device, test, wanted, recorder_swept(recorder, device, test));
    g_autofree char *reason = recorder->expectations ? expectations_skip(recorder->expectations,
                                                                         device->record, test->name)
                                                     : NULL;
    g_autoptr(json_t) skip =
        reason ? json_pack("{ss so}", "status", "skip", "reason", text_json(reason)) : NULL;
    if (skip || task_is_swept(task)) {
        task_close(task, skip);
        return;
    }
    g_queue_push_tail(&job->tasks, task);
    recorder->work_planned += job->work_per_case;
}

void agenda_init(Agenda *agenda, const FoundDevice *device, const Plan *plan, Recorder *recorder)
{
    *agenda = (Agenda){ device, plan, recorder, G_QUEUE_INIT, G_QUEUE_INIT };
    for (unsigned i = 0; i < plan->batches->len; i++) {
        const Batch *batch = &g_array_index(plan->batches, Batch, i);
        Build build = { batch->first, batch->end, batch->end - batch->first > 1 };
        Job *job = job_new(agenda, build, 1.0 / MAX(batch->wanted->len, 1));
        for (unsigned k = 0; k < batch->wanted->len; k++)
            add_task(job, &g_array_index(batch->wanted, Wanted, k));
        if (job->tasks.length)
            g_queue_push_tail(&agenda->jobs, job);
        else
            job_free(job);
    }
}

Job *agenda_take(Agenda *agenda, unsigned worker)
{
    Job *job = g_queue_pop_head(&agenda->jobs);
    if (job)
        job->worker = worker;
    return job;
}

Job *agenda_take_retry(Agenda *agenda, unsigned worker)
{
    for (GList *link = agenda->retries.head; link; link = link->next) {
        Job *job = link->data;
        if (job->worker != worker) {
            g_queue_delete_link(&agenda->retries, link);
            job->worker = worker;
            return job;
        }
    }
    return NULL;
}

void agenda_abandon(Agenda *agenda, const json_t *result)
{
    for (Job *job;
         (job = g_queue_pop_head(agenda->retries.length ? &agenda->retries : &agenda->jobs));
         job_free(job)) {
        while (result && job->tasks.length)
            task_close(g_queue_pop_head(&job->tasks), result);
    }
}

json_t *job_build_request(const Job *job)
{
    /* A half is built even with nothing to run, since that decides whose fault the failure is. */
    json_t *wanted = job->split ? NULL : json_array();
    for (const GList *link = job->tasks.head; wanted && link; link = link->next)
        json_array_append_new(wanted, json_integer(task_case(link->data)));
    return json_pack("{ss si si sb sb so*}", "do", "build", "first", job->build.first, "end",
                     job->build.end, "fuse", job->build.fused, "listing",
                     job->is_retry && job->build.end - job->build.first == 1, "for", wanted);
}

static unsigned middle_of(Build build)
{
    return (build.first + build.end) / 2;
}

static json_t *batch_fault(const Job *job, json_t *failure, const char *remark)
{
    const char *id = job->agenda->device->id;
    json_t *fault = json_copy(failure);
    json_object_set_new(
        fault, "name",
        json_sprintf("build %s on %s", plan_case(job->agenda->plan, job->build.first)->batch, id));
    json_object_set_new(fault, "device", json_string(id));
    json_object_del(fault, "clean");
    record_extend_reason(fault, remark);
    return fault;
}

/* `job` is one half. A fault that neither half has needs the cases on both sides of the cut. */
static json_t *fault_of_whole(const Job *job)
{
    Build whole = job->split->whole;
    unsigned middle = middle_of(whole);
    json_t *fault =
        batch_fault(job, job->split->failure, "only in its batch: each half of the batch builds");
    json_object_set_new(fault, "built",
                        json_pack("{ss si si}", "around",
                                  plan_case(job->agenda->plan, middle)->name, "before",
                                  middle - whole.first, "after", whole.end - middle - 1));
    return fault;
}

void job_built(Job *job)
{
    Recorder *recorder = job->agenda->recorder;
    g_autoptr(json_t) once = g_steal_pointer(&job->failure);
    if (once) {
        json_t *flake = batch_fault(job, once, "a flake: the batch built at the second attempt");
        json_object_set_new(flake, "attempts", json_pack("[{ss}]", "status", "pass"));
        if (recorder->expectations &&
            pattern_list_find(recorder->expectations->flakes, job->agenda->device->record,
                              record_text(flake, "name")))
            json_object_set_new(flake, "known_flake", json_true());
        recorder_fault(recorder, flake);
    }
    if (job->split && ++job->split->halves_built == 2 &&
        status_is_bad(record_status(job->split->failure)))
        recorder_fault(recorder, fault_of_whole(job));
    leave_split(job);
}

static void put_back(Job *job)
{
    g_queue_push_head(job->is_retry ? &job->agenda->retries : &job->agenda->jobs, job);
}

static void halve(Job *job, json_t *failure)
{
    /* A half of one case is built as its batch was, so that it fails at the same step. */
    unsigned middle = middle_of(job->build);
    Job *halves[] = {
        job_new(job->agenda, (Build){ job->build.first, middle, true }, job->work_per_case),
        job_new(job->agenda, (Build){ middle, job->build.end, true }, job->work_per_case),
    };
    for (Task *task; (task = g_queue_pop_head(&job->tasks));)
        g_queue_push_tail(&halves[task_case(task) >= middle]->tasks, task);
    halves[0]->split = g_rc_box_new0(Split);
    *halves[0]->split = (Split){ .failure = json_incref(failure), .whole = job->build };
    halves[1]->split = g_rc_box_acquire(halves[0]->split);
    halves[0]->is_retry = halves[1]->is_retry = job->is_retry;
    halves[0]->is_half = halves[1]->is_half = true;
    put_back(halves[1]);
    put_back(halves[0]);
}

void job_build_failed(Job *job, json_t *failure)
{
    bool is_batch = job->tasks.length && job->build.end - job->build.first > 1;
    g_autoptr(json_t) earlier = g_steal_pointer(&job->failure);
    if (is_batch && !earlier && !job->is_half && status_is_bad(record_status(failure))) {
        job->failure = json_incref(failure);
    } else if (is_batch) {
        halve(job, failure);
    } else if (job->tasks.length) {
        if (record_status(failure) == STATUS_CRASH || record_status(failure) == STATUS_TIMEOUT)
            record_extend_reason(failure, "while building");
        job_case_ended(job, json_incref(failure));
    }
    json_decref(failure);
    leave_split(job);
    job_return(job);
}

const char *job_next_case(const Job *job)
{
    return job->tasks.length ? plan_case(job->agenda->plan, task_case(job->tasks.head->data))->name
                             : NULL;
}

json_t *job_run_request(const Job *job)
{
    return job->tasks.length ? task_request(job->tasks.head->data) : NULL;
}

void job_case_ended(Job *job, json_t *result)
{
    Recorder *recorder = job->agenda->recorder;
    bool is_skip = record_status(result) == STATUS_SKIP;
    Task *task = g_queue_pop_head(&job->tasks);
    Build build = job->build;
    job->kills = 0;
    json_object_del(result, "clean");
    switch (task_ended(task, result, &build)) {
    case TASK_DONE:
        /* A skip takes no time, so it is left out of the estimate. */
        if (is_skip)
            recorder->work_planned -= job->work_per_case;
        else
            recorder->work_done += job->work_per_case;
        break;
    case TASK_GOES_ON:
        g_queue_push_head(&job->tasks, task);
        break;
    case TASK_RETRY: {
        Job *retry = job_new(job->agenda, build, job->work_per_case);
        retry->is_retry = true;
        retry->worker = job->worker;
        g_queue_push_tail(&retry->tasks, task);
        g_queue_push_tail(&job->agenda->retries, retry);
        break;
    }
    }
}

bool job_excuse_kill(Job *job)
{
    return ++job->kills <= CHILD_KILLS_EXCUSED;
}

void job_return(Job *job)
{
    if (job->tasks.length || job->split)
        put_back(job);
    else
        job_free(job);
}
