/* The folder that --dump names. The workers fill it; see runner/worker/dump.h. */
#pragma once

#include "harness/runner/options.h"

/* Gives each DeviceRecord a folder, after moving aside any earlier dump of that device, unless the
 * run is `resumed`. A folder of that name that holds anything else is a usage error. */
bool dump_folder_prepare(const Settings *settings, const GPtrArray *devices, bool resumed,
                         GError **error);
