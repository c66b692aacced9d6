/* Prepares native GLSL and SPIR-V. No float controls are added to them. */
#include "backends/vulkan/vulkan.h"

static bool append_defines(GString *source, const char *const *options, GError **error)
{
    for (; *options; options++) {
        const char *option = *options, *value = strchr(option, '=');
        if (!g_str_has_prefix(option, "-D") || strchr(option, '\n'))
            return backend_mismatch(
                error, "GLSL takes only options of the form -DNAME[=VALUE], not '%s'", option);
        g_string_append_printf(source, "#define %.*s %s\n", (int)strcspn(option + 2, "="),
                               option + 2, value ? value + 1 : "1");
    }
    return true;
}

/* Nothing but comments may stand before #version, so what is added goes just after it. */
static char *complete_glsl(const Kernel *kernel, GError **error)
{
    const char *code = kernel->native->code;
    g_autoptr(GRegex) version = g_regex_new(
        "\\A(?:\\s|//[^\n]*|/\\*.*?\\*/)*+#[ \t]*version\\b(?://[^\n]*|/\\*.*?\\*/|[^\n])*+\n",
        G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int head = 0;
    if (g_regex_match(version, code, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &head);
    unsigned lines = 0;
    for (int i = 0; i < head; i++)
        lines += code[i] == '\n';

    GString *source = head ? g_string_new_len(code, head) : g_string_new("#version 450\n");
    g_string_append(source, "#extension GL_GOOGLE_cpp_style_line_directive : require\n");
    append_defines(source, kernel->native->options, error);
    size_t added = source->len;
    SourceLocation start = kernel->origin.file ? kernel->origin : (SourceLocation){ "kernel" };
    start.line = MAX(start.line, 1) + lines;
    print_line_directive(source, start);
    g_string_append(source, code + head);
    g_autofree char *layout =
        g_strdup_printf("layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n",
                        kernel_group(kernel, 0), kernel_group(kernel, 1), kernel_group(kernel, 2));
    if (!vulkan_declares_local_size(source->str))
        g_string_insert(source, (gssize)added, layout);
    return g_string_free(source, false);
}

/* The minor version of SPIR-V that a target such as "spv1.4" or "vulkan1.2" asks for. */
static unsigned oldest_version(const Kernel *kernel)
{
    static const unsigned of_vulkan[] = { 0, 3, 5, NEWEST_SPIRV };
    const char *target = kernel_setup(kernel)->target_env;
    const char *dot = target ? strrchr(target, '.') : NULL;
    if (!dot)
        return OLDEST_SPIRV;
    unsigned minor = (unsigned)g_ascii_digit_value(dot[1]);
    return strstr(target, "spv") ? MIN(minor, NEWEST_SPIRV)
                                 : of_vulkan[MIN(minor, G_N_ELEMENTS(of_vulkan) - 1)];
}

static GBytes *take_spirv(const Physical *physical, const Kernel *kernel, GError **error)
{
    const Native *native = kernel->native;
    /* The second word of every binary module contains zero bytes, and text contains none. */
    if (strlen(native->code) == native->bytes)
        return vulkan_translate(physical, vulkan_assemble, native->code,
                                MAX(oldest_version(kernel), OLDEST_SPIRV), VULKAN_INVALID_MODULE,
                                error);
    g_autoptr(GBytes) spirv = g_bytes_new(native->code, native->bytes);
    return vulkan_accept_module(physical, spirv, VULKAN_INVALID_MODULE, error)
               ? g_steal_pointer(&spirv)
               : NULL;
}

void vulkan_list_native(const Context *context, const Kernel *kernel, CompileUnit *unit)
{
    const Native *native = kernel->native;
    GError **refusal = &unit->refusal;
    unit->language = native->language;
    if (native->language == LANGUAGE_GLSL)
        unit->source = complete_glsl(kernel, refusal);
    if (unit->source_only || *refusal)
        return;
    if (native->language == LANGUAGE_GLSL) {
        unit->spirv = vulkan_translate(
            context->physical, vulkan_compile_glsl, unit->source, oldest_version(kernel),
            "glslang made invalid SPIR-V; the driver never saw it", refusal);
    } else if (*native->options) {
        backend_mismatch(refusal, "SPIR-V takes no compiler options");
    } else {
        unit->spirv = take_spirv(context->physical, kernel, refusal);
    }
    if (unit->spirv && !vulkan_inspect(context, kernel, unit))
        g_clear_pointer(&unit->spirv, g_bytes_unref);
}
