/* A Listing as a tape holds it. Its texts are bytes, escaped as paths are on the channel. */
#pragma once

#include "backends/device.h"
#include "harness/channel.h"

json_t *listing_record(Device *device, const Listing *listing);
