/* Checks what a module needs against what the device offers. */
#include "backends/limits.h"

#include "backends/vulkan/module_checks.h"

enum { FLOAT_CONTROLS = 5, FIRST_FLOAT_MODE = 4459, FIRST_FLOAT_CAPABILITY = 4464 };

static bool has_capability(const Physical *physical, uint32_t capability, GError **error)
{
#define NEED(number, structure, feature)                                                           \
    {                                                                                              \
        number, physical->structure.feature, #feature                                              \
    }
#define SUBGROUP(number, kind)                                                                     \
    {                                                                                              \
        number, physical->subgroup_operations &VK_SUBGROUP_FEATURE_##kind##_BIT,                   \
            "VK_SUBGROUP_FEATURE_" #kind "_BIT"                                                    \
    }
    const struct {
        uint32_t capability;
        bool present;
        const char *feature;
    } needs[] = {
        { 0, true },
        { 1, true },
        NEED(9, narrow_arithmetic, shaderFloat16),
        NEED(10, features.features, shaderFloat64),
        NEED(11, features.features, shaderInt64),
        NEED(12, atomic64, shaderBufferInt64Atomics),
        NEED(22, features.features, shaderInt16),
        NEED(39, narrow_arithmetic, shaderInt8),
        SUBGROUP(61, BASIC),
        SUBGROUP(62, VOTE),
        SUBGROUP(63, ARITHMETIC),
        SUBGROUP(64, BALLOT),
        SUBGROUP(65, SHUFFLE),
        SUBGROUP(66, SHUFFLE_RELATIVE),
        SUBGROUP(67, CLUSTERED),
        SUBGROUP(68, QUAD),
        NEED(4433, storage16, storageBuffer16BitAccess),
        NEED(4434, storage16, uniformAndStorageBuffer16BitAccess),
        NEED(4435, storage16, storagePushConstant16),
        NEED(4441, pointers, variablePointersStorageBuffer),
        NEED(4442, pointers, variablePointers),
        NEED(4448, storage8, storageBuffer8BitAccess),
        NEED(4449, storage8, uniformAndStorageBuffer8BitAccess),
        NEED(4450, storage8, storagePushConstant8),
        NEED(6033, atomic_float, shaderBufferFloat32AtomicAdd),
        NEED(6034, atomic_float, shaderBufferFloat64AtomicAdd),
    };
#undef SUBGROUP
#undef NEED
    /* Float controls are offered width by width, so their execution modes are checked instead. */
    if (capability >= FIRST_FLOAT_CAPABILITY &&
        capability < FIRST_FLOAT_CAPABILITY + FLOAT_CONTROLS)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        if (needs[i].capability == capability)
            return needs[i].present || skip_lacks(error, SKIP_DEVICE, "capability",
                                                  "%s is not supported", needs[i].feature);
    }
    return skip_lacks(error, SKIP_HARNESS, "capability",
                      "gpuconform does not enable SPIR-V's number %u", capability);
}

static bool has_float_control(const Physical *physical, uint32_t mode, uint32_t width,
                              GError **error)
{
#define BY_WIDTH(name)                                                                             \
    {                                                                                              \
#name,                                                                                     \
        {                                                                                          \
            controls->name##16, controls->name##32, controls->name##64                             \
        }                                                                                          \
    }
    const VkPhysicalDeviceFloatControlsProperties *controls = &physical->controls;
    const struct {
        const char *name;
        VkBool32 widths[3];
    } modes[FLOAT_CONTROLS] = {
        BY_WIDTH(shaderDenormPreserveFloat),           BY_WIDTH(shaderDenormFlushToZeroFloat),
        BY_WIDTH(shaderSignedZeroInfNanPreserveFloat), BY_WIDTH(shaderRoundingModeRTEFloat),
        BY_WIDTH(shaderRoundingModeRTZFloat),
    };
#undef BY_WIDTH
    uint32_t index = mode - FIRST_FLOAT_MODE;
    return index >= FLOAT_CONTROLS || modes[index].widths[MIN(width / 32, 2)] ||
           skip_lacks(error, SKIP_DEVICE, "capability", "%s%u is not supported", modes[index].name,
                      width);
}

bool vulkan_check_capabilities(const Physical *physical, const Module *module, GError **error)
{
    Instruction at = NULL;
    while ((at = module_find(module, at, SPV_OP_CAPABILITY, ANY_OPERAND, ANY_OPERAND))) {
        if (!has_capability(physical, at[1], error))
            return false;
    }
    while ((at = module_find(module, at, SPV_OP_EXECUTION_MODE, module->entry, ANY_OPERAND))) {
        if (instruction_words(at) == 4 && !has_float_control(physical, at[2], at[3], error))
            return false;
    }
    return true;
}

typedef struct {
    uint64_t bytes, alignment;
} Extent;

static uint64_t aligned_bytes(uint64_t bytes, uint64_t alignment)
{
    return (bytes + alignment - 1) / alignment * alignment;
}

static void extent_append(Extent *whole, Extent part)
{
    whole->bytes = aligned_bytes(whole->bytes, part.alignment) + part.bytes;
    whole->alignment = MAX(whole->alignment, part.alignment);
}

/* Vulkan counts shared variables as if they were in a storage buffer, with a bool as 4 bytes. */
static Extent extent_of(const Module *module, Instruction type)
{
    uint32_t opcode = instruction_opcode(type);
    Extent extent = { 0, 1 };
    switch (opcode) {
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
        return (Extent){ type[2] / 8, type[2] / 8 };
    case SPV_OP_TYPE_VECTOR:
        extent = extent_of(module, module_definition(module, type[2]));
        return (Extent){ extent.bytes * type[3], extent.bytes * (type[3] == 3 ? 4 : type[3]) };
    case SPV_OP_TYPE_MATRIX:
    case SPV_OP_TYPE_ARRAY:
        extent = extent_of(module, module_definition(module, type[2]));
        /* No device has 4 GiB of shared memory, so larger sizes need not be told apart. */
        extent.bytes = MIN(aligned_bytes(extent.bytes, extent.alignment), UINT32_MAX) *
                       (opcode == SPV_OP_TYPE_ARRAY ? module_array_length(module, type) : type[3]);
        extent.bytes = MIN(extent.bytes, UINT32_MAX);
        return extent;
    case SPV_OP_TYPE_STRUCT:
        for (uint32_t i = 2; i < instruction_words(type); i++)
            extent_append(&extent, extent_of(module, module_definition(module, type[i])));
        return (Extent){ aligned_bytes(extent.bytes, extent.alignment), extent.alignment };
    default:
        return (Extent){ 4, 4 };
    }
}

bool vulkan_check_shared_memory(const Context *context, const Module *module, GError **error)
{
    Extent all = { 0, 1 };
    for (unsigned i = 0; i < module->variables->len; i++) {
        Instruction variable = module->variables->pdata[i];
        if (variable[3] == SPV_CLASS_WORKGROUP)
            extent_append(&all, extent_of(module, module_variable_type(module, variable)));
    }
    return limits_allow_shared(context->info, all.bytes, error);
}

bool vulkan_check_buffer_count(const Context *context, const Kernel *kernel, GError **error)
{
    const VkPhysicalDeviceLimits *limits = &context->physical->properties.limits;
    unsigned buffers = 0;
    for (unsigned i = 0; i < kernel->params->len; i++)
        buffers += param_is_buffer(kernel_param(kernel, i));
    const struct {
        uint32_t most;
        const char *name;
    } counts[] = {
        { limits->maxPerStageDescriptorStorageBuffers, "maxPerStageDescriptorStorageBuffers" },
        { limits->maxDescriptorSetStorageBuffers, "maxDescriptorSetStorageBuffers" },
        { limits->maxPerStageResources - kernel->arg_layout.uniform, "maxPerStageResources" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (buffers > counts[i].most)
            return skip_set(error, SKIP_DEVICE, SKIP_BUFFER_COUNT, NULL,
                            "%u buffers: the device binds at most %u (%s)", buffers, counts[i].most,
                            counts[i].name);
    }
    return true;
}
