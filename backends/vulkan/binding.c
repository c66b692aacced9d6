/* Writes a launch's descriptors, and makes the blocks, images and samplers that they need. */
#include "backends/vulkan/vulkan.h"

/* A user's buffer gets every usage at once. It then moves only once, so an address that one step
 * stores is still right in a later step. */
bool vulkan_prepare_buffers(Context *context, const PipelinePlan *plan, const Dispatch *dispatch,
                            GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    VkBufferUsageFlags usage = context->get_address ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0;
    if (kernel->native)
        usage |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    for (unsigned i = 0; vulkan_takes_addresses(kernel) && i < kernel->params->len; i++) {
        if (param_is_buffer(kernel_param(kernel, i)) &&
            !vulkan_add_usage(context, dispatch->values[i].memory, usage, error))
            return false;
    }
    for (unsigned i = 0; i < plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(plan, i);
        if (each->param != NO_PARAM &&
            (each->kind == DESCRIPTOR_UNIFORM || each->image.kind == IMAGE_TEXELS) &&
            !vulkan_add_usage(context, dispatch->values[each->param].memory, usage, error))
            return false;
    }
    return true;
}

static bool make_sampler(Context *context, const Descriptor *descriptor, Memory *made,
                         GError **error)
{
    static const VkSamplerAddressMode modes[] = {
        [WRAP_BORDER] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
        [WRAP_EDGE] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [WRAP_NONE] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    const SamplerState *state = &descriptor->sampler;
    VkFilter filter = state->is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .addressModeU = modes[state->wrap],
        .addressModeV = modes[state->wrap],
        .addressModeW = modes[state->wrap],
        .borderColor = descriptor->has_integer_border ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                                      : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
        .unnormalizedCoordinates = !state->is_normalized,
    };
    return VULKAN_CALL(error, vkCreateSampler, context->device, &info, NULL, &made->sampler);
}

static VkExtent3D extent_of(const ImageView *image)
{
    return (VkExtent3D){ image->size[0], image->size[1], image->size[2] };
}

static bool copy_image(Context *context, const Descriptor *descriptor, const Memory *buffer,
                       const Memory *image, bool to_image, GError **error)
{
    VkBufferImageCopy region = {
        .bufferOffset = BUFFER_GUARD + descriptor->offset,
        .imageSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 },
        .imageExtent = extent_of(&descriptor->image),
    };
    if (!vulkan_begin(context, error))
        return false;
    if (to_image)
        vkCmdCopyBufferToImage(context->commands, buffer->buffer, image->image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    else
        vkCmdCopyImageToBuffer(context->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                               buffer->buffer, 1, &region);
    return vulkan_finish(context, error);
}

/* Shows a buffer as texels. */
static bool make_view(Context *context, const Descriptor *descriptor, const Memory *buffer,
                      Memory *made, GError **error)
{
    VkFormat format = (VkFormat)descriptor->format->api;
    if (descriptor->image.kind == IMAGE_TEXELS) {
        VkBufferViewCreateInfo info = { VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                        .buffer = buffer->buffer, .format = format,
                                        .offset = BUFFER_GUARD + descriptor->offset,
                                        .range = descriptor->range };
        return VULKAN_CALL(error, vkCreateBufferView, context->device, &info, NULL, &made->texels);
    }
    VkImageCreateInfo info = {
        .imageType = (VkImageType)(VK_IMAGE_TYPE_1D + descriptor->image.kind - IMAGE_1D),
        .format = format,
        .extent = extent_of(&descriptor->image),
        .usage = descriptor->kind == DESCRIPTOR_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT
                                                              : VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    return vulkan_create_image(context, made, info, error) &&
           copy_image(context, descriptor, buffer, made, true, error);
}

static Memory *make_block(Context *context, DescriptorKind kind, GBytes *contents, GError **error)
{
    size_t size = g_bytes_get_size(contents);
    Memory *block =
        vulkan_allocate_mapped(context, (MAX(size, 1) + 15) / 16 * 16,
                               kind == DESCRIPTOR_UNIFORM ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                          : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                               error);
    if (block && size)
        memcpy(block->mapped, g_bytes_get_data(contents, NULL), size);
    return block;
}

/* A driver may drop writes past a buffer's range, as lavapipe does, and a stray write would then go
 * unseen. So the range takes in the second guard, unless the case limits it or the shader asks for
 * the buffer's length. A range cannot be empty, but one byte holds no element either. */
static VkDeviceSize range_of(const Descriptor *descriptor, const Value *buffer)
{
    size_t rest = MAX(buffer->size - descriptor->offset, 1);
    return descriptor->range     ? MIN(descriptor->range, rest)
           : buffer->is_measured ? rest
                                 : VK_WHOLE_SIZE;
}

bool vulkan_bind(Context *context, VkDescriptorSet set, const Descriptor *descriptor,
                 const Dispatch *dispatch, GBytes *arguments, Memory **made, GError **error)
{
    VkDescriptorBufferInfo buffer = { .range = VK_WHOLE_SIZE };
    VkDescriptorImageInfo image = { .imageLayout = VK_IMAGE_LAYOUT_GENERAL };
    if (descriptor->param == NO_PARAM) {
        *made = make_block(context, descriptor->kind,
                           descriptor->contents ? descriptor->contents : arguments, error);
        if (!*made)
            return false;
        buffer.buffer = (*made)->buffer;
    } else {
        const Value *value = &dispatch->values[descriptor->param];
        *made = g_new0(Memory, 1);
        if ((descriptor_has_sampler(descriptor) &&
             !make_sampler(context, descriptor, *made, error)) ||
            (descriptor->format && !make_view(context, descriptor, value->memory, *made, error)))
            return false;
        image.sampler = (*made)->sampler;
        if (value->memory) {
            image.imageView = descriptor->format ? (*made)->view : value->memory->view;
            buffer =
                (VkDescriptorBufferInfo){ value->memory->buffer, BUFFER_GUARD + descriptor->offset,
                                          range_of(descriptor, value) };
        }
        if (buffer.range < descriptor->read_bytes)
            return backend_mismatch(
                error,
                "the shader reads %" G_GUINT64_FORMAT " bytes of the uniform block at set %u, "
                "binding %u, but '%s' gives it only %" G_GUINT64_FORMAT,
                descriptor->read_bytes, descriptor->set, descriptor->binding,
                kernel_param(dispatch->kernel, (unsigned)descriptor->param)->name, buffer.range);
    }
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = descriptor->binding,
        .dstArrayElement = descriptor->element,
        .descriptorCount = 1,
        .descriptorType = (VkDescriptorType)descriptor->kind,
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
        .pTexelBufferView = &(*made)->texels,
    };
    vkUpdateDescriptorSets(context->device, 1, &write, 0, NULL);
    return true;
}

bool vulkan_copy_back(Context *context, const Descriptor *descriptor, const Dispatch *dispatch,
                      const Memory *made, GError **error)
{
    return !descriptor_is_copied_back(descriptor, dispatch->kernel) ||
           copy_image(context, descriptor, dispatch->values[descriptor->param].memory, made, false,
                      error);
}
