/* Images stay in the general layout, which every use accepts. */
#include "backends/vulkan/vulkan.h"

static const VkImageSubresourceRange whole_image = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1 };

static bool make_general(Context *context, const Memory *image, GError **error)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->image,
        .subresourceRange = whole_image,
    };
    if (!vulkan_begin(context, error))
        return false;
    vkCmdPipelineBarrier(context->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return vulkan_finish(context, error);
}

bool vulkan_create_image(Context *context, Memory *image, VkImageCreateInfo info, GError **error)
{
    VkDevice device = context->device;
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (!VULKAN_CALL(error, vkCreateImage, device, &info, NULL, &image->image))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image->image, &needs);
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = (VkImageViewType)info.imageType,
        .format = info.format,
        .subresourceRange = whole_image,
    };
    return vulkan_allocate_for(context, image, needs, false, error) &&
           VULKAN_CALL(error, vkBindImageMemory, device, image->image, image->memory, 0) &&
           VULKAN_CALL(error, vkCreateImageView, device, &view, NULL, &image->view) &&
           make_general(context, image, error);
}

Memory *vulkan_allocate_image(Context *context, ImageShape shape, GError **error)
{
    /* Every device can sample and store these. */
    static const VkFormat formats[TEXELS_COUNT] = {
        VK_FORMAT_R32G32B32A32_SFLOAT,
        VK_FORMAT_R16G16B16A16_SFLOAT,
        VK_FORMAT_R8G8B8A8_UNORM,
    };
    VkImageCreateInfo info = {
        .imageType = VK_IMAGE_TYPE_2D,
        .format = formats[shape.texels],
        .extent = { shape.width, shape.height, 1 },
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
    };
    Memory *image = g_new0(Memory, 1);
    if (vulkan_create_image(context, image, info, error))
        return image;
    vulkan_free_memory(context, image);
    return NULL;
}

/* The bytes between rows are copied in both directions too, which exposes a driver that ignores the
 * pitch. */
bool vulkan_transfer_image(Context *context, Memory *image, ImageShape shape, void *host,
                           size_t pitch, bool to_device, GError **error)
{
    const Memory *staging = context->staging;
    uint32_t band = (uint32_t)(VULKAN_STAGING_BYTES / pitch);
    for (uint32_t top = 0; top < shape.height; top += band) {
        VkBufferImageCopy region = {
            .bufferRowLength = (uint32_t)(pitch / texel_bytes(shape.texels)),
            .imageSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 },
            .imageOffset = { 0, (int32_t)top, 0 },
            .imageExtent = { shape.width, MIN(band, shape.height - top), 1 },
        };
        char *rows = (char *)host + top * pitch;
        size_t bytes = region.imageExtent.height * pitch;
        memcpy(staging->mapped, rows, bytes);
        if (!vulkan_begin(context, error))
            return false;
        if (to_device)
            vkCmdCopyBufferToImage(context->commands, staging->buffer, image->image,
                                   VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        else
            vkCmdCopyImageToBuffer(context->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                                   staging->buffer, 1, &region);
        if (!vulkan_finish(context, error))
            return false;
        if (!to_device)
            memcpy(rows, staging->mapped, bytes);
    }
    return true;
}
