/* Checks the images that are made of a case's arrays against the shader and the device. */
#include "backends/vulkan/module_checks.h"

/* The words of an OpTypeImage. */
enum { SAMPLED_TYPE = 2, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };

#define ONE(name, spirv)                                                                           \
    {                                                                                              \
#name, name, spirv                                                                         \
    }
#define BY_CHANNELS(n, kind, ending)                                                               \
    {                                                                                              \
        ONE(VK_FORMAT_R##n##_##kind, SpvImageFormatR##n##ending),                                  \
            ONE(VK_FORMAT_R##n##G##n##_##kind, SpvImageFormatRg##n##ending),                       \
            ONE(VK_FORMAT_R##n##G##n##B##n##_##kind, SpvImageFormatUnknown),                       \
            ONE(VK_FORMAT_R##n##G##n##B##n##A##n##_##kind, SpvImageFormatRgba##n##ending)          \
    }
/* By whether they are normalized, by the type of a channel, and by the number of channels. */
static const TexelFormat formats[2][DTYPE_COUNT][4] = {
    { [DTYPE_F32] = BY_CHANNELS(32, SFLOAT, f),
      [DTYPE_F16] = BY_CHANNELS(16, SFLOAT, f),
      [DTYPE_I32] = BY_CHANNELS(32, SINT, i),
      [DTYPE_I16] = BY_CHANNELS(16, SINT, i),
      [DTYPE_I8] = BY_CHANNELS(8, SINT, i),
      [DTYPE_U32] = BY_CHANNELS(32, UINT, ui),
      [DTYPE_U16] = BY_CHANNELS(16, UINT, ui),
      [DTYPE_U8] = BY_CHANNELS(8, UINT, ui) },
    { [DTYPE_I16] = BY_CHANNELS(16, SNORM, Snorm),
      [DTYPE_I8] = BY_CHANNELS(8, SNORM, Snorm),
      [DTYPE_U16] = BY_CHANNELS(16, UNORM, ),
      [DTYPE_U8] = BY_CHANNELS(8, UNORM, ) },
};

static const char *declared_format(uint32_t spirv)
{
    for (size_t i = 0; i < (size_t)2 * DTYPE_COUNT * 4; i++) {
        const TexelFormat *format = &formats[i % 2][i / 8][i / 2 % 4];
        if (format->spirv == spirv)
            return format->name;
    }
    return NULL;
}

/* The type in which a shader reads the channels. */
static Dtype read_as(const ImageView *image)
{
    return image->is_normalized || dtype_is_float(image->channel)
               ? DTYPE_F32
               : dtype_integer(4, dtype_in(image->channel, TYPES_SIGNED));
}

bool vulkan_fit_image(const Module *module, Instruction type, const char *name,
                      Descriptor *descriptor, GError **error)
{
    const ImageView *image = &descriptor->image;
    const char *declared = type[FORMAT] ? declared_format(type[FORMAT]) : "";
    if ((type[DIM] > SpvDim3D && type[DIM] != SpvDimBuffer) || type[DEPTH] == 1 || type[ARRAYED] ||
        type[MULTISAMPLED] || !declared)
        return skip_lacks(error, SKIP_HARNESS, "image",
                          "gpuconform makes no cube, layered, depth or multisampled images, and "
                          "none with packed channels");
    if (image->kind != IMAGE_TEXELS && image->kind != IMAGE_1D + type[DIM])
        return backend_mismatch(error,
                                "the shader's image has %u dimensions, but '%s' is given with %u. "
                                "Check its 'size'",
                                type[DIM] + 1, name, image->kind - IMAGE_1D + 1);
    const TexelFormat *format = &formats[image->is_normalized][image->channel][image->channels - 1];
    descriptor->format = format;
    if (type[FORMAT] && type[FORMAT] != format->spirv)
        return backend_mismatch(error,
                                "the shader's image is %s, but '%s' is given as %s. Check its "
                                "'channels', 'dtype' and 'normalized'",
                                declared, name, format->name);
    Dtype read = module_dtype(module_definition(module, type[SAMPLED_TYPE]));
    /* From SPIR-V 1.4 on, each instruction may choose whether integers have a sign. */
    if (dtype_is_float(read) != dtype_is_float(read_as(image)) ||
        (read != read_as(image) && module->version < 4))
        return backend_mismatch(error,
                                "the shader's image holds %s, but '%s' is given as %s. Check its "
                                "'dtype' and 'normalized'",
                                dtypes[read].name, name, format->name);
    size_t texel = (size_t)image->channels * dtype_bytes(image->channel);
    if (descriptor->offset % texel)
        return backend_mismatch(error, "the offset of '%s' is not a whole number of texels", name);
    bool is_unnormalized =
        descriptor->kind == DESCRIPTOR_COMBINED && !descriptor->sampler.is_normalized;
    return !is_unnormalized || image->kind != IMAGE_3D ||
           backend_mismatch(error, "the sampler of '%s' needs 'normalized: true' in 3 dimensions",
                            name);
}

static bool check_size(const VkPhysicalDeviceLimits *limits, const ImageView *image, GError **error)
{
#define LIMIT(name)                                                                                \
    {                                                                                              \
        limits->name, #name                                                                        \
    }
    const struct {
        uint32_t most;
        const char *name;
    } sides[] = {
        [IMAGE_1D] = LIMIT(maxImageDimension1D),
        [IMAGE_2D] = LIMIT(maxImageDimension2D),
        [IMAGE_3D] = LIMIT(maxImageDimension3D),
        [IMAGE_TEXELS] = LIMIT(maxTexelBufferElements),
    };
#undef LIMIT
    uint32_t longest = MAX(image->size[0], MAX(image->size[1], image->size[2]));
    return longest <= sides[image->kind].most ||
           skip_lacks(error, SKIP_DEVICE, "image", "a side of %u texels: the limit is %u (%s)",
                      longest, sides[image->kind].most, sides[image->kind].name);
}

static bool check_format(const Physical *physical, const Descriptor *descriptor, bool is_filtered,
                         GError **error)
{
#define USE(name)                                                                                  \
    {                                                                                              \
        VK_FORMAT_FEATURE_##name##_BIT, "VK_FORMAT_FEATURE_" #name "_BIT"                          \
    }
    static const struct {
        VkFormatFeatureFlags bit;
        const char *name;
    } uses[] = {
        [DESCRIPTOR_SAMPLER] = USE(SAMPLED_IMAGE_FILTER_LINEAR),
        [DESCRIPTOR_COMBINED] = USE(SAMPLED_IMAGE),
        [DESCRIPTOR_SAMPLED_IMAGE] = USE(SAMPLED_IMAGE),
        [DESCRIPTOR_STORAGE_IMAGE] = USE(STORAGE_IMAGE),
        [DESCRIPTOR_UNIFORM_TEXELS] = USE(UNIFORM_TEXEL_BUFFER),
        [DESCRIPTOR_STORAGE_TEXELS] = USE(STORAGE_TEXEL_BUFFER),
    };
#undef USE
    bool is_buffer = descriptor->image.kind == IMAGE_TEXELS;
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(physical->handle, (VkFormat)descriptor->format->api,
                                        &offered);
    DescriptorKind use = is_filtered ? DESCRIPTOR_SAMPLER : descriptor->kind;
    if (!((is_buffer ? offered.bufferFeatures : offered.optimalTilingFeatures) & uses[use].bit))
        return skip_lacks(error, SKIP_DEVICE, "image", "%s does not have %s",
                          descriptor->format->name, uses[use].name);
    /* A copy must start at a multiple of the texel's size, and the guard is no multiple of 3. */
    return is_buffer || descriptor->image.channels != 3 ||
           skip_lacks(error, SKIP_HARNESS, "image", "gpuconform makes none with 3 channels");
}

/* A sampler that stands alone is taken to be used with every image that has none. */
bool vulkan_check_images(const Physical *physical, PipelinePlan *plan, GError **error)
{
    bool any_filters = false, any_floats = false;
    for (unsigned i = 0; i < plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(plan, i);
        any_filters |= each->kind == DESCRIPTOR_SAMPLER && each->sampler.is_linear;
        any_floats |= each->kind == DESCRIPTOR_SAMPLED_IMAGE && read_as(&each->image) == DTYPE_F32;
    }
    for (unsigned i = 0; i < plan->descriptors->len; i++) {
        Descriptor *each = plan_descriptor(plan, i);
        bool has_floats = each->format ? read_as(&each->image) == DTYPE_F32 : any_floats;
        bool is_filtered = each->kind == DESCRIPTOR_COMBINED
                               ? each->sampler.is_linear
                               : each->kind == DESCRIPTOR_SAMPLED_IMAGE && any_filters &&
                                     (has_floats || !any_floats);
        each->has_integer_border = !has_floats;
        if (each->format && physical->handle &&
            !(check_size(&physical->properties.limits, &each->image, error) &&
              check_format(physical, each, is_filtered, error)))
            return false;
    }
    return true;
}
