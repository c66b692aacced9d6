/* Misbehaviour for tests, which environment variables choose. The null backend and the OpenCL layer
 * in tests/faults/ share it.
 *
 *   FAULT        crash-, hang-, fail-, kill- or starve-, followed by probe, open, build, dump,
 *                launch or close; or drop-launch, slow-launch, lose-device, change-modes,
 *                scribble-read, no-f64 or hostile
 *   FAULT_IN, FAULT_BESIDE
 *                limit any fault to programs whose text holds both of these
 *   FAULT_ONCE   a file. The first process that builds such a program removes it, and no other
 *                process has the fault
 *   FAULT_AT     with drop-launch, the number of the one launch to drop
 *   FAULT_AFTER  the number of launches for which a process still works as it should */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Text that is hard to put into XML, JSON, CSV or a terminal. */
extern const char hostile_text[];

bool misbehavior_is(const char *name);

/* Call this before each build. Returns whether faults apply from now until the next build. */
bool misbehavior_note_program(const char *text);

/* May crash or hang at this step. Returns true if the call must fail. */
bool misbehave_at(const char *step);

typedef enum { LAUNCH_RUNS, LAUNCH_FAILS, LAUNCH_IS_DROPPED } LaunchFate;

LaunchFate misbehave_before_launch(void);
/* Returns true if the device is lost. */
bool misbehave_after_launch(void);
void misbehave_after_read(void *data, size_t bytes);
