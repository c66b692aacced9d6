/* Problems in u8 whose tensors exist on the device alone. */
#pragma once

#include "suites/slice/move.h"

/* Goes after move_add_kernels. */
void huge_add_kernel(const DeviceInfo *device, GPtrArray *kernels);

/* Runs a problem, written as problem_parse takes it, and compares every result. */
void huge_check(CaseRun *run, const Movement *movement, const char *problem);
