/* A real device with a fault planted in it. This runs in the worker, which has one device. */
#pragma once

#include "harness/selftest/fault.h"
#include "harness/worker/worker.h"

/* Plants the request's "fault" in place of the one before, and drops the program. With no fault
 * the device is its real self again. */
Handler worker_plant;

/* Tells the supervisor that the fault has done its harm. */
void fault_strike(void);

/* Launches on the real device. */
bool launch_really(const Launch *launch);
/* The same, or else strikes by doing nothing. */
bool launch_unless(bool is_lost, const Launch *launch);

/* The bytes between the guards of a buffer parameter. NULL after an error. */
GByteArray *launch_read(const Launch *launch, unsigned param);
/* `offset` counts from the first of those bytes, and may lie in a guard. */
bool launch_write(const Launch *launch, unsigned param, ptrdiff_t offset, const void *from,
                  size_t bytes);
size_t launch_buffer_bytes(const Launch *launch, unsigned param);
