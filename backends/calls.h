/* What must happen before and after every call into a driver. */
#pragma once

#include "backends/backend.h"

#include <fenv.h>

/* `lost` is the error with which the device was lost, or NULL while it works. */
static inline bool before_call(const GError *lost, GError **error)
{
    if (lost)
        g_propagate_error(error, g_error_copy(lost));
    return !lost;
}

/* A driver may leave the thread flushing subnormals or rounding another way. The caller is about to
 * compute expected values, so the default modes are restored. */
static inline bool after_call(GError **lost, GError *failure, GError **error)
{
    fesetenv(FE_DFL_ENV);
    if (g_error_matches(failure, BACKEND_ERROR, BACKEND_ERROR_LOST))
        *lost = g_error_copy(failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
