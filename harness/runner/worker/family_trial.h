#pragma once

#include "backends/backend.h"

/* Fails unless the driver in `file` knows the family of a target such as "radv-vega20". It must be
 * called before the backend's `probe`. Any other target, or an empty one, needs no trial. */
bool family_trial(const Backend *backend, const char *file, const char *target, GError **error);
