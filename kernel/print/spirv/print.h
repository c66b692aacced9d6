/* Prints kernels as SPIR-V. Like the other printers, it never folds, reorders or merges what the
 * tree says. It leaves out only statements that follow a jump, which no branch can reach. */
#pragma once

#include "kernel/needs.h"
#include "kernel/print/spirv/instruction.h"

typedef struct SpirvEnvironment SpirvEnvironment;

extern const SpirvEnvironment spirv_for_vulkan;

typedef struct {
    const SpirvEnvironment *environment;
    /* It is asked only for operations that the device supports. */
    const SpirvInstruction *(*find_instruction)(const Need *need);
    /* The float controls to declare, with an entry for each Dtype; or NULL to declare none. */
    const FloatTraits *traits;
} SpirvTarget;

/* One module with an entry point for each kernel. Vulkan takes only one, and calls it "main". */
GBytes *print_spirv(const SpirvTarget *target, const GPtrArray *kernels);

/* True if the kernel converts to a float toward zero. On Vulkan its whole entry point then does. */
bool spirv_vulkan_truncates(const Needs *needs);
