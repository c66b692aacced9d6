/* One device's remaining work, as jobs: a program to build and the tasks to run in it. A batch that
 * twice does not build is halved until the guilty case stands alone. */
#pragma once

#include "harness/runner/task.h"

typedef struct Job Job;

typedef struct {
    const FoundDevice *device;
    const Plan *plan;
    Recorder *recorder;
    GQueue jobs;
    GQueue retries; /* jobs for a worker that has done nothing but retries */
} Agenda;

/* Leaves out what the recorder's earlier run has done. */
void agenda_init(Agenda *agenda, const FoundDevice *device, const Plan *plan, Recorder *recorder);

/* Empties the agenda. The cases get `result`, or no record if that is NULL. */
void agenda_abandon(Agenda *agenda, const json_t *result);

static inline unsigned agenda_length(const Agenda *agenda)
{
    return agenda->jobs.length + agenda->retries.length;
}

/* NULL if there is none. `worker` is a number that no other worker has had. The caller hands the
 * job back through job_build_failed or job_return. */
Job *agenda_take(Agenda *agenda, unsigned worker);
Job *agenda_take_retry(Agenda *agenda, unsigned worker);

json_t *job_build_request(const Job *job);
void job_built(Job *job);
/* Takes `failure`. */
void job_build_failed(Job *job, json_t *failure);

/* Both are NULL once every case has a result. */
const char *job_next_case(const Job *job);
json_t *job_run_request(const Job *job);
/* Takes the result of the case last asked for. */
void job_case_ended(Job *job, json_t *result);

/* Notes that its worker was killed from outside. True if the step may be done again uncounted. */
bool job_excuse_kill(Job *job);

/* What is left of the job goes back on the agenda. */
void job_return(Job *job);
