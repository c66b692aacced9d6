#include "harness/repro/repro_source.h"

G_GNUC_PRINTF(3, 4)
static void need(ReproSource *repro, const char *what, const char *condition, ...)
{
    va_list arguments;
    va_start(arguments, condition);
    g_autofree char *test = g_strdup_vprintf(condition, arguments);
    va_end(arguments);
    g_autofree char *line = g_strdup_printf("    require(%s, \"%s\");\n", test, what);
    if (!strstr(repro->needs->str, line))
        g_string_append(repro->needs, line);
}

static void need_extension(ReproSource *repro, const char *name)
{
    need(repro, name, "strstr(device_text(device, CL_DEVICE_EXTENSIONS), \"%s\")", name);
}

/* Native code may name any extension: compilers only warn of one that they lack, and the pragma may
 * be in a comment or under an #if. So it is taken to need only those of the floating-point types,
 * and only if the device had the type. */
void repro_opencl_needs(ReproSource *repro, const json_t *extensions, const char *native_code)
{
    static const char *const types[][2] = { { "f16", "cl_khr_fp16" }, { "f64", "cl_khr_fp64" } };
    for (size_t i = 0; i < json_array_size(extensions); i++)
        need_extension(repro, json_string_value(json_array_get(extensions, i)));
    for (size_t i = 0; native_code && i < G_N_ELEMENTS(types); i++) {
        g_autofree char *pragma =
            g_strdup_printf("\n#pragma OPENCL EXTENSION %s : enable", types[i][1]);
        if (strstr(native_code, pragma) && !json_object_get(repro->spec.device->lacks, types[i][0]))
            need_extension(repro, types[i][1]);
    }
}

enum {
    HEADER_WORDS = 5,
    SPIRV_OP_EXECUTION_MODE = 16,
    SPIRV_OP_CAPABILITY = 17,
    SPIRV_OP_ATOMIC_LOAD = 227,
    SPIRV_OP_ATOMIC_XOR = 242
};

/* The structures are those of vulkan.template. */
static const struct {
    uint32_t capability;
    const char *structure, *member;
    const char *alternative; /* another member that gives the capability, or NULL */
} features[] = {
    { 9, "narrow", "shaderFloat16" },
    { 10, "core.features", "shaderFloat64" },
    { 11, "core.features", "shaderInt64" },
    { 12, "atomic64", "shaderBufferInt64Atomics", "shaderSharedInt64Atomics" },
    { 22, "core.features", "shaderInt16" },
    { 39, "narrow", "shaderInt8" },
    { 63, "subgroups", "supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT" },
    { 4433, "storage16", "storageBuffer16BitAccess" },
    { 4435, "storage16", "storagePushConstant16" },
    { 4448, "storage8", "storageBuffer8BitAccess" },
    { 4450, "storage8", "storagePushConstant8" },
    { 6033, "atomics", "shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd" },
    { 6034, "atomics", "shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd" },
};

static const struct {
    uint32_t mode;
    const char *name;
} modes[] = { { 4459, "DenormPreserve" },
              { 4461, "SignedZeroInfNanPreserve" },
              { 4462, "RoundingModeRTE" } };

static void need_capability(ReproSource *repro, uint32_t capability)
{
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        const char *structure = features[i].structure, *member = features[i].member;
        if (features[i].capability != capability)
            continue;
        if (features[i].alternative)
            need(repro, member, "%s.%s || %s.%s", structure, member, structure,
                 features[i].alternative);
        else
            need(repro, member, "%s.%s", structure, member);
        repro_set_flag(repro, "ATOMICS", g_str_has_prefix(structure, "atomic"));
    }
}

static void need_mode(ReproSource *repro, uint32_t mode, uint32_t width)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        g_autofree char *member = g_strdup_printf("shader%sFloat%u", modes[i].name, width);
        if (modes[i].mode == mode)
            need(repro, member, "controls.%s", member);
    }
}

void repro_spirv_needs(ReproSource *repro, const uint32_t *words, size_t count)
{
    for (size_t at = HEADER_WORDS, length;
         at < count && (length = words[at] >> 16) && at + length <= count; at += length) {
        uint32_t opcode = words[at] & 0xffff;
        if (opcode == SPIRV_OP_CAPABILITY && length == 2)
            need_capability(repro, words[at + 1]);
        if (opcode == SPIRV_OP_EXECUTION_MODE && length == 4)
            need_mode(repro, words[at + 2], words[at + 3]);
        repro_set_flag(repro, "ATOMICS",
                       opcode >= SPIRV_OP_ATOMIC_LOAD && opcode <= SPIRV_OP_ATOMIC_XOR);
    }
}
