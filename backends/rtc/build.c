/* Compiles a unit, and checks the result before anything can launch it. */
#include "backends/rtc/rtc.h"

/* Both compilers refuse a kernel whose __shared__ variables are more than the architecture has.
 * That is the device's limit and no bug, so the refusal becomes a skip. */
static void name_exceeded_limit(GError **error)
{
    g_autoptr(GRegex) complaint =
        g_regex_new("uses too much shared data \\((0x[0-9a-f]+) bytes, (0x[0-9a-f]+) max\\)|"
                    "local memory \\(([0-9]+)\\) exceeds limit \\(([0-9]+)\\)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!error || !g_regex_match(complaint, (*error)->message, 0, &match))
        return;
    int first = g_match_info_get_match_count(match) - 2;
    g_autofree char *used = g_match_info_fetch(match, first);
    g_autofree char *limit = g_match_info_fetch(match, first + 1);
    g_clear_error(error);
    rtc_lacks_shared_memory(error, g_ascii_strtoull(used, NULL, 0),
                            g_ascii_strtoull(limit, NULL, 0));
}

bool rtc_lacks_shared_memory(GError **error, uint64_t used, uint64_t limit)
{
    return skip_set(error, SKIP_DEVICE, SKIP_ROOM, "work-group memory",
                    "%" G_GUINT64_FORMAT
                    " bytes of work-group memory: the device has %" G_GUINT64_FORMAT,
                    used, limit);
}

static GBytes *compile(const Context *context, const CompileUnit *unit, GBytes **ptx,
                       GError **error)
{
    const Kernel *first = unit->kernels->pdata[0];
    GBytes *code = compiler_run(context, unit->source, unit->options, first->native, ptx, error);
    if (!code && is_users_native(first))
        name_exceeded_limit(error);
    return code;
}

static bool check(const Context *context, const CompileUnit *unit, GBytes *code, GError **error)
{
    return (!is_users_native(unit->kernels->pdata[0]) || signature_check(context, unit, error)) &&
           object_check(context, unit, code, error);
}

/* PTX is not checked itself. A cubin for the architecture of the PTX has the same interface. */
static bool check_as_cubin(const Context *context, const CompileUnit *unit, GError **error)
{
    Context older = *context;
    runtime_device_set_capability(&older.device, compiler_capability(context));
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(options, compiler_architecture_option(&older));
    for (unsigned i = 1; i < unit->options->len; i++)
        g_ptr_array_add(options, g_strdup(unit->options->pdata[i]));
    CompileUnit for_cubin = *unit;
    for_cubin.options = options;
    g_autoptr(GBytes) cubin = compile(&older, &for_cubin, NULL, error);
    return cubin && check(&older, &for_cubin, cubin, error);
}

GBytes *rtc_build(const Context *context, const CompileUnit *unit, GBytes **ptx, GError **error)
{
    const Kernel *first = unit->kernels->pdata[0];
    g_autoptr(GBytes) code = compile(context, unit, ptx, error);
    if (!code)
        return NULL;
    /* A launch with the wrong number of arguments would read past the end of their list. */
    bool fits =
        compiler_gives_ptx(context)
            ? !is_users_native(first) || check_as_cubin(context, unit, error)
            : !(context->compile_only || first->native) || check(context, unit, code, error);
    return fits ? g_steal_pointer(&code) : NULL;
}
