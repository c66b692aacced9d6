/* Prints kernels as SPIR-V. Like the other printers, it never folds, reorders or merges what the
 * tree says. It leaves out only statements that follow a jump, which no branch can reach. */
#pragma once

#include "kernel/print/spirv/target.h"

/* One module with an entry point for each kernel. Vulkan takes only one, and calls it "main". */
GBytes *print_spirv(const SpirvTarget *target, const GPtrArray *kernels);
