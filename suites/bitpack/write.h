/* Stores and additions that must change their own field and nothing else. */
#pragma once

#include "suites/bitpack/access.h"

Kernel *write_kernel(const Access *access, const DeviceInfo *device);
void write_run(const Access *access, CaseRun *run);
