/* Fields read as integers, or as digits that a scale turns into floats. */
#pragma once

#include "suites/bitpack/access.h"

Kernel *read_kernel(const FieldAccess *access, const DeviceInfo *device);
void read_run(const FieldAccess *access, CaseRun *run);
