/* A kernel that writes out every value that it is passed. */
#pragma once

#include "suites/lib/lib.h"

/* `values` holds by-value Params, whose names are ignored. The kernel's first parameters are one
 * output for each kind of value: integers of up to 32 bits, of 64, and floats likewise. */
Kernel *echo_kernel(const char *name, const GArray *values, ArgLayout arg_layout);

/* Launches the case's echo kernel with several sets of values, and compares what comes back. */
void echo_run(CaseRun *run);
