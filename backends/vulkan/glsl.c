/* GLSL to SPIR-V. Nothing is optimised here, so that the driver gets each instruction. */
#include "backends/vulkan/vulkan.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(glslang_shader_t, glslang_shader_delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(glslang_program_t, glslang_program_delete)

static glslang_input_t input_for(const char *source, unsigned minor)
{
    static bool initialised;
    if (!initialised)
        initialised = glslang_initialize_process();
    return (glslang_input_t){
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = minor < 3    ? GLSLANG_TARGET_VULKAN_1_0
                          : minor <= 4 ? GLSLANG_TARGET_VULKAN_1_1
                          : minor == 5 ? GLSLANG_TARGET_VULKAN_1_2
                                       : GLSLANG_TARGET_VULKAN_1_3,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0 | minor << 8,
        .code = source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = glslang_default_resource(),
    };
}

/* The preprocessor runs first, so that comments, macros and #if count as they do for the compiler.
 */
bool vulkan_declares_local_size(const char *source)
{
    const glslang_input_t input = input_for(source, NEWEST_SPIRV);
    g_autoptr(glslang_shader_t) shader = glslang_shader_create(&input);
    return glslang_shader_preprocess(shader, &input) &&
           g_regex_match_simple("\\blayout\\s*\\([^;{]*\\blocal_size_[xyz](_id)?\\s*=",
                                glslang_shader_get_preprocessed_code(shader), G_REGEX_RAW, 0);
}

/* Extensions for compute shaders that glslang gained after version 12. Any other name that it does
 * not know is taken for a mistake. */
static const char too_new[] =
    "extension not supported: (GL_(?:KHR_(?:cooperative_matrix|shader_subgroup_rotate)|"
    "EXT_(?:bfloat16|float_e4m3|float_e5m2|integer_dot_product|expect_assume|long_vector|"
    "maximal_reconvergence|shader_quad_control|control_flow_attributes2|shader_64bit_indexing|"
    "spec_constant_composites)|NV_(?:cooperative_matrix2|cooperative_vector|"
    "shader_atomic_fp16_vector)))\\b";

static void refuse(const char *log, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(too_new, log, G_REGEX_RAW, 0);
    const glslang_resource_t *most = glslang_default_resource();
    if (g_strv_length(parts) > 1)
        skip_lacks(error, SKIP_HARNESS, "GLSL extension",
                   "the glslang in gpuconform is too old for %s. Compile the shader with a newer "
                   "one, and give the SPIR-V",
                   parts[1]);
    else if (strstr(log, "too large; see gl_MaxComputeWorkGroupSize"))
        skip_lacks(error, SKIP_HARNESS, "local size",
                   "glslang takes at most %d x %d x %d (gl_MaxComputeWorkGroupSize)",
                   most->max_compute_work_group_size_x, most->max_compute_work_group_size_y,
                   most->max_compute_work_group_size_z);
    else
        backend_build_failed(error, "glslang refused the kernel; the driver never saw it", log);
}

GBytes *vulkan_compile_glsl(const char *source, unsigned minor, GError **error)
{
    const glslang_input_t input = input_for(source, minor);
    g_autoptr(glslang_shader_t) shader = glslang_shader_create(&input);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input)) {
        refuse(glslang_shader_get_info_log(shader), error);
        return NULL;
    }
    g_autoptr(glslang_program_t) program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    if (!glslang_program_link(program, input.messages)) {
        refuse(glslang_program_get_info_log(program), error);
        return NULL;
    }
    glslang_program_SPIRV_generate_with_options(
        program, input.stage, &(glslang_spv_options_t){ .disable_optimizer = true });
    return g_bytes_new(glslang_program_SPIRV_get_ptr(program),
                       glslang_program_SPIRV_get_size(program) * sizeof(uint32_t));
}
