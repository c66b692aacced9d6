#include "harness/runner/job_queue.h"

/* A failed build whose halves are being tried. */
typedef struct {
    CaseRecord *failure;
    BuildRange whole;
    unsigned halves_built;
} FailedBuild;

struct Job {
    JobQueue *queue;
    BuildRange build;
    GQueue tasks;
    double work_per_case;
    FailedBuild *split;
    CaseRecord *failure; /* of its build, until a second attempt confirms it */
    char *build_log;
    bool dump_failed;
    bool is_half;
    bool is_retry;
    unsigned worker; /* that has the job, or whose result the job retries */
    unsigned kills;  /* since its last result */
};

static Job *job_new(JobQueue *queue, BuildRange build, double work_per_case)
{
    return g_memdup2(&(Job){ queue, build, G_QUEUE_INIT, work_per_case }, sizeof(Job));
}

static void split_clear(void *split)
{
    record_free(((FailedBuild *)split)->failure);
}

static void leave_split(Job *job)
{
    if (job->split)
        g_rc_box_release_full(g_steal_pointer(&job->split), split_clear);
}

static void job_free(Job *job)
{
    leave_split(job);
    record_free(job->failure);
    g_free(job->build_log);
    g_queue_clear_full(&job->tasks, (GDestroyNotify)task_free);
    g_free(job);
}

static void add_task(Job *job, const SelectedCase *selected)
{
    Recorder *recorder = job->queue->recorder;
    const FoundDevice *device = job->queue->device;
    const Case *test = plan_case(job->queue->plan, selected->index);
    if (recorder_has(recorder, device, test))
        return;
    recorder->planned++;
    Task *task = task_new(recorder, device, test, selected, recorder_swept(recorder, device, test));
    g_autofree char *reason = recorder->expectations ? expectations_skip(recorder->expectations,
                                                                         device->record, test->name)
                                                     : NULL;
    g_autoptr(CaseRecord) skip =
        reason ? case_record_new_skip(SKIP_REQUESTED, SKIP_LISTED, NULL, reason) : NULL;
    if (skip || task_is_swept(task)) {
        task_close(task, skip);
        return;
    }
    g_queue_push_tail(&job->tasks, task);
    recorder->work_planned += job->work_per_case;
}

void job_queue_init(JobQueue *queue, const FoundDevice *device, const Plan *plan,
                    Recorder *recorder)
{
    *queue = (JobQueue){ device, plan, recorder, G_QUEUE_INIT, G_QUEUE_INIT };
    for (unsigned i = 0; i < plan->batches->len; i++) {
        const Batch *batch = &g_array_index(plan->batches, Batch, i);
        BuildRange build = { batch->first, batch->end, batch->end - batch->first > 1 };
        Job *job = job_new(queue, build, 1.0 / MAX(batch->selected->len, 1));
        for (unsigned k = 0; k < batch->selected->len; k++)
            add_task(job, &g_array_index(batch->selected, SelectedCase, k));
        if (job->tasks.length)
            g_queue_push_tail(&queue->jobs, job);
        else
            job_free(job);
    }
}

Job *job_queue_take(JobQueue *queue, unsigned worker)
{
    Job *job = g_queue_pop_head(&queue->jobs);
    if (job)
        job->worker = worker;
    return job;
}

Job *job_queue_take_retry(JobQueue *queue, unsigned worker)
{
    for (GList *link = queue->retries.head; link; link = link->next) {
        Job *job = link->data;
        if (job->worker != worker) {
            g_queue_delete_link(&queue->retries, link);
            job->worker = worker;
            return job;
        }
    }
    return NULL;
}

void job_queue_abandon(JobQueue *queue, const CaseRecord *result)
{
    for (Job *job; (job = g_queue_pop_head(queue->retries.length ? &queue->retries : &queue->jobs));
         job_free(job)) {
        while (result && job->tasks.length)
            task_close(g_queue_pop_head(&job->tasks), result);
    }
}

json_t *job_build_request(const Job *job)
{
    /* A half is built even if it has nothing to run, to learn whether it causes the failure. */
    json_t *selected = json_array();
    for (const GList *link = job->tasks.head; link; link = link->next)
        json_array_append_new(selected, json_integer(task_case(link->data)));
    bool keeps_kernel = job->queue->recorder->writer && job->build.end - job->build.first == 1;
    return json_pack("{si si sb sb so sb}", "first", job->build.first, "end", job->build.end,
                     "fuse", job->build.fused, "send_kernel", keeps_kernel, "for", selected,
                     "always", job->split != NULL);
}

static unsigned middle_of(BuildRange build)
{
    return (build.first + build.end) / 2;
}

static RunError *batch_error(const Job *job, const CaseRecord *failure, const char *remark)
{
    const char *id = job->queue->device->id;
    RunError *error = run_error_new(NULL, "build %s on %s",
                                    plan_case(job->queue->plan, job->build.first)->batch, id);
    record_fill(error, failure);
    case_record_set_status(&error->result, failure);
    case_record_extend_reason(&error->result, "%s", remark);
    field_set(&error->result.device, id);
    return error;
}

/* `job` is one half. Since both halves build, the bug needs cases on both sides of the cut. */
static void record_failed_batch(const Job *job)
{
    BuildRange whole = job->split->whole;
    unsigned middle = middle_of(whole);
    g_autoptr(RunError) error =
        batch_error(job, job->split->failure, "only in its batch: each half of the batch builds");
    error->built = record_new(&failed_batch_type);
    field_set(&error->built->around, plan_case(job->queue->plan, middle)->name);
    error->built->before = middle - whole.first;
    error->built->after = whole.end - middle - 1;
    recorder_run_error(job->queue->recorder, error);
}

static void record_flaky_build(const Job *job)
{
    Recorder *recorder = job->queue->recorder;
    g_autoptr(RunError) flake =
        batch_error(job, job->failure, "a flake: the batch built at the second attempt");
    g_ptr_array_add(flake->result.attempts, case_record_new(STATUS_PASS, NULL));
    flake->result.known_flake =
        recorder->expectations &&
        pattern_list_find(recorder->expectations->flakes, job->queue->device->record, flake->name);
    recorder_run_error(recorder, flake);
}

void job_built(Job *job, const char *log)
{
    g_free(job->build_log);
    job->build_log = g_strdup(log);
    if (job->failure)
        record_flaky_build(job);
    g_clear_pointer(&job->failure, record_free);
    if (job->split && ++job->split->halves_built == 2 && status_is_bad(job->split->failure->status))
        record_failed_batch(job);
    leave_split(job);
}

bool job_wants_dump(const Job *job)
{
    return job->queue->recorder->settings->dump && job->tasks.length && !job->dump_failed;
}

void job_dump_failed(Job *job)
{
    job->dump_failed = true;
}

static void put_back(Job *job)
{
    g_queue_push_head(job->is_retry ? &job->queue->retries : &job->queue->jobs, job);
}

static void halve(Job *job, const CaseRecord *failure)
{
    /* A half of one case is built as its batch was, so that it fails at the same step. */
    unsigned middle = middle_of(job->build);
    Job *halves[] = {
        job_new(job->queue, (BuildRange){ job->build.first, middle, true }, job->work_per_case),
        job_new(job->queue, (BuildRange){ middle, job->build.end, true }, job->work_per_case),
    };
    for (Task *task; (task = g_queue_pop_head(&job->tasks));)
        g_queue_push_tail(&halves[task_case(task) >= middle]->tasks, task);
    halves[0]->split = g_rc_box_new0(FailedBuild);
    *halves[0]->split = (FailedBuild){ .failure = record_copy(failure), .whole = job->build };
    halves[1]->split = g_rc_box_acquire(halves[0]->split);
    halves[0]->is_retry = halves[1]->is_retry = job->is_retry;
    halves[0]->is_half = halves[1]->is_half = true;
    put_back(halves[1]);
    put_back(halves[0]);
}

void job_build_failed(Job *job, const CaseRecord *failure)
{
    bool is_batch = job->tasks.length && job->build.end - job->build.first > 1;
    g_autoptr(CaseRecord) earlier = g_steal_pointer(&job->failure);
    if (is_batch && !earlier && !job->is_half && status_is_bad(failure->status)) {
        job->failure = record_copy(failure);
    } else if (is_batch) {
        halve(job, failure);
    } else if (job->tasks.length) {
        CaseRecord *result = record_copy(failure);
        if (result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT)
            case_record_extend_reason(result, "while building");
        job_case_ended(job, result);
    }
    leave_split(job);
    job_return(job);
}

const char *job_next_case(const Job *job)
{
    return job->tasks.length ? plan_case(job->queue->plan, task_case(job->tasks.head->data))->name
                             : NULL;
}

json_t *job_run_request(const Job *job)
{
    return task_request(job->tasks.head->data);
}

void job_case_ended(Job *job, CaseRecord *result)
{
    Recorder *recorder = job->queue->recorder;
    bool is_skip = result->status == STATUS_SKIP;
    Task *task = g_queue_pop_head(&job->tasks);
    BuildRange build = job->build;
    job->kills = 0;
    /* A case that the device cannot run was not in the build. */
    if (result->status != STATUS_SKIP)
        field_set(&result->build_log, job->build_log);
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
        Job *retry = job_new(job->queue, build, job->work_per_case);
        retry->is_retry = true;
        retry->worker = job->worker;
        g_queue_push_tail(&retry->tasks, task);
        g_queue_push_tail(&job->queue->retries, retry);
        break;
    }
    }
}

unsigned *job_kills(Job *job)
{
    return &job->kills;
}

void job_return(Job *job)
{
    if (job->tasks.length || job->split)
        put_back(job);
    else
        job_free(job);
}
