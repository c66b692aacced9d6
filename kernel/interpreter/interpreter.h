/* Runs a kernel's tree on the host, and stops at the first undefined behaviour.
 *
 * The groups run one after another. The threads of a group run in lockstep, so a thread that waits
 * for another one in a loop never ends. Races are found from the accesses, whatever their order. */
#pragma once

#include "kernel/interpreter/launch.h"

/* The kernel is neither native nor a fused entry point. */
bool kernel_interpret(const Kernel *kernel, const HostLaunch *launch, GError **error);
