/* A CompileUnit as a call log holds it. Its texts are bytes, escaped as paths are on the channel.
 */
#pragma once

#include "backends/device.h"
#include "harness/runner/channel.h"

json_t *unit_record(Device *device, const CompileUnit *unit);
