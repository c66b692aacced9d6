/* Checks a kernel against a device's limits. Each check fails with a skip whose reason ends with
 * the API's own name for the limit. */
#pragma once

#include "backends/backend.h"

/* Checks all that the kernel's declaration shows: its arguments, its shared arrays and its launch.
 */
bool limits_allow_kernel(const DeviceInfo *info, const Kernel *kernel, GError **error);
bool limits_allow_shared(const DeviceInfo *info, uint64_t bytes, GError **error);
bool limits_allow_launch(const DeviceInfo *info, const uint32_t group[3], const uint32_t grid[3],
                         GError **error);
/* Checks a new buffer of `bytes`, including its guards, when `held` bytes are already allocated. */
bool limits_allow_buffer(const DeviceInfo *info, uint64_t bytes, uint64_t held, GError **error);
