/* One device's remaining work, as jobs. A job is a program to build and the tasks to run in it. If
 * a batch fails to build twice, it is halved until the case that causes that is built alone. */
#pragma once

#include "harness/runner/task.h"

typedef struct Job Job;

typedef struct {
    const FoundDevice *device;
    const Plan *plan;
    Recorder *recorder;
    GQueue jobs;
    GQueue retries; /* jobs for a worker that has done nothing but retries */
} JobQueue;

/* Leaves out what the recorder's earlier run has done. */
void job_queue_init(JobQueue *queue, const FoundDevice *device, const Plan *plan,
                    Recorder *recorder);

/* Empties the queue. The cases get `result`, or no record if that is NULL. */
void job_queue_abandon(JobQueue *queue, const CaseRecord *result);

static inline unsigned job_queue_length(const JobQueue *queue)
{
    return queue->jobs.length + queue->retries.length;
}

/* NULL if there is none. `worker` is a number that no other worker has had. The caller hands the
 * job back through job_build_failed or job_return. */
Job *job_queue_take(JobQueue *queue, unsigned worker);
Job *job_queue_take_retry(JobQueue *queue, unsigned worker);

json_t *job_build_request(const Job *job);
void job_built(Job *job, const char *log);
/* Whether STEP_DUMP comes after the job's build. Once that has failed, the job is built again and
 * goes on without it, so that no verdict depends on it. */
bool job_wants_dump(const Job *job);
void job_dump_failed(Job *job);
void job_build_failed(Job *job, const CaseRecord *failure);

/* NULL once every case has a result. */
const char *job_next_case(const Job *job);
json_t *job_run_request(const Job *job);
/* Takes the result of the case last asked for. */
void job_case_ended(Job *job, CaseRecord *result);

/* The counter that worker_send takes. */
unsigned *job_kills(Job *job);

/* What is left of the job goes back into the queue. */
void job_return(Job *job);
