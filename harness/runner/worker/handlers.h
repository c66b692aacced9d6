/* The worker's side of each request. This code runs in gpuconform-worker. */
#pragma once

#include "harness/runner/channel.h"
#include "harness/runner/worker/dump.h"
#include "reports/journal/case_record.h"
#include "suites/lib/case_run.h"

typedef struct {
    const Backend *backend;
    GPtrArray *infos;
    Device *device;
    DumpLayer *dump; /* or NULL */
    Program *program;
    json_t *recorded_build; /* the request by which `repro` last built the program, or NULL */
    bool gave_options;      /* to the compiler; every reply says so */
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

RequestHandler worker_list_drivers, worker_probe, worker_open, worker_build, worker_dump,
    worker_run;

/* Takes the result of a case, or of a step that failed. */
json_t *reply_with_result(CaseRecord *result);

/* The kernels of the case at `index`. NULL, with the reason, if the device cannot run it. */
GPtrArray *worker_kernels(WorkerState *worker, json_int_t index, GError **error);

/* Prepares to run that case in the program that was built last. The caller clears its result. */
CaseRun worker_case_run(WorkerState *worker, json_int_t index, const GPtrArray *kernels);
