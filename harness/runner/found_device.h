/* A device that discovery has found, and how to open it in a worker. */
#pragma once

#include "harness/runner/options.h"
#include "harness/runner/workers.h"
#include "reports/journal/run_records.h"

typedef struct {
    const char *id; /* in `record` */
    DeviceRecord *record;
    json_t *probe_request; /* that found it */
    GStrv variables;       /* that set its driver up for a target */
    Process *prober;       /* has the driver loaded, and can become the first worker; or NULL */
} FoundDevice;

void found_device_free(FoundDevice *device);

/* The name of the contract that the device is judged by. */
const char *contract_for(const Settings *settings, const FoundDevice *device);

/* Starts the worker, and sends it STEP_OPEN. See worker_start and worker_send. */
bool worker_open_device(Worker *worker, FoundDevice *device, const Settings *settings,
                        unsigned *kills, GError **error);
