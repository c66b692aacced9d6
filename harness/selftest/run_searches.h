/* Carries out the searches for one device's faults, in several workers side by side. */
#pragma once

#include "harness/runner/found_device.h"
#include "harness/selftest/search.h"

typedef void ShowSearch(const FaultSearch *search, void *context);

/* Calls `show` for each search once it is over, in the order of `searches`. Returns early after a
 * signal, and returns false if the host fails. */
bool run_searches(const Settings *settings, FoundDevice *device, const GPtrArray *searches,
                  ShowSearch *show, void *context, GError **error);
