#include "suites/user/amber/opencl_kernel.h"

static char *without_comments(const char *code)
{
    g_autoptr(GRegex) comment =
        g_regex_new("//[^\\n]*|/\\*.*?(\\*/|\\z)", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace_literal(comment, code, -1, 0, " ", 0, NULL);
}

/* Returns what stands between the last declaration and the kernel's name, and then the kernel's
 * parameters; or NULL. */
static GStrv find_kernel(const ScriptPipeline *pipeline)
{
    g_autofree char *code = without_comments(pipeline->shader->code);
    g_autofree char *entry = g_regex_escape_string(pipeline->entry, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:\\A|[;}])([^;{}]*?)\\b%s\\s*\\(([^()]*)\\)\\s*\\{", entry);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match(regex, code, 0, &match))
        return NULL;
    return g_memdup2((char *[]){ g_match_info_fetch(match, 1), g_match_info_fetch(match, 2), NULL },
                     3 * sizeof(char *));
}

/* Without the attribute, the size is in the first three specialisation constants. */
void opencl_kernel_size(const ScriptPipeline *pipeline, Native *native)
{
    g_auto(GStrv) kernel = find_kernel(pipeline);
    g_auto(GStrv) required = g_regex_split_simple(
        "reqd_work_group_size\\s*\\(\\s*(\\d{1,9})\\s*,\\s*(\\d{1,9})\\s*,\\s*(\\d{1,9})",
        kernel ? kernel[0] : "", G_REGEX_RAW, 0);
    native->dimensions = 3;
    for (unsigned axis = 0; axis < 3; axis++) {
        native->group[axis] = 1;
        for (unsigned i = 0; i < pipeline->constants->len; i++) {
            ScriptConstant constant = g_array_index(pipeline->constants, ScriptConstant, i);
            native->group[axis] = constant.id == axis ? constant.bits : native->group[axis];
        }
        if (g_strv_length(required) > 3)
            native->group[axis] = (uint32_t)g_ascii_strtoull(required[axis + 1], NULL, 10);
    }
}

/* clspv numbers the descriptors of set 0 as the arguments, at least up to the first scalar. */
static const ScriptBinding *find_argument(const ScriptPipeline *pipeline, const char *parameter,
                                          unsigned number, bool follows_scalar)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\b(\\w+)\\s*$", parameter, G_REGEX_RAW, 0);
    const char *name = parts[0] ? parts[1] : NULL;
    for (unsigned i = pipeline->bindings->len; i--;) {
        const ScriptBinding *given = &g_array_index(pipeline->bindings, ScriptBinding, i);
        if (given->name ? g_strcmp0(given->name, name) == 0
                        : given->binding == number && !given->set && !given->element &&
                              (given->is_argument || !follows_scalar))
            return given;
    }
    return NULL;
}

GPtrArray *opencl_kernel_arguments(Script *script, const ScriptPipeline *pipeline)
{
    GPtrArray *arguments = g_ptr_array_new();
    g_auto(GStrv) kernel = find_kernel(pipeline);
    if (!kernel) {
        scan_lacks(&script->scanner, "clspv to find the parameters of the kernel '%.80s'",
                   pipeline->entry);
        return arguments;
    }
    g_auto(GStrv) parameters =
        g_strsplit(strcmp(g_strstrip(kernel[1]), "void") != 0 ? kernel[1] : "", ",", CASE_MAX_KEYS);
    bool follows_scalar = false;
    for (unsigned i = 0; parameters[i] && scan_goes_on(&script->scanner); i++) {
        const ScriptBinding *given = find_argument(pipeline, parameters[i], i, follows_scalar);
        if (!given)
            scan_lacks(&script->scanner, "clspv to bind the parameter '%.80s'",
                       g_strstrip(parameters[i]));
        else
            g_ptr_array_add(arguments, (void *)given);
        follows_scalar |= given && given->is_scalar;
    }
    return arguments;
}
