/* Asks a physical device what it has, and chooses what to enable. */
#include "backends/requirements.h"
#include "backends/vulkan/vulkan.h"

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

static void note(Physical *physical, const char *name, bool has)
{
    g_hash_table_insert(physical->has, (char *)name, GINT_TO_POINTER(has));
}

bool vulkan_has(const Physical *physical, const char *names)
{
    g_auto(GStrv) alternatives = g_strsplit(names, " or ", -1);
    bool has_any = false;
    for (char **name = alternatives; *name; name++) {
        void *has;
        if (!g_hash_table_lookup_extended(physical->has, *name, NULL, &has))
            g_error("'%s' is not among Vulkan's features", *name);
        has_any |= has != NULL;
    }
    return has_any;
}

bool vulkan_require(const Physical *physical, const char *subject, const char *names,
                    GError **error)
{
    return vulkan_has(physical, names) ||
           skip_lacks(error, SKIP_DEVICE, subject, "%s is not supported", names);
}

static bool meets_requirement(const Physical *physical, const char *given, GError **error)
{
    const char *name = g_str_has_prefix(given, "vulkan:") ? given + strlen("vulkan:") : given;
    if (g_hash_table_contains(physical->has, name))
        return vulkan_require(physical, "requirement", name, error);
    bool is_offered = physical->offered && g_hash_table_contains(physical->offered, name);
    if (name == given && !is_offered)
        return skip_lacks(error, SKIP_DEVICE, "requirement", "%s is not supported", name);
    return skip_lacks(error, SKIP_HARNESS, "requirement", "gpuconform cannot enable %s", name);
}

/* A name that gpuconform knows is no slip, even where the device lacks it. */
static bool check_spelling(const Physical *physical, const Kernel *kernel, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    GHashTableIter each;
    void *name, *has;
    for (g_hash_table_iter_init(&each, physical->has);
         g_hash_table_iter_next(&each, &name, &has);) {
        g_autofree char *spelled =
            g_strconcat(requirement_languages(name) ? "" : "vulkan:", name, NULL);
        if (has || g_strv_contains(kernel->requirements, spelled))
            g_strv_builder_add(builder, spelled);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return requirements_are_spelled(kernel, (const char *const *)names, error);
}

bool vulkan_meets_requirements(const Physical *physical, const Kernel *kernel, GError **error)
{
    if (kernel->requirements && !check_spelling(physical, kernel, error))
        return false;
    for (const char *const *name = kernel->requirements; name && *name; name++) {
        if ((requirement_languages(*name) & LANGUAGE_BIT(LANGUAGE_SPIRV)) &&
            !meets_requirement(physical, *name, error))
            return false;
    }
    return true;
}

/* Links a structure into a chain, just after its head. */
static void chain(void *head, void *structure, VkStructureType type)
{
    VkBaseOutStructure first, added = { .sType = type };
    memcpy(&first, head, sizeof first);
    added.pNext = first.pNext;
    first.pNext = structure;
    memcpy(structure, &added, sizeof added);
    memcpy(head, &first, sizeof first);
}

static void choose_extensions(Physical *physical)
{
    physical->features->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    for (size_t i = 1; i < vulkan_feature_set_count; i++) {
        const FeatureSet *set = &vulkan_feature_sets[i];
        bool is_core = set->core && set->core <= VK_API_VERSION_MINOR(physical->api_version);
        bool is_offered = !is_core && g_hash_table_contains(physical->offered, set->extension);
        if (is_offered)
            g_ptr_array_add(physical->extensions, (char *)set->extension);
        if (set->extension)
            note(physical, set->extension, is_core || is_offered);
        if (set->structure && (is_core || is_offered))
            chain(physical->features, &physical->features[i], set->type);
    }
}

static void choose_features(Physical *physical)
{
    vkGetPhysicalDeviceFeatures2(physical->handle, (void *)physical->features);
    for (size_t i = 0; i < vulkan_feature_set_count; i++) {
        VkBool32 *on = physical->features[i].on;
        /* Once the memory model is enabled, no shader may use the Device scope without its second
         * feature. Every atomic operation on a buffer uses that scope. */
        bool is_harmful = physical->features[i].sType ==
                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES &&
                          !on[1];
        for (size_t k = 0; k < MAX_FEATURES; k++) {
            const char *name = vulkan_feature_sets[i].features[k];
            on[k] = on[k] && name && !is_harmful;
            if (name)
                note(physical, name, on[k]);
            if (on[k])
                g_ptr_array_add(physical->enabled, (char *)name);
        }
    }
}

static void query_properties(Physical *physical)
{
#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name##_PROPERTIES
    VkPhysicalDeviceProperties2 all = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2 };
    chain(&all, &physical->maintenance3, TYPE(MAINTENANCE_3));
    chain(&all, &physical->subgroups, TYPE(SUBGROUP));
    if (vulkan_has(physical, "VK_KHR_driver_properties"))
        chain(&all, &physical->driver, TYPE(DRIVER));
    if (vulkan_has(physical, "VK_KHR_shader_float_controls"))
        chain(&all, &physical->controls, TYPE(FLOAT_CONTROLS));
    if (vulkan_has(physical, "VK_KHR_maintenance4"))
        chain(&all, &physical->maintenance4, TYPE(MAINTENANCE_4));
    if (vulkan_has(physical, "VK_EXT_subgroup_size_control"))
        chain(&all, &physical->subgroup_sizes, TYPE(SUBGROUP_SIZE_CONTROL));
    vkGetPhysicalDeviceProperties2(physical->handle, &all);
#undef TYPE
}

static void note_properties(Physical *physical)
{
#define MODE(name) note(physical, #name, physical->controls.name)
#define MODES(name) MODE(name##16), MODE(name##32), MODE(name##64)
    MODES(shaderDenormPreserveFloat);
    MODES(shaderDenormFlushToZeroFloat);
    MODES(shaderSignedZeroInfNanPreserveFloat);
    MODES(shaderRoundingModeRTEFloat);
    MODES(shaderRoundingModeRTZFloat);
#undef MODES
#undef MODE
    bool in_compute = physical->subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT;
    VkSubgroupFeatureFlags bits = in_compute ? physical->subgroups.supportedOperations : 0;
#define SUBGROUP(bit) note(physical, #bit, (bits & (bit)) != 0)
    SUBGROUP(VK_SUBGROUP_FEATURE_BASIC_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_VOTE_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_BALLOT_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_CLUSTERED_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_QUAD_BIT);
    SUBGROUP(VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV);
#undef SUBGROUP
    static const char *const versions[] = { "Vulkan 1.0", "Vulkan 1.1", "Vulkan 1.2", "Vulkan 1.3",
                                            "Vulkan 1.4" };
    for (unsigned i = 0; i < G_N_ELEMENTS(versions); i++)
        note(physical, versions[i], VK_API_VERSION_MINOR(physical->api_version) >= i);
}

bool vulkan_query(Physical *physical, GError **error)
{
    physical->offered = offered_extensions(physical->handle, error);
    if (!physical->offered)
        return false;
    physical->has = g_hash_table_new(g_str_hash, g_str_equal);
    physical->features = g_new0(FeatureValues, vulkan_feature_set_count);
    physical->extensions = g_ptr_array_new();
    choose_extensions(physical);
    physical->enabled = g_ptr_array_copy(physical->extensions, NULL, NULL);
    choose_features(physical);
    query_properties(physical);
    note_properties(physical);
    return true;
}

void vulkan_assume(Physical *physical, const char *const *features)
{
    physical->has = g_hash_table_new(g_str_hash, g_str_equal);
    physical->enabled = g_ptr_array_new();
    for (size_t i = 0; i < vulkan_feature_set_count; i++) {
        const FeatureSet *set = &vulkan_feature_sets[i];
        if (set->extension)
            note(physical, set->extension,
                 set->core && set->core <= VK_API_VERSION_MINOR(physical->api_version));
        for (size_t k = 0; k < MAX_FEATURES; k++) {
            if (set->features[k])
                note(physical, set->features[k], g_strv_contains(features, set->features[k]));
        }
    }
    note_properties(physical);
}
