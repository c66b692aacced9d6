#include "backends/vulkan/features.h"
#include "harness/repro/repro_source.h"

G_GNUC_PRINTF(3, 4)
static void need(ReproSource *repro, const char *what, const char *condition, ...)
{
    va_list arguments;
    va_start(arguments, condition);
    g_autofree char *test = g_strdup_vprintf(condition, arguments);
    va_end(arguments);
    g_autofree char *line = g_strdup_printf("    require(%s, \"%s\");\n", test, what);
    if (!strstr(repro->needs->str, line))
        g_string_append(repro->needs, line);
}

static void need_extension(ReproSource *repro, const char *name)
{
    need(repro, name, "strstr(device_text(device, CL_DEVICE_EXTENSIONS), \"%s\")", name);
}

/* Native code may name any extension: compilers only warn of one that they lack, and the pragma may
 * be in a comment or under an #if. So it is taken to need only those of the floating-point types,
 * and only if the device had the type. */
void repro_opencl_needs(ReproSource *repro, const json_t *extensions, const char *native_code)
{
    static const char *const types[][2] = { { "f16", "cl_khr_fp16" }, { "f64", "cl_khr_fp64" } };
    for (size_t i = 0; i < json_array_size(extensions); i++)
        need_extension(repro, json_string_value(json_array_get(extensions, i)));
    for (size_t i = 0; native_code && i < G_N_ELEMENTS(types); i++) {
        g_autofree char *pragma =
            g_strdup_printf("\n#pragma OPENCL EXTENSION %s : enable", types[i][1]);
        if (strstr(native_code, pragma) && !json_object_get(repro->spec.device->lacks, types[i][0]))
            need_extension(repro, types[i][1]);
    }
}

/* The variables and `has` are those of Vulkan's template. */
static char *vulkan_condition(const char *name)
{
    if (g_str_has_prefix(name, "Vulkan 1."))
        return g_strdup_printf("minor >= %s", name + strlen("Vulkan 1."));
    if (g_str_has_prefix(name, "VK_SUBGROUP_FEATURE_"))
        return g_strdup_printf("(subgroups.supportedOperations & %s)", name);
    if (g_regex_match_simple("^shader(Denorm|SignedZero|RoundingMode)", name, 0, 0))
        return g_strdup_printf("controls.%s", name);
    return g_strdup_printf("device_has(\"%s\")", name);
}

static void need_vulkan(ReproSource *repro, const char *names)
{
    g_auto(GStrv) parts = g_strsplit(names, " or ", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *name = *part;
        *part = vulkan_condition(name);
    }
    g_autofree char *condition = g_strjoinv(" || ", parts);
    need(repro, names, "%s", condition);
}

void repro_vulkan_needs(ReproSource *repro, const Module *module, const json_t *kernel)
{
    g_autoptr(GArray) needs = module_needs(module);
    for (unsigned i = 0; i < needs->len; i++)
        need_vulkan(repro, g_array_index(needs, ModuleNeed, i).needs);
    if (record_flag(kernel, "addresses"))
        need_vulkan(repro, "bufferDeviceAddress");
    /* The module does not show that its remainders have negative operands. */
    if (record_flag(kernel, "signed_remainder"))
        need_vulkan(repro, "maintenance8");
    if (record_flag(json_object_get(kernel, "pipeline"), "full_subgroups"))
        need_vulkan(repro, "computeFullSubgroups");
    int size = (int)member_integer(kernel, "subgroup_size");
    if (!size)
        return;
    need_vulkan(repro, "subgroupSizeControl");
    need(repro, "the kernel's subgroup size",
         "(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) &&\n"
         "            sizes.minSubgroupSize <= %d && %d <= sizes.maxSubgroupSize",
         size, size);
}

static bool was_enabled(const ReproSource *repro, const char *name)
{
    return name &&
           g_ptr_array_find_with_equal_func(repro->spec.device->enabled, name, g_str_equal, NULL);
}

char *repro_vulkan_features(const ReproSource *repro)
{
    GString *rows = g_string_new(NULL);
    for (size_t i = 0; i < vulkan_feature_set_count; i++) {
        const FeatureSet *set = &vulkan_feature_sets[i];
        g_autoptr(GString) names = g_string_new(NULL);
        for (int k = 0, count = 0, next = 0; k < MAX_FEATURES; k++) {
            if (!was_enabled(repro, set->features[k]))
                continue;
            g_string_append(names, !count ? "" : count % 3 ? ", " : ",\n        ");
            if (k != next)
                g_string_append_printf(names, "[%d] = ", k);
            g_string_append_printf(names, "\"%s\"", set->features[k]);
            next = k + 1;
            count++;
        }
        /* On an older device, an extension stands in for what was core in the run. */
        bool is_plain_core = set->core && !set->structure;
        if (i && !names->len && !is_plain_core && !was_enabled(repro, set->extension))
            continue;
        g_string_append_printf(rows, "    { \"%s\", %u", set->extension ? set->extension : "",
                               set->core);
        if (!i || names->len)
            g_string_append_printf(rows, ", %u", set->type);
        if (names->len)
            g_string_append_printf(rows, ",%s{ %s }", names->len > 50 ? "\n      " : " ",
                                   names->str);
        g_string_append(rows, " },\n");
    }
    return g_string_free(rows, false);
}
