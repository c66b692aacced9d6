/* What goes around every call into a driver. */
#pragma once

#include "backends/device.h"

#include <fenv.h>

static inline bool before_call(const Device *device, GError **error)
{
    if (device->lost)
        g_propagate_error(error, g_error_copy(device->lost));
    return !device->lost;
}

/* Drivers leave the thread flushing subnormals or rounding another way, and the caller is about
 * to compute expected values. */
static inline bool after_call(Device *device, GError *failure, GError **error)
{
    fesetenv(FE_DFL_ENV);
    if (g_error_matches(failure, BACKEND_ERROR, BACKEND_ERROR_LOST))
        device->lost = g_error_copy(failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
