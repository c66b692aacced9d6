/* Keeps workers busy on every device's agenda, and replaces those that die. */
#pragma once

#include "harness/runner/job_queue.h"

/* Returns when every case has a result, on a signal, or when the recorder must stop. No worker
 * is left running. */
void supervise(const GPtrArray *devices, const Plan *plan, Recorder *recorder);
