/* What a backend tells the SPIR-V printer, and what it may ask of an environment. */
#pragma once

#include "kernel/needs.h"
#include "kernel/print/spirv/instruction.h"

typedef struct SpirvEnvironment SpirvEnvironment;

extern const SpirvEnvironment spirv_for_vulkan, spirv_for_opencl;

typedef struct {
    const SpirvEnvironment *environment;
    /* It is asked only for operations that the device supports. */
    const SpirvInstruction *(*find_instruction)(const Need *need);
    /* The float controls to declare, with an entry for each Dtype; or NULL to declare none. */
    const FloatTraits *traits;

    /* The rest is for OpenCL. */
    unsigned pointer_bytes;
    unsigned skipped_bytes; /* at the start of each buffer */
    bool is_opencl_1;       /* the device is older than OpenCL 2.0 */
} SpirvTarget;

/* The `find_instruction` for OpenCL. It has every operation that OpenCL C has. */
const SpirvInstruction *spirv_opencl_instruction(const Need *need);
/* The oldest version of SPIR-V that can express the kernel for OpenCL, as a module's second word.
 */
uint32_t spirv_opencl_version(const Kernel *kernel);

/* True if the kernel converts to a float toward zero, by a mode of its whole entry point. */
bool spirv_vulkan_truncates(const Needs *needs, const FloatTraits *traits);

/* True if the device has no mode for the conversion's rounding, but FPRoundingMode can name it.
 * Vulkan allows that only for narrowing to f16, and only if the result goes straight to a buffer.
 */
bool spirv_vulkan_decorates_rounding(const Conversion *conversion, const FloatTraits *traits);
