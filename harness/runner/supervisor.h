/* Keeps workers busy with the jobs of every device, for `run` and `eval`. */
#pragma once

#include "harness/runner/job_queue.h"

/* `devices` holds FoundDevice. Returns when every case has a result, after a signal, or when the
 * recorder must stop. No worker is left running. */
void supervise(const GPtrArray *devices, const Plan *plan, Recorder *recorder);
