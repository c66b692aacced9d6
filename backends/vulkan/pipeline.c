/* Vulkan has no program of several kernels, so a binary is one pipeline. */
#include "backends/source.h"
#include "backends/vulkan/module_needs.h"
#include "backends/vulkan/vulkan.h"

struct Binary {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkPipelineCreateFlags capture; /* what the driver is asked to keep for --dump */
};

static uint32_t argument_bytes(const Kernel *kernel)
{
    return (uint32_t)(kernel_layout(kernel, 0, NULL) + 3) / 4 * 4;
}

/* The type of a parameter's descriptor, or MAX_ENUM where there is none. */
static VkDescriptorType descriptor_type(const Kernel *kernel, unsigned index)
{
    if (index == kernel->params->len)
        return kernel->arg_layout.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                          : VK_DESCRIPTOR_TYPE_MAX_ENUM;
    const Param *param = kernel_param(kernel, index);
    if (param_is_image(param))
        return param->kind == PARAM_SAMPLED_IMAGE ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                  : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return vulkan_binds_buffer(kernel, index) ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                              : VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

static bool create_descriptors(VkDevice device, const Kernel *kernel, Binary *binary,
                               GError **error)
{
    unsigned places = kernel->params->len + 1, count = 0;
    g_autofree VkDescriptorSetLayoutBinding *bindings = g_new(VkDescriptorSetLayoutBinding, places);
    g_autofree VkDescriptorPoolSize *sizes = g_new(VkDescriptorPoolSize, places);
    for (unsigned i = 0; i < places; i++) {
        VkDescriptorType type = descriptor_type(kernel, i);
        if (type != VK_DESCRIPTOR_TYPE_MAX_ENUM) {
            sizes[count] = (VkDescriptorPoolSize){ type, 1 };
            bindings[count++] = (VkDescriptorSetLayoutBinding){ kernel_descriptor(kernel, i), type,
                                                                1, VK_SHADER_STAGE_COMPUTE_BIT };
        }
    }
    VkDescriptorSetLayoutCreateInfo layout = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = count, .pBindings = bindings };
    VkDescriptorPoolCreateInfo pool = { VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                        .poolSizeCount = count, .pPoolSizes = sizes };
    if (!VULKAN_CALL(error, vkCreateDescriptorSetLayout, device, &layout, NULL,
                     &binary->set_layout))
        return false;
    /* A kernel that takes its buffers by address may have no descriptors. */
    if (!count)
        return true;
    if (!VULKAN_CALL(error, vkCreateDescriptorPool, device, &pool, NULL, &binary->pool))
        return false;
    VkDescriptorSetAllocateInfo set = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = binary->pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &binary->set_layout };
    return VULKAN_CALL(error, vkAllocateDescriptorSets, device, &set, &binary->set);
}

static VkPipelineShaderStageCreateFlags stage_flags(const Kernel *kernel, GBytes *spirv)
{
    g_autoptr(Module) module = kernel->native ? module_read(spirv) : NULL;
    return kernel->subgroup_size || (module && module_needs_full_subgroups(module))
               ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
               : 0;
}

static bool create_pipeline(Context *context, const CompileUnit *unit, VkPipelineCache cache,
                            Binary *binary, GError **error)
{
    VkDevice device = context->device;
    const Kernel *kernel = unit->kernels->pdata[0];
    GBytes *spirv = unit->spirv;
    if (!create_descriptors(device, kernel, binary, error))
        return false;

    VkPushConstantRange push = { VK_SHADER_STAGE_COMPUTE_BIT, 0, argument_bytes(kernel) };
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &binary->set_layout,
        .pushConstantRangeCount = push.size && !kernel->arg_layout.uniform,
        .pPushConstantRanges = &push,
    };
    VkShaderModuleCreateInfo code = { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = g_bytes_get_size(spirv),
                                      .pCode = g_bytes_get_data(spirv, NULL) };
    VkShaderModule module;
    if (!VULKAN_CALL(error, vkCreatePipelineLayout, device, &layout, NULL, &binary->layout) ||
        !VULKAN_CALL(error, vkCreateShaderModule, device, &code, NULL, &module))
        return false;

    const GArray *constants = unit->constants;
    g_autofree VkSpecializationMapEntry *entries = g_new(VkSpecializationMapEntry, constants->len);
    g_autofree uint64_t *values = g_new(uint64_t, constants->len);
    for (unsigned i = 0; i < constants->len; i++) {
        const Need *constant = &g_array_index(constants, Need, i);
        entries[i] =
            (VkSpecializationMapEntry){ i, i * sizeof *values, dtype_bytes(constant->dtype) };
        values[i] = constant->bits;
    }
    VkSpecializationInfo specialization = { constants->len, entries,
                                            constants->len * sizeof *values, values };
    bool unoptimized = source_build_features(unit) & FEATURE_BIT(FEATURE_UNOPTIMIZED);
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = kernel->subgroup_size,
    };
    VkComputePipelineCreateInfo info = {
        .flags = binary->capture | (unoptimized ? VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT : 0),
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = { VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                   .pNext = kernel->subgroup_size ? &required : NULL,
                   .flags = stage_flags(kernel, spirv), .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                   .module = module, .pName = unit->entries->pdata[0],
                   .pSpecializationInfo = &specialization },
        .layout = binary->layout,
    };
    bool created = VULKAN_CALL(error, vkCreateComputePipelines, device, cache, 1, &info, NULL,
                               &binary->pipeline);
    vkDestroyShaderModule(device, module, NULL);
    return created;
}

static Binary *build_through(Context *context, const CompileUnit *unit, VkPipelineCache cache,
                             GError **error)
{
    Binary *binary = g_new0(Binary, 1);
    if (create_pipeline(context, unit, cache, binary, error))
        return binary;
    vulkan_free_binary(context, binary);
    return NULL;
}

Binary *vulkan_build(Context *context, const CompileUnit *unit, GError **error)
{
    return build_through(context, unit, VK_NULL_HANDLE, error);
}

/* Without an empty cache, Turnip hands back the earlier pipeline's code, which has nothing kept. */
Binary *vulkan_build_capturing(Context *context, const CompileUnit *unit, VkPipeline *pipeline,
                               GError **error)
{
    VkPipelineCacheCreateInfo info = { VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO };
    VkPipelineCache cache;
    if (!VULKAN_CALL(error, vkCreatePipelineCache, context->device, &info, NULL, &cache))
        return NULL;
    Binary *binary = g_new0(Binary, 1);
    binary->capture = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                      VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    bool created = create_pipeline(context, unit, cache, binary, error);
    vkDestroyPipelineCache(context->device, cache, NULL);
    *pipeline = binary->pipeline;
    if (created)
        return binary;
    vulkan_free_binary(context, binary);
    return NULL;
}

/* Applications compare this header with their device before they trust a saved cache. */
static bool names_device(const Physical *physical, const void *data, size_t size, GError **error)
{
    const VkPhysicalDeviceProperties *properties = &physical->properties;
    VkPipelineCacheHeaderVersionOne header = { sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                               properties->vendorID, properties->deviceID };
    memcpy(header.pipelineCacheUUID, properties->pipelineCacheUUID, VK_UUID_SIZE);
    if (size >= sizeof header && memcmp(data, &header, sizeof header) == 0)
        return true;
    g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                "the pipeline cache, of %zu bytes, does not start with its device's ids and UUID",
                size);
    return false;
}

static GBytes *read_cache(Context *context, VkPipelineCache cache, GError **error)
{
    size_t size = 0;
    if (!VULKAN_CALL(error, vkGetPipelineCacheData, context->device, cache, &size, NULL))
        return NULL;
    g_autofree void *data = g_malloc0(size + 1);
    return VULKAN_CALL(error, vkGetPipelineCacheData, context->device, cache, &size, data) &&
                   names_device(context->physical, data, size, error)
               ? g_bytes_new(data, size)
               : NULL;
}

/* A cache holds only what was built through it, so the pipeline is built once more. */
GBytes *vulkan_save(Context *context, const CompileUnit *unit, Binary *binary G_GNUC_UNUSED,
                    bool as_ptx G_GNUC_UNUSED, GError **error)
{
    VkPipelineCacheCreateInfo info = { VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO };
    VkPipelineCache cache;
    if (!VULKAN_CALL(error, vkCreatePipelineCache, context->device, &info, NULL, &cache))
        return NULL;
    Binary *cached = build_through(context, unit, cache, error);
    GBytes *saved = cached ? read_cache(context, cache, error) : NULL;
    if (cached)
        vulkan_free_binary(context, cached);
    vkDestroyPipelineCache(context->device, cache, NULL);
    return saved;
}

Binary *vulkan_load(Context *context, const CompileUnit *unit, GBytes *saved, GError **error)
{
    VkPipelineCacheCreateInfo info = { VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = g_bytes_get_size(saved),
                                       .pInitialData = g_bytes_get_data(saved, NULL) };
    VkPipelineCache cache;
    if (!VULKAN_CALL(error, vkCreatePipelineCache, context->device, &info, NULL, &cache))
        return NULL;
    Binary *binary = build_through(context, unit, cache, error);
    vkDestroyPipelineCache(context->device, cache, NULL);
    return binary;
}

void vulkan_free_binary(Context *context, Binary *binary)
{
    vkDestroyPipeline(context->device, binary->pipeline, NULL);
    vkDestroyPipelineLayout(context->device, binary->layout, NULL);
    vkDestroyDescriptorPool(context->device, binary->pool, NULL);
    vkDestroyDescriptorSetLayout(context->device, binary->set_layout, NULL);
    g_free(binary);
}

/* A driver may drop writes past a buffer's range, as lavapipe does, and a stray write would then go
 * unseen. So the range takes in the second guard, unless the shader asks for the buffer's length.
 * A range cannot be empty, but one byte holds no element either. */
static VkDeviceSize range_of(const Value *buffer)
{
    return buffer->is_measured ? MAX(buffer->size, 1) : VK_WHOLE_SIZE;
}

static void bind_buffers(Context *context, const Binary *binary, const Dispatch *dispatch)
{
    const Kernel *kernel = dispatch->kernel;
    for (unsigned i = 0; i <= kernel->params->len; i++) {
        VkDescriptorBufferInfo buffer = { context->uniforms->buffer, 0,
                                          (VkDeviceSize)(MAX(argument_bytes(kernel), 1) + 15) / 16 *
                                              16 };
        VkDescriptorImageInfo image = { .imageLayout = VK_IMAGE_LAYOUT_GENERAL };
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = binary->set,
            .dstBinding = kernel_descriptor(kernel, i),
            .descriptorCount = 1,
            .descriptorType = descriptor_type(kernel, i),
            .pImageInfo = &image,
            .pBufferInfo = &buffer,
        };
        if (i < kernel->params->len && param_is_image(kernel_param(kernel, i))) {
            image.sampler = context->samplers[kernel_param(kernel, i)->address];
            image.imageView = dispatch->values[i].memory->view;
        }
        if (write.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
            buffer = (VkDescriptorBufferInfo){ dispatch->values[i].memory->buffer, BUFFER_GUARD,
                                               range_of(&dispatch->values[i]) };
        if (write.descriptorType != VK_DESCRIPTOR_TYPE_MAX_ENUM)
            vkUpdateDescriptorSets(context->device, 1, &write, 0, NULL);
    }
}

static uint64_t address_of(const Memory *memory, const Param *param G_GNUC_UNUSED)
{
    return memory->address + BUFFER_GUARD;
}

bool vulkan_dispatch(Context *context, Binary *binary, const Dispatch *dispatch, GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    size_t bytes = argument_bytes(kernel);
    g_autofree void *arguments =
        dispatch_pack(dispatch, bytes, vulkan_takes_addresses(kernel) ? address_of : NULL);
    bind_buffers(context, binary, dispatch);
    if (!vulkan_begin(context, error))
        return false;

    VkCommandBuffer commands = context->commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, binary->pipeline);
    if (binary->set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, binary->layout, 0, 1,
                                &binary->set, 0, NULL);
    if (kernel->arg_layout.uniform)
        memcpy(context->uniforms->mapped, arguments, bytes);
    else if (bytes)
        vkCmdPushConstants(commands, binary->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes,
                           arguments);
    vkCmdDispatch(commands, dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    return vulkan_finish(context, error);
}
