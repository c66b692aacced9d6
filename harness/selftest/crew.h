/* The workers that carry out one device's hunts, side by side. */
#pragma once

#include "harness/runner/discovery.h"
#include "harness/selftest/search.h"

/* Calls `show` for each hunt that is over, in their order. Returns early after a signal, and false
 * if no worker can be started. */
bool crew_hunt(const Settings *settings, const FoundDevice *device, const GPtrArray *hunts,
               void (*show)(const FaultSearch *hunt, void *context), void *context, GError **error);
