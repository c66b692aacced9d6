/* Compiles a unit, and checks the result before anything can launch it. */
#include "backends/rtc/ptx.h"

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

static void suggest_nvcc(GError **error)
{
    if (error &&
        g_regex_match_simple(
            "(could not|cannot) open source file|[Hh]ost (functions|variables) are not allowed",
            (*error)->message, G_REGEX_RAW, 0))
        g_prefix_error(error, "NVRTC has no standard headers and takes no host code, so the kernel "
                              "may need 'compiler: nvcc'. ");
}

static void keep_names(const CompileUnit *unit, GPtrArray *symbols)
{
    for (unsigned i = 0; i < unit->entries->len; i++)
        g_ptr_array_add(symbols, g_strdup(unit->entries->pdata[i]));
}

static bool has_plain_names(const CompileUnit *unit)
{
    for (unsigned i = 0; i < unit->entries->len; i++) {
        const char *entry = unit->entries->pdata[i];
        if (entry[strspn(entry, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
            return false;
    }
    return true;
}

static bool has_entries(const Context *context, const CompileUnit *unit, GBytes *code)
{
    for (unsigned i = 0; i < unit->entries->len; i++) {
        if (!object_has_entry(context, code, unit->entries->pdata[i]))
            return false;
    }
    return true;
}

/* A plain name is first taken for that of an extern "C" kernel. Where the source compiles, but not
 * with its entry points as C++ names, they are the mistake. */
static GBytes *compile(const Context *context, const CompileUnit *unit, GPtrArray *symbols,
                       GBytes **ptx, GError **error)
{
    const Kernel *first = unit->kernels->pdata[0];
    bool is_users = is_users_native(first), is_plain = !is_users || has_plain_names(unit);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) code =
        is_plain ? NULL : compiler_run_named(context, unit, symbols, ptx, &failure);
    if (code)
        return g_steal_pointer(&code);
    code = compiler_run(context, unit->source, unit->options, first->native, ptx, error);
    if (!code) {
        if (is_users && context->language == LANGUAGE_CUDA)
            suggest_nvcc(error);
        if (is_users)
            name_exceeded_limit(error);
        return NULL;
    }
    if (!is_users || has_entries(context, unit, code)) {
        keep_names(unit, symbols);
        return g_steal_pointer(&code);
    }
    if (ptx)
        g_clear_pointer(ptx, g_bytes_unref);
    GBytes *named = is_plain ? compiler_run_named(context, unit, symbols, ptx, &failure) : NULL;
    if (named)
        return named;
    name_exceeded_limit(&failure);
    if (error_is_skip(failure))
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        backend_mismatch(
            error, "the code has no kernel '%s'%s, or cannot instantiate it. Check 'entry'\n%s",
            first->native->entry, unit->entries->len > 1 ? " or one of a later step" : "",
            failure->message);
    return NULL;
}

static bool check(const Context *context, const CompileUnit *unit, GPtrArray *symbols, GBytes *code,
                  GError **error)
{
    CompileUnit lowered = *unit;
    lowered.entries = symbols;
    return (!is_users_native(unit->kernels->pdata[0]) || signature_check(context, unit, error)) &&
           object_check(context, &lowered, code, error);
}

/* NVRTC's PTX is not checked itself. A cubin for its architecture has the same interface. */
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
    g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) cubin = compile(&older, &for_cubin, symbols, NULL, error);
    return cubin && check(&older, &for_cubin, symbols, cubin, error);
}

/* A driver compiles PTX itself. A target has none, so there ptxas stands in for it. */
static GBytes *build_ptx(const Context *context, const CompileUnit *unit, GPtrArray *symbols,
                         GError **error)
{
    keep_names(unit, symbols);
    if (!ptx_check(unit, error))
        return NULL;
    if (!context->compile_only)
        return g_bytes_new(unit->source, strlen(unit->source) + 1);
    GBytes *cubin = ptxas_assemble(context, unit, NULL, error);
    if (!cubin)
        name_exceeded_limit(error);
    return cubin;
}

GBytes *rtc_build(const Context *context, const CompileUnit *unit, GPtrArray *symbols, GBytes **ptx,
                  GError **error)
{
    if (unit->language == LANGUAGE_PTX)
        return build_ptx(context, unit, symbols, error);
    const Kernel *first = unit->kernels->pdata[0];
    g_autoptr(GBytes) code = compile(context, unit, symbols, ptx, error);
    if (!code)
        return NULL;
    /* A launch with the wrong number of arguments would read past the end of their list. */
    bool fits = compiler_gives_ptx(context)
                    ? !is_users_native(first) || check_as_cubin(context, unit, error)
                    : !(context->compile_only || first->native) ||
                          check(context, unit, symbols, code, error);
    return fits ? g_steal_pointer(&code) : NULL;
}
