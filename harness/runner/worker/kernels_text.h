/* A case's kernels as a result shows them. */
#pragma once

#include "backends/device.h"

/* The source of the first few kernels on their own, as the device's API gets them. If `device` is
 * NULL, since it does not support them, they are in gpuconform's kernel language. */
char *kernels_text(Device *device, const GPtrArray *kernels);
