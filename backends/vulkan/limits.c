/* Checks what a module needs against the device's limits. */
#include "backends/limits.h"

#include "backends/vulkan/module_checks.h"

typedef struct {
    uint64_t bytes, alignment;
} Extent;

static uint64_t aligned_bytes(uint64_t bytes, uint64_t alignment)
{
    return alignment ? (bytes + alignment - 1) / alignment * alignment : bytes;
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
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return (Extent){ dtype_bytes(module_dtype(type)), dtype_bytes(module_dtype(type)) };
    case SpvOpTypeVector:
        extent = extent_of(module, module_definition(module, type[2]));
        return (Extent){ extent.bytes * type[3], extent.bytes * (type[3] == 3 ? 4 : type[3]) };
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        extent = extent_of(module, module_definition(module, type[2]));
        /* No device has 4 GiB of shared memory, so larger sizes need not be told apart. */
        extent.bytes = MIN(aligned_bytes(extent.bytes, extent.alignment), UINT32_MAX) *
                       (opcode == SpvOpTypeArray ? module_array_length(module, type) : type[3]);
        extent.bytes = MIN(extent.bytes, UINT32_MAX);
        return extent;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < instruction_words(type); i++)
            extent_append(&extent, extent_of(module, module_definition(module, type[i])));
        return (Extent){ aligned_bytes(extent.bytes, extent.alignment), extent.alignment };
    case SpvOpTypePointer:
        return (Extent){ 8, 8 };
    default:
        return (Extent){ 4, 4 };
    }
}

bool vulkan_check_shared_memory(const Context *context, const Module *module, GError **error)
{
    Extent all = { 0, 1 };
    for (unsigned i = 0; i < module->variables->len; i++) {
        Instruction variable = module->variables->pdata[i];
        if (variable[3] != SpvStorageClassWorkgroup)
            continue;
        Instruction type = module_variable_type(module, variable);
        Extent extent = extent_of(module, type);
        /* Blocks in work-group memory all start at the same place. */
        if (module_decoration(module, type[1], SpvDecorationBlock))
            all.bytes = MAX(all.bytes, extent.bytes);
        else
            extent_append(&all, extent);
    }
    return limits_allow_shared(context->info, all.bytes, error);
}

static bool check_buffer_count(const Context *context, const Kernel *kernel, GError **error)
{
    const VkPhysicalDeviceLimits *limits = &context->physical->properties.limits;
    unsigned buffers = 0;
    for (unsigned i = 0; i < kernel->params->len; i++)
        buffers += vulkan_binds_buffer(kernel, i);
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

bool vulkan_check_limits(const Context *context, const Kernel *kernel, GError **error)
{
    uint32_t size = kernel->subgroup_size;
    uint32_t most = context->physical->subgroup_sizes.maxComputeWorkgroupSubgroups;
    if (size && kernel->group_size / size > most)
        return skip_set(error, SKIP_DEVICE, SKIP_GROUP_SIZE, NULL,
                        "groups of %u subgroups: the device's limit is %u "
                        "(maxComputeWorkgroupSubgroups)",
                        kernel->group_size / size, most);
    return check_buffer_count(context, kernel, error);
}
