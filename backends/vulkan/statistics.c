/* What --dump keeps of a pipeline: the module as text, and whatever the driver shows through
 * VK_KHR_pipeline_executable_properties. */
#include "backends/vulkan/vulkan.h"

#include <inttypes.h>

#define TYPE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_KHR
/* Calls a function of the extension, which the loader does not export. */
#define EXTENSION_CALL(error, function, device, ...)                                               \
    vulkan_check(((PFN_##function)vkGetDeviceProcAddr(device, #function))(device, __VA_ARGS__),    \
                 #function, error)

static void append_statistic(GString *text, const VkPipelineExecutableStatisticKHR *statistic)
{
    g_string_append_printf(text, "%.*s: ", (int)sizeof statistic->name, statistic->name);
    if (statistic->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR)
        g_string_append(text, statistic->value.b32 ? "true\n" : "false\n");
    else if (statistic->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR)
        g_string_append_printf(text, "%" PRId64 "\n", statistic->value.i64);
    else if (statistic->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
        g_string_append_printf(text, "%" PRIu64 "\n", statistic->value.u64);
    else
        g_string_append_printf(text, "%g\n", statistic->value.f64);
}

static bool add_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                           Dump *dump, GError **error)
{
    uint32_t count = 0;
    if (!EXTENSION_CALL(error, vkGetPipelineExecutableStatisticsKHR, device, executable, &count,
                        NULL))
        return false;
    g_autofree VkPipelineExecutableStatisticKHR *all =
        g_new0(VkPipelineExecutableStatisticKHR, count + 1);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = TYPE(EXECUTABLE_STATISTIC);
    if (!EXTENSION_CALL(error, vkGetPipelineExecutableStatisticsKHR, device, executable, &count,
                        all))
        return false;
    for (uint32_t i = 0; i < count; i++)
        append_statistic(dump->statistics, &all[i]);
    return true;
}

typedef VkPipelineExecutableInternalRepresentationKHR Representation;

static bool get_representations(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                                uint32_t *count, Representation *all, GError **error)
{
    return EXTENSION_CALL(error, vkGetPipelineExecutableInternalRepresentationsKHR, device,
                          executable, count, all);
}

/* The driver is asked for their number, then for their sizes, and then for their bytes. */
static bool add_representations(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                                Dump *dump, GError **error)
{
    uint32_t count = 0;
    if (!get_representations(device, executable, &count, NULL, error))
        return false;
    g_autofree Representation *all = g_new0(Representation, count + 1);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = TYPE(EXECUTABLE_INTERNAL_REPRESENTATION);
    if (!get_representations(device, executable, &count, all, error))
        return false;
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < count; i++)
        g_ptr_array_add(room, all[i].pData = g_malloc0(all[i].dataSize + 1));
    if (!get_representations(device, executable, &count, all, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *title = g_ascii_strdown(all[i].name, (gssize)strnlen(all[i].name, 100));
        g_autofree char *number = g_strdup_printf("%u-", executable->executableIndex + 1);
        g_autofree char *name = g_strconcat(executable->executableIndex ? number : "", title,
                                            all[i].isText ? ".txt" : ".bin", NULL);
        dump_add(dump, name, all[i].pData, all[i].isText ? strlen(all[i].pData) : all[i].dataSize);
    }
    return true;
}

static bool add_executables(VkDevice device, VkPipeline pipeline, Dump *dump, GError **error)
{
    uint32_t count = 0;
    bool succeeded =
        EXTENSION_CALL(error, vkGetPipelineExecutablePropertiesKHR, device,
                       (&(VkPipelineInfoKHR){ TYPE(INFO), NULL, pipeline }), &count, NULL);
    for (uint32_t i = 0; succeeded && i < count; i++) {
        VkPipelineExecutableInfoKHR executable = { TYPE(EXECUTABLE_INFO), NULL, pipeline, i };
        if (count > 1)
            g_string_append_printf(dump->statistics, "Executable: %u\n", i + 1);
        succeeded = add_statistics(device, &executable, dump, error) &&
                    add_representations(device, &executable, dump, error);
    }
    return succeeded;
}

/* A driver keeps all this only if it is asked to, so a second pipeline is built. The one that is
 * judged stays as an application would have it. */
bool vulkan_dump(Context *context, const CompileUnit *unit, Binary *binary, Dump *dump,
                 GError **error)
{
    vulkan_dump_module(unit, dump);
    if (!binary || !vulkan_has(context->physical, "pipelineExecutableInfo"))
        return true;
    VkPipeline pipeline;
    Binary *captured = vulkan_build_capturing(context, unit, &pipeline, error);
    if (!captured)
        return false;
    bool succeeded = add_executables(context->device, pipeline, dump, error);
    vulkan_free_binary(context, captured);
    return succeeded;
}
