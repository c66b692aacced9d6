/* Checks a user's PTX against its case. A driver is given PTX as text, so no cubin can be asked. */
#include "backends/rtc/ptx.h"

/* The groups of the first match, which are empty strings where they took no part; or NULL. */
static GStrv match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, text, 0, &found))
        return NULL;
    int count = g_regex_get_capture_count(regex);
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(found, i + 1);
        groups[i] = group ? group : g_strdup("");
    }
    return groups;
}

/* A declaration is like ".param .u64 .ptr .align 1 x" or ".param .align 8 .b8 x[24]". Compilers
 * give pointers, integers and textures the same types, so only floats are told apart. */
static bool takes(const char *declaration, const Param *given)
{
    g_auto(GStrv) type =
        match("\\.([busf])(8|16|32|64|128)\\b[^[]*(?:\\[\\s*(\\d+))?", declaration);
    if (!type || !type[0] || !type[1] || !type[2])
        return false;
    uint64_t bytes = g_ascii_strtoull(type[1], NULL, 10) / 8 *
                     (*type[2] ? g_ascii_strtoull(type[2], NULL, 10) : 1);
    if (param_is_buffer(given))
        return bytes == sizeof(uint64_t) && *type[0] != 'f';
    if (bytes != param_size(given) || (strstr(declaration, ".ptr") && !given->is_zero))
        return false;
    return given->kind == PARAM_BYTES || *type[0] == 'b' ||
           (*type[0] == 'f' ? dtype_is_float(given->type) : dtype_passes_as_integer(given->type));
}

static bool check_parameters(const Kernel *kernel, char *list, GError **error)
{
    const char *entry = kernel->native->entry;
    g_auto(GStrv) declarations = g_strsplit(g_strstrip(g_strdelimit(list, "\t\n", ' ')), ",", -1);
    g_autoptr(GPtrArray) arguments = passed_arguments(kernel);
    if (arguments->len != g_strv_length(declarations))
        return backend_mismatch(error, "the kernel '%s' takes %u arguments, but the case gives %u",
                                entry, g_strv_length(declarations), arguments->len);
    for (unsigned i = 0; i < arguments->len; i++) {
        g_autofree char *given = param_describe(arguments->pdata[i], "array");
        if (!takes(declarations[i], arguments->pdata[i]))
            return backend_mismatch(error,
                                    "argument %u of the kernel '%s' is '%s', but the case gives %s",
                                    i + 1, entry, g_strstrip(declarations[i]), given);
    }
    return true;
}

static bool check_group(const Kernel *kernel, const char *directives, GError **error)
{
    g_auto(GStrv) sizes =
        match("\\.reqntid\\s+(\\d+)(?:\\s*,\\s*(\\d+))?(?:\\s*,\\s*(\\d+))?", directives);
    uint64_t required[3];
    bool fits = true;
    for (int axis = 0; sizes && axis < 3; axis++) {
        required[axis] = MAX(g_ascii_strtoull(sizes[axis], NULL, 10), 1);
        fits &= required[axis] == kernel_group(kernel, axis);
    }
    return fits || backend_mismatch(
                       error,
                       "the kernel requires groups of %u x %u x %u, but the launch has "
                       "%u x %u x %u. Give it that 'group_size'",
                       (unsigned)required[0], (unsigned)required[1], (unsigned)required[2],
                       kernel_group(kernel, 0), kernel_group(kernel, 1), kernel_group(kernel, 2));
}

bool ptx_check(const CompileUnit *unit, GError **error)
{
    g_autoptr(GRegex) comment =
        g_regex_new("\"[^\"\n]*\"|//[^\n]*|/\\*.*?\\*/", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, unit->source, -1, 0, " ", 0, NULL);
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        const Kernel *kernel = unit->kernels->pdata[i];
        g_autofree char *name = g_regex_escape_string(unit->entries->pdata[i], -1);
        g_autofree char *pattern =
            g_strdup_printf("\\.entry\\s+%s(?![\\w$])\\s*+(?:\\(([^)]*)\\))?+([^{;]*)\\{", name);
        g_auto(GStrv) head = match(pattern, code ? code : unit->source);
        if (!head)
            return backend_mismatch(error, "the PTX has no kernel '%s'. Check 'entry'",
                                    kernel->native->entry);
        if (!check_parameters(kernel, head[0], error) || !check_group(kernel, head[1], error))
            return false;
    }
    return true;
}
