/* Stores and additions that must change their own field and nothing else. */
#pragma once

#include "suites/bitpack/access.h"

Kernel *write_kernel(const FieldAccess *access, const DeviceInfo *device);
void write_run(const FieldAccess *access, CaseRun *run);
