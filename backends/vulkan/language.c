/* Which operations, conversions and arguments GLSL has on a device, and how it is compiled. */
#include "backends/source.h"
#include "backends/vulkan/builtins.h"
#include "backends/vulkan/vulkan.h"

static bool map_operation(const Context *context, const Need *need, NeedMapping *mapping,
                          GError **error)
{
    const BuiltinMapping *row = mapping_find(vulkan_mappings, need);
    const char *name = need->op->name, *type = dtypes[need->dtype].name;
    if (!row && need->op->kind == OPERATION_SUBGROUP_COLLECTIVE)
        return skip_lacks(error, SKIP_HARNESS, name,
                          "%s needs shaderSubgroupExtendedTypes, which gpuconform does not use",
                          type);
    if (!row)
        return skip_set(error, SKIP_API, SKIP_OPERATION, type,
                        "%s: SPIR-V for Vulkan has no such instruction for %s", name, type);
    if (row->needs && !vulkan_has(context->physical, row->needs))
        return skip_lacks(error, SKIP_DEVICE, name, "%s is not supported", row->needs);
    *mapping = mapping_for_lanes(row, need->lanes);
    return true;
}

/* Why a conversion cannot have its rounding mode, with no reason if it can. */
static Lack lacks_rounding(const DeviceInfo *info, const Conversion *conversion)
{
    Dtype to = conversion->to;
    if (conversion->rounding == ROUND_EITHER)
        return (Lack){ 0 };
    if (conversion->in_storage)
        return (Lack){ SKIP_API, "PackHalf2x16 takes none" };
    if (!dtype_is_float(to))
        return conversion->rounding == ROUND_TOWARD_ZERO && dtype_is_float(conversion->from)
                   ? (Lack){ 0 }
                   : (Lack){ SKIP_API, "Vulkan's conversions to integers truncate" };
    if (conversion->rounding == ROUND_TOWARD_ZERO)
        return (Lack){ SKIP_HARNESS, "gpuconform does not use RoundingModeRTZ" };
    if (conversion->rounding != ROUND_NEAREST_EVEN)
        return (Lack){ SKIP_API, "Vulkan rounds only to nearest even or toward zero" };
    if (info->traits[to].rounding != ROUND_NEAREST_EVEN)
        return (Lack){ SKIP_DEVICE, source_pattern("RoundingModeRTE cannot be declared for %s",
                                                   dtypes[to].name) };
    return (Lack){ 0 };
}

static bool map_conversion(const Context *context, const Conversion *conversion,
                           NeedMapping *mapping, GError **error)
{
    if (conversion->saturates)
        return skip_set(error, dtype_in(conversion->to, TYPES_FP8) ? SKIP_HARNESS : SKIP_API,
                        SKIP_SATURATION, NULL,
                        "sat: SPIR-V for Vulkan has no saturating conversion to %s",
                        dtypes[conversion->to].name);
    if (conversion->in_storage && conversion->from == DTYPE_F64)
        return skip_lacks(error, SKIP_API, "storage", "PackHalf2x16 takes only f32");
    Lack lack = lacks_rounding(context->info, conversion);
    if (lack.why)
        return skip_set(error, lack.kind, SKIP_ROUNDING, NULL, "rounding mode: %s", lack.why);
    if (conversion->in_storage)
        mapping->pattern = conversion->from == DTYPE_F16 ? "unpackHalf2x16(uint($a)).x"
                                                         : "$T(packHalf2x16(vec2($a, 0.0)))";
    else if (conversion->from == DTYPE_BOOL || conversion->to == DTYPE_BOOL)
        mapping->pattern = "$T(bool($a))";
    else
        mapping->pattern = "$T($a)";
    return true;
}

bool vulkan_map_need(Context *context, const Need *need, NeedMapping *mapping, GError **error)
{
    if (need->lanes > 4)
        return source_lacks_lanes(need, error, "Vulkan's vectors have at most 4 lanes");
    switch (need->kind) {
    case NEED_OPERATION:
        return map_operation(context, need, mapping, error);
    case NEED_CONVERSION:
        return map_conversion(context, &need->conversion, mapping, error);
    case NEED_LIMIT:
        return skip_set(error, SKIP_API, SKIP_LIMIT_NAME, NULL,
                        "%s: GLSL has no names for the limits of types", limit_names[need->limit]);
    default:
        return true;
    }
}

/* Any other refusal is the build's to report. */
static bool check_native_support(const Context *context, const Kernel *kernel, GError **error)
{
    CompileUnit unit = { 0 };
    vulkan_list_native(context, kernel, &unit);
    g_autoptr(GError) refusal = unit.refusal;
    g_free(unit.source);
    g_free(unit.length_strides);
    g_bytes_unref(unit.spirv);
    if (!error_is_skip(refusal))
        return true;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

bool vulkan_check_support(Context *context, const Kernel *kernel, GError **error)
{
    const Physical *physical = context->physical;
    bool uniform = kernel->arg_layout.uniform;
    static const char *const by_bytes[2][2] = {
        { "storagePushConstant8", "storagePushConstant16" },
        { "uniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer16BitAccess" },
    };

    unsigned by_value = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        by_value |= param_is_value(param) ? param_types(param) : 0;
    }
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        unsigned bytes = dtype_bytes(type);
        if (!dtype_in(type, by_value) || bytes > 2)
            continue;
        g_autofree char *subject = g_strconcat(dtypes[type].name, " argument", NULL);
        if (!vulkan_require(physical, subject, by_bytes[uniform][bytes - 1], error))
            return false;
    }
    return vulkan_check_limits(context, kernel, error) &&
           (!kernel->native || check_native_support(context, kernel, error));
}

/* A constant's id is its place in the list, as in the printed source. */
static void list_constants(const Kernel *kernel, GArray *constants)
{
    g_auto(Needs) needs = kernel_needs(kernel);
    for (unsigned i = 0; i < needs.list->len; i++) {
        if (needs_at(&needs, i)->kind == NEED_SPECIALIZED)
            g_array_append_vals(constants, needs_at(&needs, i), 1);
    }
}

void vulkan_list(Context *context, CompileUnit *unit)
{
    const Kernel *kernel = unit->kernels->pdata[0];
    if (kernel->native) {
        g_ptr_array_add(unit->entries, g_strdup(kernel->native->entry));
        vulkan_list_native(context, kernel, unit);
        return;
    }
    list_constants(kernel, unit->constants);
    unit->language = LANGUAGE_GLSL;
    source_print(unit, &glsl_syntax, context, vulkan_map_need);
    g_ptr_array_set_size(unit->entries, 0);
    g_ptr_array_add(unit->entries, g_strdup("main"));
    if (unit->source_only)
        return;
    /* Vulkan has no fast-math option: it is what a module without float controls gets. Such a
     * module keeps NoContraction, because it is still judged by the bounds of single operations. */
    bool is_fast = source_build_features(unit) & FEATURE_BIT(FEATURE_FAST_MATH);
    unit->spirv = vulkan_compile_printed(context->physical, is_fast ? NULL : context->info,
                                         unit->source, &unit->refusal);
}
