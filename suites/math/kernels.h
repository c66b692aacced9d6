/* The kernels of the math suite. */
#pragma once

#include "suites/lib/suite.h"

/* Adds one kernel, or one for each literal. A swept case then adds the kernel that makes its
 * inputs, and a case that has an other result ends with the kernel that stores both. */
void math_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels);
