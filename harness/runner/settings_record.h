/* Settings as the journal keeps them, and as a worker is told them. */
#pragma once

#include "harness/runner/discovery.h"
#include "reports/journal/run.h"

/* The first record of a journal. */
json_t *settings_header(const Settings *settings, char **argv);

/* The settings that decided a run's devices, inputs and verdicts, with no case or device filter. */
bool settings_from_run(Settings *settings, const Run *run, GError **error);

/* The contract that a device is judged by. */
const char *contract_for(const Settings *settings, const FoundDevice *device);

/* The request that opens a device in a worker. */
json_t *open_request(const Settings *settings, const FoundDevice *device);
