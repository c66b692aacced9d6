/* PTX as a native language, and the toolkit's programs that make and take it. */
#pragma once

#include "backends/rtc/rtc.h"

/* Fails with a skip if the module's .target, or an architecture that the kernel requires, rules the
 * device out. */
bool architecture_suits(const Context *context, const Kernel *kernel, GError **error);
/* The letter that the kernel needs after the device's architecture, as in sm_90a; or 0. */
char architecture_suffix(const Context *context, const Kernel *kernel);

/* Fails with MISMATCH unless each entry point of a unit of PTX fits its arguments and its group. */
bool ptx_check(const CompileUnit *unit, GError **error);

/* Turns a unit of CUDA C++ into one of PTX, or sets its refusal. */
void nvcc_translate(const Context *context, CompileUnit *unit);
/* Returns the cubin of a unit of PTX, with a NUL added. `log` may be NULL. */
GBytes *ptxas_assemble(const Context *context, const CompileUnit *unit, char **log, GError **error);
