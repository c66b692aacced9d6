/* Fills in the DeviceInfo of a physical device. */
#include "backends/vulkan/vulkan.h"

static const LimitNames api_limit_names = {
    .arguments = "maxPushConstantsSize",
    .uniforms = "maxUniformBufferRange",
    .shared = "maxComputeSharedMemorySize",
    .group = "maxComputeWorkGroupInvocations",
    .group_axis = "maxComputeWorkGroupSize",
    .groups = "maxComputeWorkGroupCount",
    .buffer = "maxStorageBufferRange and maxMemoryAllocationSize",
    .memory = "VkMemoryHeap::size",
};

typedef struct {
    Physical *physical;
    uint32_t api_version;
    GHashTable *offered;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceMaintenance3Properties maintenance3;
    VkPhysicalDeviceSubgroupProperties subgroups;
} DeviceQuery;

static GHashTable *offered_extensions(VkPhysicalDevice handle, GError **error)
{
    uint32_t count = 0;
    if (!VULKAN_CALL(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, NULL))
        return NULL;
    g_autofree VkExtensionProperties *extensions = g_new0(VkExtensionProperties, count);
    if (!VULKAN_CALL(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, extensions))
        return NULL;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < count; i++)
        g_hash_table_add(names, g_strdup(extensions[i].extensionName));
    return names;
}

/* Links a structure into a chain if the core version or an extension provides it. */
static void chain(DeviceQuery *query, void *head, void *structure, VkStructureType type,
                  uint32_t core, const char *extension)
{
    if (query->api_version < core) {
        if (!g_hash_table_contains(query->offered, extension))
            return;
        g_ptr_array_add(query->physical->extensions, (char *)extension);
    }
    VkBaseOutStructure first, added = { .sType = type };
    memcpy(&first, head, sizeof first);
    added.pNext = first.pNext;
    first.pNext = structure;
    memcpy(structure, &added, sizeof added);
    memcpy(head, &first, sizeof first);
}

static void query_device(DeviceQuery *query)
{
    Physical *physical = query->physical;
    VkPhysicalDeviceFeatures2 *features = &physical->features;
    features->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain(query, features, &physical->storage16,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, VK_API_VERSION_1_1, NULL);
    chain(query, features, &physical->storage8,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, VK_API_VERSION_1_2,
          VK_KHR_8BIT_STORAGE_EXTENSION_NAME);
    chain(query, features, &physical->narrow_arithmetic,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, VK_API_VERSION_1_2,
          VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME);
    chain(query, features, &physical->atomic64,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, VK_API_VERSION_1_2,
          VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME);
    chain(query, features, &physical->atomic_float,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, UINT32_MAX,
          VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
    chain(query, features, &physical->pointers,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES, VK_API_VERSION_1_1, NULL);
    vkGetPhysicalDeviceFeatures2(physical->handle, features);
    /* Only what kernels use is enabled. Robust access, above all, would hide stray writes. */
    features->features = (VkPhysicalDeviceFeatures){
        .shaderFloat64 = features->features.shaderFloat64,
        .shaderInt64 = features->features.shaderInt64,
        .shaderInt16 = features->features.shaderInt16,
    };

    VkPhysicalDeviceProperties2 properties = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 };
    chain(query, &properties, &query->maintenance3,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, VK_API_VERSION_1_1, NULL);
    chain(query, &properties, &query->driver, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
          VK_API_VERSION_1_2, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
    chain(query, &properties, &physical->controls,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES, VK_API_VERSION_1_2,
          VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
    chain(query, &properties, &query->subgroups,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, VK_API_VERSION_1_1, NULL);
    vkGetPhysicalDeviceProperties2(physical->handle, &properties);
    if (query->subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT)
        physical->subgroup_operations = query->subgroups.supportedOperations;

    /* A device that offers this must have it enabled. */
    static char subset[] = "VK_KHR_portability_subset";
    if (g_hash_table_contains(query->offered, subset))
        g_ptr_array_add(physical->extensions, subset);
}

static void describe_types(DeviceInfo *info, const DeviceQuery *query)
{
#define NEED(types, structure, feature)                                                            \
    {                                                                                              \
        types, physical->structure.feature, #feature                                               \
    }
    const Physical *physical = query->physical;
    const unsigned bytes1 = DTYPE_BIT(DTYPE_BOOL) | DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U8);
    const unsigned bytes2 = DTYPE_BIT(DTYPE_I16) | DTYPE_BIT(DTYPE_U16);
    const struct {
        unsigned types;
        bool present;
        const char *feature;
    } needs[] = {
        NEED(bytes1, storage8, storageBuffer8BitAccess),
        NEED(bytes1, narrow_arithmetic, shaderInt8),
        NEED(bytes2 | TYPES_F16, storage16, storageBuffer16BitAccess),
        NEED(bytes2, features.features, shaderInt16),
        NEED(TYPES_F16, narrow_arithmetic, shaderFloat16),
        NEED(TYPES_INTEGER64, features.features, shaderInt64),
        NEED(TYPES_F64, features.features, shaderFloat64),
    };
#undef NEED
    device_info_add_types(info, TYPES_INTEGER | TYPES_F16 | TYPES_F64);
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        if (!needs[i].present)
            device_info_lack_types(info, needs[i].types, SKIP_DEVICE, "%s is not supported",
                                   needs[i].feature);
    }

    static const struct {
        unsigned types;
        const char *extension;
    } newer[] = {
        { TYPES_BF16, "VK_KHR_shader_bfloat16" },
        { DTYPE_BIT(DTYPE_F8E4M3FN) | DTYPE_BIT(DTYPE_F8E5M2), "VK_EXT_shader_float8" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(newer); i++) {
        bool has = g_hash_table_contains(query->offered, newer[i].extension);
        device_info_lack_types(info, newer[i].types, has ? SKIP_HARNESS : SKIP_DEVICE,
                               has ? "the device has %s, which gpuconform does not use"
                                   : "%s is not supported",
                               newer[i].extension);
    }
}

bool vulkan_has(const Physical *physical, const char *feature)
{
#define HAS(structure, name) (strcmp(feature, #name) == 0 && physical->structure.name)
    return HAS(atomic64, shaderBufferInt64Atomics) || HAS(atomic64, shaderSharedInt64Atomics) ||
           HAS(atomic_float, shaderBufferFloat32Atomics) ||
           HAS(atomic_float, shaderBufferFloat32AtomicAdd) ||
           HAS(atomic_float, shaderBufferFloat64Atomics) ||
           HAS(atomic_float, shaderBufferFloat64AtomicAdd) ||
           HAS(atomic_float, shaderSharedFloat32Atomics) ||
           HAS(atomic_float, shaderSharedFloat32AtomicAdd) ||
           HAS(atomic_float, shaderSharedFloat64Atomics) ||
           HAS(atomic_float, shaderSharedFloat64AtomicAdd);
#undef HAS
}

static void describe_features(DeviceInfo *info, const DeviceQuery *query)
{
    bool has_subgroups = query->physical->subgroup_operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    const char *not_compiled = "it would test the GLSL compiler and never reach the driver";
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        device_info_add_feature(info, feature);
    device_info_lack_feature(info, FEATURE_STATIC_ASSERT, SKIP_API, "%s", not_compiled);
    device_info_lack_feature(info, FEATURE_HEADERS, SKIP_API, "%s", not_compiled);
    device_info_lack_feature(info, FEATURE_WRAPPING_SHIFTS, SKIP_API,
                             "SPIR-V leaves a shift by the width or more undefined");
    if (!has_subgroups)
        device_info_lack_feature(info, FEATURE_SUBGROUPS, SKIP_DEVICE,
                                 "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT is not supported");
    if (g_hash_table_contains(query->offered, "VK_KHR_maintenance8"))
        device_info_lack_feature(
            info, FEATURE_SIGNED_REMAINDER, SKIP_HARNESS,
            "the device has VK_KHR_maintenance8, which gpuconform does not use");
    else
        device_info_lack_feature(info, FEATURE_SIGNED_REMAINDER, SKIP_DEVICE,
                                 "VK_KHR_maintenance8 is not supported");
}

/* A mode counts for a width only if every width that must share it has it too. */
static bool has_mode(const VkBool32 has[3], int width, VkShaderFloatControlsIndependence freedom)
{
    if (freedom == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
        return has[width];
    if (freedom == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY)
        return width == 1 ? has[1] : has[0] && has[2];
    return has[0] && has[1] && has[2];
}

static void describe_float_controls(DeviceInfo *info,
                                    const VkPhysicalDeviceFloatControlsProperties *controls)
{
#define BY_WIDTH(mode)                                                                             \
    {                                                                                              \
        controls->mode##16, controls->mode##32, controls->mode##64                                 \
    }
    const VkBool32 subnormals[] = BY_WIDTH(shaderDenormPreserveFloat);
    const VkBool32 specials[] = BY_WIDTH(shaderSignedZeroInfNanPreserveFloat);
    const VkBool32 nearest[] = BY_WIDTH(shaderRoundingModeRTEFloat);
#undef BY_WIDTH
    const Dtype types[] = { DTYPE_F16, DTYPE_F32, DTYPE_F64 };
    for (int width = 0; width < 3; width++)
        info->traits[types[width]] = (FloatTraits){
            .keeps_subnormals = has_mode(subnormals, width, controls->denormBehaviorIndependence),
            .keeps_specials = specials[width],
            .rounding = has_mode(nearest, width, controls->roundingModeIndependence)
                            ? ROUND_NEAREST_EVEN
                            : ROUND_EITHER,
        };
}

static void describe_limits(DeviceInfo *info, const DeviceQuery *query)
{
    const VkPhysicalDeviceLimits *limits = &query->physical->properties.limits;
    info->limit_names = api_limit_names;
    info->max_group_size =
        MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]);
    for (int axis = 0; axis < 3; axis++) {
        info->max_group_axes[axis] = limits->maxComputeWorkGroupSize[axis];
        info->max_groups[axis] = limits->maxComputeWorkGroupCount[axis];
    }
    info->max_buffer_bytes = MIN((uint64_t)limits->maxStorageBufferRange + BUFFER_GUARD,
                                 query->maintenance3.maxMemoryAllocationSize);
    info->lacks_large_subscripts = "SPIR-V takes a 32-bit subscript as signed";
    info->max_shared_bytes = limits->maxComputeSharedMemorySize;
    info->max_argument_bytes = limits->maxPushConstantsSize;
    info->max_uniform_bytes = MIN(limits->maxUniformBufferRange, VULKAN_UNIFORM_BYTES);
}

static char *version_text(uint32_t version)
{
    return g_strdup_printf("%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                           VK_API_VERSION_PATCH(version));
}

static void describe_names(DeviceInfo *info, const DeviceQuery *query)
{
    const VkPhysicalDeviceProperties *properties = &query->physical->properties;
    const VkPhysicalDeviceDriverProperties *driver = &query->driver;
    info->name = g_strndup(properties->deviceName, sizeof properties->deviceName);
    info->driver_name = g_strndup(driver->driverName, sizeof driver->driverName);
    info->driver_version = *driver->driverInfo
                               ? g_strndup(driver->driverInfo, sizeof driver->driverInfo)
                               : version_text(properties->driverVersion);
    info->api_version = version_text(properties->apiVersion);
    g_autofree char *build = g_base64_encode(properties->pipelineCacheUUID, VK_UUID_SIZE);
    info->identity = g_strjoin(" ", info->name, info->driver_version, build, NULL);

    /* The name's first word identifies the driver, except that Intel's two drivers share theirs. */
    g_autofree char *family = driver->driverID == VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA
                                  ? g_strdup("anv")
                                  : g_strndup(info->driver_name, strcspn(info->driver_name, " "));
    bool is_cpu = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    info->family = g_strdup_printf("%s %s", family, is_cpu && *family ? "" : info->name);
}

DeviceInfo *vulkan_describe(Physical *physical, unsigned index, uint32_t api_version,
                            GError **error)
{
    g_autoptr(GHashTable) offered = offered_extensions(physical->handle, error);
    if (!offered)
        return NULL;
    DeviceQuery query = { physical, api_version, offered };
    physical->extensions = g_ptr_array_new();
    physical->api_version = api_version;
    query_device(&query);

    DeviceInfo *info = device_info_new(index, "Vulkan");
    info->contract = "vulkan";
    info->languages = LANGUAGE_BIT(LANGUAGE_GLSL) | LANGUAGE_BIT(LANGUAGE_SPIRV);
    info->frontend = FRONTEND_GLSLANG;
    info->subgroup_size = query.subgroups.subgroupSize;
    describe_names(info, &query);
    describe_types(info, &query);
    describe_float_controls(info, &physical->controls);
    describe_limits(info, &query);
    describe_features(info, &query);
    return info;
}
