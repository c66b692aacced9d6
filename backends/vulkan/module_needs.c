/* Capabilities and extensions come from their tables. The rest follows the specification's "Runtime
 * SPIR-V Validation", which ties some features to single instructions. */
#include "backends/vulkan/module_needs.h"

#include "backends/vulkan/capabilities.h"

static void add(GArray *all, const char *cause, const char *needs)
{
    ModuleNeed need = { g_intern_string(cause), g_intern_string(needs) };
    for (unsigned i = 0; i < all->len; i++) {
        if (g_array_index(all, ModuleNeed, i).needs == need.needs)
            return;
    }
    g_array_append_val(all, need);
}

static void add_declared(GArray *all, const Declaration *row, const char *unknown)
{
    if (!row)
        add(all, unknown, NULL);
    else if (row->needs)
        add(all, row->name, row->needs);
}

/* Adds the feature whose name has a width between two texts. */
static void add_by_width(GArray *all, const char *cause, const char *before, uint32_t width,
                         const char *after)
{
    g_autofree char *feature = g_strdup_printf("%s%u%s", before, width, after);
    if (width == 16 || width == 32 || width == 64)
        add(all, cause, feature);
}

static void add_mode(GArray *all, const Module *module, Instruction mode)
{
    static const char *const controls[] = { "DenormPreserve", "DenormFlushToZero",
                                            "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                            "RoundingModeRTZ" };
    enum {
        NO_SPECIALS =
            SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask
    };
    uint32_t control = mode[2] - SpvExecutionModeDenormPreserve, flags;
    if (control < G_N_ELEMENTS(controls)) {
        g_autofree char *stem = g_strdup_printf("shader%sFloat", controls[control]);
        add_by_width(all, controls[control], stem, mode[3], "");
    } else if (mode[2] == SpvExecutionModeLocalSizeId) {
        add(all, "LocalSizeId", "maintenance4");
    } else if (mode[2] == SpvExecutionModeFPFastMathDefault &&
               module_constant(module, mode[4], &flags) && (flags & NO_SPECIALS) != NO_SPECIALS) {
        add_by_width(all, "FPFastMathDefault", "shaderSignedZeroInfNanPreserveFloat",
                     module_definition(module, mode[3])[2], "");
    }
}

/* The type itself, or that of a vector's components. */
static Instruction scalar_of(const Module *module, Instruction type)
{
    return instruction_opcode(type) == SpvOpTypeVector ? module_definition(module, type[2]) : type;
}

static void add_atomic(GArray *all, const Module *module, Instruction atomic, const char *kind)
{
    bool is_store = instruction_opcode(atomic) == SpvOpAtomicStore;
    Instruction type = module_type_of(module, atomic[is_store ? 4 : 2]);
    Instruction pointer = module_type_of(module, atomic[is_store ? 1 : 3]);
    bool is_shared = pointer[2] == SpvStorageClassWorkgroup;
    const char *cause = is_shared ? "atomics in work-group memory" : "atomics on buffers";
    bool is_float = instruction_opcode(type) == SpvOpTypeFloat;
    if (is_float && pointer[2] == SpvStorageClassImage && type[2] == 32)
        add_by_width(all, "atomics on images", "shaderImageFloat", type[2], kind);
    else if (is_float)
        add_by_width(all, cause, is_shared ? "shaderSharedFloat" : "shaderBufferFloat", type[2],
                     kind);
    else if (instruction_opcode(type) == SpvOpTypeInt && type[2] == 64)
        add(all, cause, is_shared ? "shaderSharedInt64Atomics" : "shaderBufferInt64Atomics");
}

static void add_subgroup_operand(GArray *all, const Module *module, uint32_t value)
{
    Instruction type = scalar_of(module, module_type_of(module, value));
    if ((instruction_opcode(type) == SpvOpTypeInt && type[2] != 32) ||
        (instruction_opcode(type) == SpvOpTypeFloat && type[2] == 16))
        add(all, "subgroup operations on this type", "shaderSubgroupExtendedTypes");
}

static void add_instruction(GArray *all, const Module *module, Instruction at)
{
    uint32_t opcode = instruction_opcode(at), scope;
    if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor)
        add_atomic(all, module, at, "Atomics");
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap)
        add_subgroup_operand(all, module, at[opcode == SpvOpGroupNonUniformAllEqual ? 4 : 2]);
    if (opcode >= SpvOpBitFieldInsert && opcode <= SpvOpBitCount &&
        scalar_of(module, module_type_of(module, at[3]))[2] != 32)
        add(all, "bit operations on other widths than 32", "maintenance9");
    switch (opcode) {
    case SpvOpCapability: {
        g_autofree char *number = g_strdup_printf("capability number %u", at[1]);
        add_declared(all, vulkan_find_capability(at[1]), number);
        break;
    }
    case SpvOpExtension: {
        const char *name = (const char *)&at[1];
        add_declared(all, vulkan_find_declaration(vulkan_spirv_extensions, name), name);
        break;
    }
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        add_mode(all, module, at);
        break;
    case SpvOpVariable:
        if (at[3] == SpvStorageClassWorkgroup && instruction_words(at) > 4)
            add(all, "initialised work-group memory", "shaderZeroInitializeWorkgroupMemory");
        break;
    case SpvOpAtomicFAddEXT:
        add_atomic(all, module, at, "AtomicAdd");
        break;
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        add_atomic(all, module, at, "AtomicMinMax");
        break;
    case SpvOpGroupNonUniformRotateKHR:
        add_subgroup_operand(all, module, at[2]);
        if (instruction_words(at) > 6)
            add(all, "rotation within clusters", "shaderSubgroupRotateClustered");
        break;
    case SpvOpFmaKHR:
        add_by_width(all, "OpFmaKHR", "shaderFmaFloat",
                     scalar_of(module, module_definition(module, at[1]))[2], "");
        break;
    case SpvOpReadClockKHR:
        if (module_constant(module, at[3], &scope))
            add(all, "OpReadClockKHR",
                scope == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock");
        break;
    default:
        break;
    }
}

bool module_needs_full_subgroups(const Module *module)
{
    return module->version < 6 &&
           module_find(module, NULL, SpvOpTypeCooperativeMatrixKHR, ANY_OPERAND, ANY_OPERAND);
}

GArray *module_needs(const Module *module)
{
    GArray *all = g_array_new(false, false, sizeof(ModuleNeed));
    g_autofree char *version = g_strdup_printf("SPIR-V 1.%u", module->version);
    if (module->version > 3)
        add(all, version,
            module->version == 4   ? "VK_KHR_spirv_1_4"
            : module->version == 5 ? "Vulkan 1.2"
            : module->version == 6 ? "Vulkan 1.3"
                                   : NULL);
    for (Instruction at = module->first; at < module->end; at += instruction_words(at))
        add_instruction(all, module, at);
    if (module_needs_full_subgroups(module))
        add(all, "cooperative matrices", "computeFullSubgroups");
    return all;
}
