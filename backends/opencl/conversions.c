/* The dialect's conversions in OpenCL C. */
#include "backends/opencl/opencl.h"

static const char *const modes[] = {
    [ROUND_NEAREST_EVEN] = "_rte", [ROUND_TOWARD_ZERO] = "_rtz", [ROUND_UP] = "_rtp",
    [ROUND_DOWN] = "_rtn",         [ROUND_EITHER] = "",
};

bool opencl_define_conversion(const Binding *binding, const char *type, GString *source,
                              GError **error)
{
    if (binding->saturates && dtype_is_float(binding->type))
        return skip_set(error, SKIP_SATURATION, NULL,
                        "sat: OpenCL C saturates only conversions to integers");
    const char *mode = modes[binding->rounding];
    bool has_bool = binding->from == DTYPE_BOOL || binding->type == DTYPE_BOOL;

    g_string_append_printf(source, "#define %s(r, a) ", binding->macro);
    if (g_strcmp0(binding->text, "vload_half") == 0)
        g_string_append(source, "r = vload_half(0, (const half *)&a)\n");
    else if (binding->text)
        g_string_append_printf(source, "vstore_half%s(a, 0, (half *)&r)\n", mode);
    else if (*mode || binding->saturates)
        g_string_append_printf(source, "r = convert_%s%s%s(a)\n", type,
                               binding->saturates ? "_sat" : "", mode);
    else
        g_string_append_printf(source, "r = (%s)%s(a)\n", type, has_bool ? "(bool)" : "");
    return true;
}
