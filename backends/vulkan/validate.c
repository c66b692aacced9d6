/* Decides whether a module may reach the driver. A driver may do anything with one that is invalid
 * or that needs what the device lacks, and would then be blamed for it. */
#include "backends/vulkan/capabilities.h"
#include "backends/vulkan/module_needs.h"
#include "backends/vulkan/vulkan.h"

#include <spirv-tools/libspirv.h>

typedef struct spv_context_t SpirvTools;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvTools, spvContextDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spv_diagnostic_t, spvDiagnosticDestroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spv_binary_t, spvBinaryDestroy)

/* Each of these features allows layouts that are otherwise invalid. */
static const struct {
    const char *feature;
    void (*allow)(spv_validator_options, bool);
} layouts[] = {
    { "uniformBufferStandardLayout", spvValidatorOptionsSetUniformBufferStandardLayout },
    { "scalarBlockLayout", spvValidatorOptionsSetScalarBlockLayout },
    { "workgroupMemoryExplicitLayoutScalarBlockLayout",
      spvValidatorOptionsSetWorkgroupScalarBlockLayout },
};

/* The environment that has SPIR-V 1.`minor`, with or without Vulkan's own rules. */
static spv_target_env environment(unsigned minor, bool for_vulkan)
{
    static const spv_target_env environments[][2] = {
        { SPV_ENV_UNIVERSAL_1_3, SPV_ENV_VULKAN_1_1 },
        { SPV_ENV_UNIVERSAL_1_4, SPV_ENV_VULKAN_1_1_SPIRV_1_4 },
        { SPV_ENV_UNIVERSAL_1_5, SPV_ENV_VULKAN_1_2 },
        { SPV_ENV_UNIVERSAL_1_6, SPV_ENV_VULKAN_1_3 },
    };
    return environments[CLAMP(minor, OLDEST_SPIRV, NEWEST_SPIRV) - OLDEST_SPIRV][for_vulkan];
}

/* Allows the device's layouts, and the first `granted` ones of the table as well. */
static bool validate(const Physical *physical, GBytes *spirv, spv_target_env rules, size_t granted,
                     const char *complaint, GError **error)
{
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        layouts[i].allow(options, i < granted || vulkan_has(physical, layouts[i].feature));
    g_autoptr(SpirvTools) tools = spvContextCreate(rules);
    g_autoptr(spv_diagnostic_t) diagnostic = NULL;
    spv_const_binary_t binary = { g_bytes_get_data(spirv, NULL), g_bytes_get_size(spirv) / 4 };
    spv_result_t result = spvValidateWithOptions(tools, options, &binary, &diagnostic);
    spvValidatorOptionsDestroy(options);
    return result == SPV_SUCCESS ||
           backend_build_failed(error, complaint, diagnostic ? diagnostic->error : NULL);
}

static bool check_validity(const Physical *physical, GBytes *spirv, spv_target_env rules,
                           const char *complaint, GError **error)
{
    if (validate(physical, spirv, rules, 0, complaint, NULL))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        bool is_last = i + 1 == G_N_ELEMENTS(layouts);
        if (validate(physical, spirv, rules, i + 1, complaint, is_last ? error : NULL))
            return vulkan_require(physical, "layout", layouts[i].feature, error);
    }
    return false;
}

GBytes *vulkan_assemble(const char *text, unsigned minor, GError **error)
{
    g_autoptr(SpirvTools) tools = spvContextCreate(environment(minor, false));
    g_autoptr(spv_binary_t) binary = NULL;
    g_autoptr(spv_diagnostic_t) diagnostic = NULL;
    if (spvTextToBinary(tools, text, strlen(text), &binary, &diagnostic) == SPV_SUCCESS)
        return g_bytes_new(binary->code, binary->wordCount * sizeof *binary->code);
    backend_build_failed(error, "the SPIR-V does not assemble; the driver never saw it",
                         diagnostic ? diagnostic->error : NULL);
    return NULL;
}

/* The linked disassembler cannot read a module whose instructions are newer than it is. */
void vulkan_dump_module(const CompileUnit *unit, Dump *dump)
{
    if (!unit->spirv)
        return;
    g_autoptr(SpirvTools) tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    if (spvBinaryToText(tools, g_bytes_get_data(unit->spirv, NULL),
                        g_bytes_get_size(unit->spirv) / 4,
                        SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                        &text, NULL) == SPV_SUCCESS)
        dump_add(dump, "module.spvasm", text->str, text->length);
    spvTextDestroy(text);
}

/* Whether the linked SPIRV-Tools can assemble an instruction, whose last operand is `name`. */
static bool tools_know(const char *start, const char *name)
{
    g_autofree char *text = g_strjoin(" ", start, name, NULL);
    g_autoptr(GBytes) assembled = vulkan_assemble(text, NEWEST_SPIRV, NULL);
    return assembled != NULL;
}

/* Nearly every extension brings a capability. These are the others that may be unknown. */
static bool tools_know_extension(const char *name)
{
    if (strcmp(name, "SPV_KHR_maximal_reconvergence") == 0)
        return tools_know("OpExecutionMode %1", "MaximallyReconvergesKHR");
    if (strcmp(name, "SPV_KHR_relaxed_extended_instruction") == 0)
        return tools_know("%1 = OpExtInstImport \"NonSemantic.A\" %2 =",
                          "OpExtInstWithForwardRefsKHR %3 %1 1");
    return true;
}

static bool tools_know_module(const Module *module)
{
    Instruction at = NULL;
    while ((at = module_find(module, at, SpvOpCapability, ANY_OPERAND, ANY_OPERAND))) {
        const Declaration *row = vulkan_find_capability(at[1]);
        if (!row || !tools_know("OpCapability", row->name))
            return false;
    }
    while ((at = module_find(module, at, SpvOpExtension, ANY_OPERAND, ANY_OPERAND))) {
        if (!tools_know_extension((const char *)&at[1]))
            return false;
    }
    return true;
}

static bool meets_needs(const Physical *physical, const GArray *needs, GError **error)
{
    for (unsigned i = 0; i < needs->len; i++) {
        ModuleNeed need = g_array_index(needs, ModuleNeed, i);
        /* Compilers do declare this one, but the specification's table of extensions lacks it. */
        if (strcmp(need.cause, "SPV_KHR_no_integer_wrap_decoration") == 0)
            return skip_lacks(error, SKIP_API, "capability",
                              "Vulkan lets no module declare %s. SPIR-V 1.4 has the same "
                              "decorations with no OpExtension",
                              need.cause);
        if (!need.needs)
            return skip_lacks(error, SKIP_HARNESS, "capability", "gpuconform cannot enable %s",
                              need.cause);
        if (!vulkan_has(physical, need.needs))
            return skip_lacks(error, SKIP_DEVICE, "capability",
                              "%s is not supported (needed for %s)", need.needs, need.cause);
    }
    return true;
}

bool vulkan_accept_module(const Physical *physical, GBytes *spirv, const char *complaint,
                          GError **error)
{
    if (g_bytes_get_size(spirv) % 4)
        return backend_build_failed(error, complaint, "its size is no multiple of 4 bytes");
    g_autoptr(Module) module = module_read(spirv);
    /* The validator says best what is wrong, but it also takes the other byte order. */
    if (!module)
        return check_validity(physical, spirv, environment(NEWEST_SPIRV, true), complaint, error) &&
               backend_build_failed(error, complaint, "its words are not in the host's byte order");
    if (module->has_huge_type)
        return skip_lacks(error, SKIP_HARNESS, "type",
                          "gpuconform reads none that has more than %d levels or %d members in all",
                          MAX_TYPE_DEPTH, MAX_TYPE_PARTS);
    g_autoptr(GArray) needs = module_needs(module);
    /* A validator from before maintenance9 has a rule of Vulkan's that this feature lifts. */
    bool for_vulkan = true;
    for (unsigned i = 0; i < needs->len; i++)
        for_vulkan &= g_strcmp0(g_array_index(needs, ModuleNeed, i).needs, "maintenance9") != 0;
    spv_target_env rules = environment(module->version, for_vulkan);
    g_autoptr(GError) fault = NULL;
    if (check_validity(physical, spirv, rules, complaint, &fault) || !tools_know_module(module))
        return meets_needs(physical, needs, error);
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

GBytes *vulkan_translate(const Physical *physical, TranslateText *translate, const char *text,
                         unsigned oldest, const char *complaint, GError **error)
{
    g_autoptr(GError) fault = NULL;
    bool had_module = false;
    for (unsigned minor = oldest; minor <= NEWEST_SPIRV && !error_is_skip(fault); minor++) {
        g_autoptr(GError) latest = NULL;
        g_autoptr(GBytes) spirv = translate(text, minor, &latest);
        if (spirv && vulkan_accept_module(physical, spirv, complaint, &latest))
            return g_steal_pointer(&spirv);
        if (!had_module || error_is_skip(latest)) {
            g_clear_error(&fault);
            fault = g_steal_pointer(&latest);
        }
        had_module |= spirv != NULL;
    }
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}
