/* Prepares native GLSL and SPIR-V. No float controls are added to them. */
#include "backends/vulkan/vulkan.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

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

/* The preprocessor runs first, so that comments, macros and #if count as they do for the compiler.
 */
static bool declares_local_size(const char *source)
{
    const glslang_input_t input = { .language = GLSLANG_SOURCE_GLSL,
                                    .stage = GLSLANG_STAGE_COMPUTE,
                                    .client = GLSLANG_CLIENT_VULKAN,
                                    .client_version = GLSLANG_TARGET_VULKAN_1_1,
                                    .code = source,
                                    .default_version = 450,
                                    .messages =
                                        GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
                                    .target_language = GLSLANG_TARGET_SPV,
                                    .target_language_version = GLSLANG_TARGET_SPV_1_3,
                                    .resource = glslang_default_resource() };
    static bool initialised;
    if (!initialised)
        initialised = glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    bool declares =
        glslang_shader_preprocess(shader, &input) &&
        g_regex_match_simple("\\blayout\\s*\\([^;{]*\\blocal_size_[xyz](_id)?\\s*=",
                             glslang_shader_get_preprocessed_code(shader), G_REGEX_RAW, 0);
    glslang_shader_delete(shader);
    return declares;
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
    if (!declares_local_size(source->str))
        g_string_insert(source, (gssize)added, layout);
    return g_string_free(source, false);
}

static GBytes *compile_glsl(const char *source, GError **error)
{
    GBytes *spirv = vulkan_compile_native(source, error);
    if (spirv || !strstr((*error)->message, "too large; see gl_MaxComputeWorkGroupSize"))
        return spirv;
    const glslang_resource_t *most = glslang_default_resource();
    g_clear_error(error);
    skip_lacks(error, SKIP_HARNESS, "local size",
               "glslang takes at most %d x %d x %d (gl_MaxComputeWorkGroupSize)",
               most->max_compute_work_group_size_x, most->max_compute_work_group_size_y,
               most->max_compute_work_group_size_z);
    return NULL;
}

static GBytes *take_spirv(const Physical *physical, const Native *native, GError **error)
{
    /* The second word of every binary module contains zero bytes, and text contains none. */
    g_autoptr(GBytes) spirv = strlen(native->code) == native->bytes
                                  ? vulkan_assemble(native->code, error)
                                  : g_bytes_new(native->code, native->bytes);
    if (!spirv)
        return NULL;
    size_t bytes;
    const uint32_t *words = g_bytes_get_data(spirv, &bytes);
    unsigned minor = bytes >= 8 ? words[1] >> 8 & 0xff : 0;
    /* Vulkan 1.1 takes SPIR-V up to 1.3, and 1.2 up to 1.5. */
    unsigned needed = minor <= 3 ? 1 : minor <= 5 ? 2 : 3;
    const char *complaint = "the SPIR-V is not valid for Vulkan; the driver never saw it";
    if (!vulkan_validate(spirv, needed, complaint, error))
        return NULL;
    /* The validator also takes modules in the other byte order. */
    if (words[0] != 0x07230203)
        backend_build_failed(error, complaint, "its words are not in the host's byte order");
    else if (needed > VK_API_VERSION_MINOR(physical->api_version))
        skip_because(error, SKIP_DEVICE, "SPIR-V 1.%u: it needs Vulkan 1.%u", minor, needed);
    else
        return g_steal_pointer(&spirv);
    return NULL;
}

void vulkan_list_native(const Context *context, const Kernel *kernel, CompileUnit *unit)
{
    const Native *native = kernel->native;
    GError **refusal = &unit->refusal;
    unit->language = native->language;
    if (native->language == LANGUAGE_GLSL) {
        unit->source = complete_glsl(kernel, refusal);
        unit->spirv = *refusal ? NULL : compile_glsl(unit->source, refusal);
    } else if (*native->options) {
        backend_mismatch(refusal, "SPIR-V takes no compiler options");
    } else {
        unit->spirv = take_spirv(context->physical, native, refusal);
    }
    if (unit->spirv && !vulkan_inspect(context, kernel, unit))
        g_clear_pointer(&unit->spirv, g_bytes_unref);
}
