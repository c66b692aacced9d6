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

bool vulkan_check_block_size(const DeviceInfo *info, uint64_t bytes, bool is_pushed, GError **error)
{
    size_t most = is_pushed ? info->max_argument_bytes : info->max_uniform_bytes;
    return bytes <= most ||
           skip_set(error, SKIP_DEVICE, SKIP_ROOM, "arguments",
                    "a block of %" G_GUINT64_FORMAT " bytes: the device takes %zu (%s)", bytes,
                    most, is_pushed ? info->limit_names.arguments : info->limit_names.uniforms);
}

static bool check_counts(const VkPhysicalDeviceLimits *limits, const PipelinePlan *plan,
                         GError **error)
{
    unsigned of[DESCRIPTOR_KINDS] = { 0 };
    for (unsigned i = 0; i < plan->descriptors->len; i++)
        of[plan_descriptor(plan, i)->kind]++;
    unsigned sampled =
        of[DESCRIPTOR_COMBINED] + of[DESCRIPTOR_SAMPLED_IMAGE] + of[DESCRIPTOR_UNIFORM_TEXELS];
#define LIMIT(count, what, name)                                                                   \
    {                                                                                              \
        count, limits->name, what, #name                                                           \
    }
#define LIMITS(count, what, name)                                                                  \
    LIMIT(count, what, maxPerStageDescriptor##name), LIMIT(count, what, maxDescriptorSet##name)
    const struct {
        unsigned count, most;
        const char *what, *name;
    } counts[] = {
        LIMITS(of[DESCRIPTOR_STORAGE], "buffers", StorageBuffers),
        LIMITS(of[DESCRIPTOR_UNIFORM], "uniform blocks", UniformBuffers),
        LIMITS(of[DESCRIPTOR_SAMPLER] + of[DESCRIPTOR_COMBINED], "samplers", Samplers),
        LIMITS(sampled, "sampled images", SampledImages),
        LIMITS(of[DESCRIPTOR_STORAGE_IMAGE] + of[DESCRIPTOR_STORAGE_TEXELS], "storage images",
               StorageImages),
        LIMIT(plan->descriptors->len - of[DESCRIPTOR_SAMPLER], "resources", maxPerStageResources),
        LIMIT(plan_sets(plan), "descriptor sets", maxBoundDescriptorSets),
    };
#undef LIMITS
#undef LIMIT
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i].count > counts[i].most)
            return skip_set(error, SKIP_DEVICE, SKIP_BUFFER_COUNT, NULL,
                            "%u %s: the device binds at most %u (%s)", counts[i].count,
                            counts[i].what, counts[i].most, counts[i].name);
    }
    return true;
}

static bool check_offset(const VkPhysicalDeviceLimits *limits, const Descriptor *descriptor,
                         GError **error)
{
#define LIMIT(name)                                                                                \
    {                                                                                              \
        limits->name, #name                                                                        \
    }
    const struct {
        uint64_t alignment;
        const char *name;
    } rules[DESCRIPTOR_KINDS] = {
        [DESCRIPTOR_UNIFORM_TEXELS] = LIMIT(minTexelBufferOffsetAlignment),
        [DESCRIPTOR_STORAGE_TEXELS] = LIMIT(minTexelBufferOffsetAlignment),
        [DESCRIPTOR_UNIFORM] = LIMIT(minUniformBufferOffsetAlignment),
        [DESCRIPTOR_STORAGE] = LIMIT(minStorageBufferOffsetAlignment),
    };
#undef LIMIT
    uint64_t alignment = MAX(rules[descriptor->kind].alignment, 1);
    return descriptor->offset % alignment == 0 ||
           skip_lacks(error, SKIP_DEVICE, "offset",
                      "%" G_GUINT64_FORMAT " bytes are no multiple of %" G_GUINT64_FORMAT " (%s)",
                      descriptor->offset, alignment, rules[descriptor->kind].name);
}

bool vulkan_check_limits(const Context *context, const Kernel *kernel, const PipelinePlan *plan,
                         uint32_t group_size, GError **error)
{
    const VkPhysicalDeviceLimits *limits = &context->physical->properties.limits;
    uint32_t size = kernel->subgroup_size;
    uint32_t most = context->physical->subgroup_sizes.maxComputeWorkgroupSubgroups;
    if (size && group_size > (uint64_t)most * size)
        return skip_set(error, SKIP_DEVICE, SKIP_GROUP_SIZE, NULL,
                        "groups of %u subgroups: the device's limit is %u "
                        "(maxComputeWorkgroupSubgroups)",
                        (group_size - 1) / size + 1, most);
    for (unsigned i = 0; i < plan->descriptors->len; i++) {
        if (!check_offset(limits, plan_descriptor(plan, i), error))
            return false;
    }
    return check_counts(limits, plan, error) &&
           vulkan_check_block_size(context->info, plan->push_bytes, true, error);
}
