/* Installable client drivers, which the Vulkan and OpenCL loaders open. */
#pragma once

#include "backends/backend.h"

/* A loader gives the same answer for a driver that is broken as for one whose hardware is absent.
 * Call this after that answer. It fails with BROKEN if the library cannot be loaded or lacks the
 * entry point of a driver, and with a skip if it is built for another kind of processor. */
bool icd_check_library(const char *library, const char *entry_point, GError **error);
