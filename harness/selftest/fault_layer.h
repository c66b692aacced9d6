/* The layer that plants a fault in a device. It runs in the worker. */
#pragma once

#include "backends/device.h"

/* Plants the named fault in place of the one before. An empty name only removes that one. The
 * device must have no program at the time. */
bool fault_plant(Device *device, const char *name, GError **error);
