/* Keeps what a worker builds, for --dump. Each selected case gets a folder with the files of the
 * programs that hold its kernels. A source is written before the driver sees it, so it is there
 * after a crash too. */
#pragma once

#include "backends/device.h"

typedef struct DumpLayer DumpLayer;

/* `folder` is the device's, and exists. The device owns the layer. */
DumpLayer *dump_attach(Device *device, const char *folder);

/* Starts a new build, with no cases. */
void dump_begin(DumpLayer *layer);
/* Adds a case, which gets the files of each unit that has one of its kernels. Takes the kernels.
 * The name must outlive the layer. */
void dump_add_case(DumpLayer *layer, const char *name, GPtrArray *kernels);
/* Gives this case every unit from now on, for the programs that it builds while it runs.
 * Returns where it can add files of its own. */
Dump *dump_enter_case(DumpLayer *layer, const char *name);
/* Writes the files that the case has added. */
void dump_leave_case(DumpLayer *layer);

/* Asks the backend what it made of each unit that has been built. An error is the driver's. */
bool dump_binaries(DumpLayer *layer, GError **error);

/* Why a file could not be written, or NULL. */
const char *dump_failure(const DumpLayer *layer);
