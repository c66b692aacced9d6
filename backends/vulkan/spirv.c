/* Adds float controls to the module of a printed kernel. */
#include "backends/vulkan/vulkan.h"

enum {
    HEADER_WORDS = 5,
    OP_EXTENSION = 10,
    OP_EXT_INST_IMPORT = 11,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_DECORATE = 71,
    DECORATION_NO_CONTRACTION = 42
};

/* Where the first instruction with this opcode starts. Every shader has those asked for here. */
static unsigned find_instruction(const GArray *module, uint32_t opcode)
{
    unsigned at = HEADER_WORDS;
    while ((g_array_index(module, uint32_t, at) & 0xffff) != opcode)
        at += g_array_index(module, uint32_t, at) >> 16;
    return at;
}

static void insert_instruction(GArray *module, unsigned at, uint32_t opcode, const void *operands,
                               size_t bytes)
{
    uint32_t count = bytes / 4, first = (count + 1) << 16 | opcode;
    g_array_insert_vals(module, at, operands, count);
    g_array_insert_val(module, at, first);
}

/* The contract reads the same traits, so it expects just what is declared here. GLSL can name an
 * execution mode too, but glslang then keeps it for only one of the three widths. */
static void declare_float_controls(GArray *module, const DeviceInfo *info)
{
    static const Dtype types[] = { DTYPE_F16, DTYPE_F32, DTYPE_F64 };
    /* DenormPreserve, SignedZeroInfNanPreserve and RoundingModeRTE */
    static const struct {
        uint32_t mode, capability;
    } controls[] = { { 4459, 4464 }, { 4461, 4466 }, { 4462, 4467 } };
    uint32_t entry = g_array_index(module, uint32_t, find_instruction(module, OP_ENTRY_POINT) + 2);

    unsigned original = module->len;
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        unsigned before = module->len;
        for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
            const FloatTraits *traits = &info->traits[types[t]];
            const bool has[] = { traits->keeps_subnormals, traits->keeps_specials,
                                 traits->rounding == ROUND_NEAREST_EVEN };
            const uint32_t operands[] = { entry, controls[i].mode, dtype_width(types[t]) };
            if (has[i])
                insert_instruction(module, find_instruction(module, OP_EXECUTION_MODE),
                                   OP_EXECUTION_MODE, operands, sizeof operands);
        }
        if (module->len > before)
            insert_instruction(module, HEADER_WORDS, OP_CAPABILITY, &controls[i].capability, 4);
    }
    static const char extension[24] = "SPV_KHR_float_controls";
    if (module->len > original)
        insert_instruction(module, find_instruction(module, OP_EXT_INST_IMPORT), OP_EXTENSION,
                           extension, sizeof extension);
}

/* SPIR-V allows NoContraction only on arithmetic instructions. That leaves out comparisons,
 * conversions and the GLSL.std.450 functions. */
static bool is_float_arithmetic(uint32_t opcode)
{
    enum {
        OP_F_NEGATE = 127,
        OP_F_ADD = 129,
        OP_F_SUB = 131,
        OP_F_MUL = 133,
        OP_F_DIV = 136,
        OP_F_REM = 140, /* OpFMod and the products of vectors and matrices follow it. */
        OP_FLOAT_DOT = 148
    };
    return opcode == OP_F_NEGATE || opcode == OP_F_ADD || opcode == OP_F_SUB ||
           opcode == OP_F_MUL || opcode == OP_F_DIV ||
           (opcode >= OP_F_REM && opcode <= OP_FLOAT_DOT);
}

/* Without NoContraction a driver may rearrange operations by the rules of exact arithmetic, and so
 * turn x - x into 0, whatever float controls are declared. The contract gives the precision of
 * single operations, so every one is decorated. GLSL's `precise` would reach only the operations
 * whose results go to a variable that is declared with it. */
static void forbid_contraction(GArray *module)
{
    g_autoptr(GArray) decorations = g_array_new(false, false, sizeof(uint32_t));
    const uint32_t *words = &g_array_index(module, uint32_t, 0);
    for (unsigned at = HEADER_WORDS; at < module->len; at += words[at] >> 16) {
        if (!is_float_arithmetic(words[at] & 0xffff))
            continue;
        const uint32_t operands[] = { words[at + 2], DECORATION_NO_CONTRACTION };
        insert_instruction(decorations, decorations->len, OP_DECORATE, operands, sizeof operands);
    }
    if (decorations->len)
        g_array_insert_vals(module, find_instruction(module, OP_DECORATE), decorations->data,
                            decorations->len);
}

GBytes *vulkan_compile_printed(const Physical *physical, const DeviceInfo *controlled,
                               const char *source, GError **error)
{
    g_autoptr(GBytes) plain = vulkan_compile_glsl(source, 3, error);
    if (!plain)
        return NULL;
    g_autoptr(GArray) module = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(module, g_bytes_get_data(plain, NULL), g_bytes_get_size(plain) / 4);
    forbid_contraction(module);
    if (controlled)
        declare_float_controls(module, controlled);
    g_autoptr(GBytes) spirv = g_bytes_new(module->data, module->len * sizeof(uint32_t));
    return vulkan_accept_module(physical, spirv,
                                "glslang made invalid SPIR-V; the driver never saw it", error)
               ? g_steal_pointer(&spirv)
               : NULL;
}
