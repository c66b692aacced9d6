/* The child process's state, for the handlers of its requests. */
#pragma once

#include "harness/runner/channel.h"
#include "suites/lib/case_run.h"

typedef struct {
    const Backend *backend;
    GPtrArray *infos;
    Device *device;
    Program *program;
    GPtrArray *cases;
    const Contract *contract;
    Depth depth;
    SweepRange range;
    uint64_t seed;
    size_t operand_count;
    uint64_t operands[ONLY_OPERANDS_MAX];
} WorkerState;

/* Returns the reply, or NULL with an error. */
typedef json_t *RequestHandler(WorkerState *worker, const json_t *request, GError **error);

RequestHandler worker_list_drivers, worker_probe, worker_open, worker_build, worker_run;

/* The kernels of the case at `index`. NULL, with the reason, if the device cannot run it. */
GPtrArray *worker_kernels(WorkerState *worker, json_int_t index, GError **error);

/* A trial of that case with the program last built. The caller clears its outcome. */
CaseRun worker_case_run(WorkerState *worker, json_int_t index, const GPtrArray *kernels);
