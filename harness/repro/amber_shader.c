#include "harness/repro/amber_shader.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool module_has_floats(const Module *module, unsigned width)
{
    return module_find(module, NULL, SpvOpTypeFloat, ANY_OPERAND, width);
}

/* Whether two operations could be fused or rearranged, which the module forbids and GLSL allows. */
static bool could_contract(const Module *module)
{
    unsigned count = 0;
    bool has_loop = false;
    for (Instruction at = module->first; at < module->end; at += instruction_words(at)) {
        uint32_t opcode = instruction_opcode(at);
        count += opcode == SpvOpFAdd || opcode == SpvOpFSub || opcode == SpvOpFMul ||
                 opcode == SpvOpFDiv || opcode == SpvOpVectorTimesScalar ||
                 (opcode == SpvOpExtInst && at[4] == GLSLstd450Fma);
        has_loop |= opcode == SpvOpLoopMerge;
    }
    return count > !has_loop;
}

static bool has_more_than_glsl(const Module *module, bool with_controls)
{
    return could_contract(module) ||
           module_find(module, NULL, SpvOpDecorate, ANY_OPERAND, SpvDecorationFPRoundingMode) ||
           module_find(module, NULL, SpvOpDecorate, ANY_OPERAND, SpvDecorationSpecId) ||
           !module_find(module, NULL, SpvOpMemoryModel, ANY_OPERAND, SpvMemoryModelGLSL450) ||
           (with_controls &&
            module_find(module, NULL, SpvOpExecutionModeId, ANY_OPERAND, ANY_OPERAND));
}

/* A conversion that truncates does so only by the mode. */
static bool needs_controls(const ShrunkBug *bug, const Module *module)
{
    return bug->needs_module || module_find(module, NULL, SpvOpExecutionMode, ANY_OPERAND,
                                            SpvExecutionModeRoundingModeRTZ);
}

bool amber_glsl_has_need(const ShrunkBug *bug, const Module *module, const char *need)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^shader(?:Denorm|SignedZero|RoundingMode)\\w+Float(\\d+)$", need, G_REGEX_RAW, 0);
    if (parts[1])
        return needs_controls(bug, module) &&
               module_has_floats(module, (unsigned)g_ascii_strtoull(parts[1], NULL, 10));
    return needs_controls(bug, module) ||
           !g_regex_match_simple("FloatControls2|float_controls", need, G_REGEX_RAW, 0);
}

/* The modes for widths that the module has no floats of are left out. */
static char *float_controls(const Module *module, const char *source)
{
    static const char *const names[] = { "DenormPreserve", "DenormFlushToZero",
                                         "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                         "RoundingModeRTZ" };
    GString *lines = g_string_new(NULL);
    Instruction mode = NULL;
    while ((mode = module_find(module, mode, SpvOpExecutionMode, ANY_OPERAND, ANY_OPERAND))) {
        uint32_t control = mode[2] - SpvExecutionModeDenormPreserve;
        if (control < G_N_ELEMENTS(names) && module_has_floats(module, mode[3]))
            g_string_append_printf(
                lines,
                "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], "
                "capabilities = [%u], %u, %u); // %s\n",
                SpvCapabilityDenormPreserve + control, mode[2], mode[3], names[control]);
    }
    if (lines->len && !strstr(source, "GL_EXT_spirv_intrinsics"))
        g_string_prepend(lines, "#extension GL_EXT_spirv_intrinsics : require\n");
    return g_string_free(lines, false);
}

static void replace(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *old = *text;
    *text = g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

char *amber_glsl(const ShrunkBug *bug, const BugLaunch *launch, const Module *module)
{
    /* Amber ends a shader at the first END, wherever that stands, and compiles GLSL only up to
     * SPIR-V 1.5. */
    if (!launch->source || strstr(launch->source, "END") || module->version > 5 ||
        (launch->is_native ? launch->language != LANGUAGE_GLSL
                           : has_more_than_glsl(module, needs_controls(bug, module))))
        return NULL;
    char *text = g_strconcat(launch->source, "\n", NULL);
    replace(&text, "^(#line .*|#extension GL_GOOGLE_cpp_style_line_directive.*|[ \\t]*)\\n", "");
    if (launch->is_native)
        return text;
    replace(&text, "\\)\\n\\{$", ") {");
    replace(&text, "( uniform .*\\{)\\n *(.*;)\\n\\};", "\\1 \\2 };");
    if (launch->groups[1] == 1 && launch->groups[2] == 1)
        replace(&text,
                "const uint lid = .*\\n *const uint group_id = [^;]*;\\n *const uint gid = .*"
                "(?![\\s\\S]*\\b(lid|group_id)\\b)$",
                "const uint gid = gl_GlobalInvocationID.x;");
    if (!needs_controls(bug, module))
        return text;
    g_autofree char *controls = float_controls(module, text);
    g_autofree char *replacement = g_strconcat("\\0", controls, NULL);
    replace(&text, "\\A(#(version|extension).*\\n)+", replacement);
    return text;
}
