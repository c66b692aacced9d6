/* The dialect's conversions in GLSL, which has one for each pair of types. */
#include "backends/vulkan/vulkan.h"

static bool has_rounding(const DeviceInfo *info, const Binding *binding, GError **error)
{
    Dtype to = binding->type;
    if (binding->rounding == ROUND_EITHER)
        return true;
    if (binding->text)
        return skip_set(error, SKIP_ROUNDING, NULL, "rounding mode: PackHalf2x16 takes none");
    if (!dtype_is_float(to))
        return (binding->rounding == ROUND_TOWARD_ZERO && dtype_is_float(binding->from)) ||
               skip_set(error, SKIP_ROUNDING, NULL,
                        "rounding mode: Vulkan's conversions to integers truncate");
    if (binding->rounding != ROUND_NEAREST_EVEN)
        return skip_set(error, SKIP_ROUNDING, NULL,
                        "rounding mode: GLSL cannot name one for a conversion, and "
                        "shaders declare only RoundingModeRTE");
    return info->traits[to].rounding == ROUND_NEAREST_EVEN ||
           skip_set(error, SKIP_ROUNDING, NULL,
                    "rounding mode: RoundingModeRTE cannot be declared for %s", dtypes[to].name);
}

bool vulkan_define_conversion(Context *context, const Binding *binding, GString *source,
                              GError **error)
{
    if (binding->saturates)
        return skip_set(error, SKIP_SATURATION, NULL,
                        "sat: SPIR-V for Vulkan has no saturating conversion to %s",
                        dtypes[binding->type].name);
    if (binding->text && binding->from == DTYPE_F64)
        return skip_lacks(error, "storage", "PackHalf2x16 takes only f32");
    if (!has_rounding(context->info, binding, error))
        return false;
    bool has_bool = binding->from == DTYPE_BOOL || binding->type == DTYPE_BOOL;

    g_string_append_printf(source, "#define %s(r, a) r = ", binding->macro);
    if (g_strcmp0(binding->text, "vload_half") == 0)
        g_string_append(source, "unpackHalf2x16(u32(a)).x\n");
    else if (binding->text)
        g_string_append(source, "u16(packHalf2x16(vec2(a, 0.0)))\n");
    else
        g_string_append_printf(source, "%s(%s(a))\n", source_scalar_name(binding->type),
                               has_bool ? "bool" : "");
    return true;
}
