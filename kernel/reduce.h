/* Shrinks a kernel that shows a failure. */
#pragma once

#include "kernel/kernel.h"

/* Removes statements, functions, branches and loops, and replaces expressions by their operands or
 * by constants, until `still_fails` accepts no further change. The parameters stay as they are.
 * Returns whether the kernel changed.
 *
 * Each candidate is well typed, but it may have undefined behaviour or never end. `still_fails`
 * should first run it on the interpreter, and reject it in that case. */
bool kernel_reduce(Kernel *kernel, bool (*still_fails)(const Kernel *kernel, void *data),
                   void *data);
