/* Vulkan checks nothing of a module against its pipeline or its device, and a driver may do
 * anything with one that does not fit. So modules that the harness did not write are read here. */
#include "backends/vulkan/vulkan.h"

enum {
    HEADER_WORDS = 5,
    ANY = -1,

    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,

    MODEL_COMPUTE = 5,
    MODE_LOCAL_SIZE = 17,
    BUILTIN_GROUP_SIZE = 25,
    CLASS_UNIFORM = 2,
    CLASS_PUSH_CONSTANT = 9,
    CLASS_STORAGE_BUFFER = 12,
    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_BUILTIN = 11,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    DECORATION_OFFSET = 35,
};

typedef struct {
    const uint32_t *first, *end;
} Module;

/* The first instruction after `after`, or of all, with this opcode and these first operands. */
static const uint32_t *find(Module module, const uint32_t *after, uint32_t opcode, int64_t first,
                            int64_t second)
{
    for (const uint32_t *at = after ? after + (*after >> 16) : module.first; at < module.end;
         at += *at >> 16) {
        if ((*at & 0xffff) == opcode && (first == ANY || at[1] == first) &&
            (second == ANY || at[2] == second))
            return at;
    }
    return NULL;
}

G_GNUC_PRINTF(2, 3) static bool misfit(GError **error, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    g_autofree char *text = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
    g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_BUILD, "%s; the driver never saw it", text);
    return false;
}

static bool has_capability(const Physical *physical, uint32_t capability, GError **error)
{
#define NEED(number, structure, feature)                                                           \
    {                                                                                              \
        number, physical->structure.feature, #feature                                              \
    }
#define SUBGROUP(number, kind)                                                                     \
    {                                                                                              \
        number, physical->subgroup_operations &VK_SUBGROUP_FEATURE_##kind##_BIT,                   \
            "VK_SUBGROUP_FEATURE_" #kind "_BIT"                                                    \
    }
    const struct {
        uint32_t capability;
        bool present;
        const char *feature;
    } needs[] = {
        { 0, true },
        { 1, true },
        NEED(9, narrow_arithmetic, shaderFloat16),
        NEED(10, features.features, shaderFloat64),
        NEED(11, features.features, shaderInt64),
        NEED(12, atomic64, shaderBufferInt64Atomics),
        NEED(22, features.features, shaderInt16),
        NEED(39, narrow_arithmetic, shaderInt8),
        SUBGROUP(61, BASIC),
        SUBGROUP(62, VOTE),
        SUBGROUP(63, ARITHMETIC),
        SUBGROUP(64, BALLOT),
        SUBGROUP(65, SHUFFLE),
        SUBGROUP(66, SHUFFLE_RELATIVE),
        SUBGROUP(67, CLUSTERED),
        SUBGROUP(68, QUAD),
        NEED(4433, storage16, storageBuffer16BitAccess),
        NEED(4434, storage16, uniformAndStorageBuffer16BitAccess),
        NEED(4435, storage16, storagePushConstant16),
        NEED(4441, pointers, variablePointersStorageBuffer),
        NEED(4442, pointers, variablePointers),
        NEED(4448, storage8, storageBuffer8BitAccess),
        NEED(4449, storage8, uniformAndStorageBuffer8BitAccess),
        NEED(4450, storage8, storagePushConstant8),
        NEED(4464, controls, shaderDenormPreserveFloat32),
        NEED(4465, controls, shaderDenormFlushToZeroFloat32),
        NEED(4466, controls, shaderSignedZeroInfNanPreserveFloat32),
        NEED(4467, controls, shaderRoundingModeRTEFloat32),
        NEED(4468, controls, shaderRoundingModeRTZFloat32),
        NEED(6033, atomic_float, shaderBufferFloat32AtomicAdd),
        NEED(6034, atomic_float, shaderBufferFloat64AtomicAdd),
    };
#undef SUBGROUP
#undef NEED
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        if (needs[i].capability == capability)
            return needs[i].present ||
                   backend_lacks(error, "capability: %s is not supported", needs[i].feature);
    }
    return backend_lacks(error, "capability: gpuconform does not enable SPIR-V's number %u",
                         capability);
}

static const uint32_t *find_constant(Module module, uint32_t id, uint32_t plain, uint32_t special)
{
    const uint32_t *constant = find(module, NULL, plain, ANY, id);
    return constant ? constant : find(module, NULL, special, ANY, id);
}

/* A constant that is decorated as WorkgroupSize outranks the execution mode. */
static bool read_local_size(Module module, uint32_t entry, uint32_t size[3])
{
    const uint32_t *mode = find(module, NULL, OP_EXECUTION_MODE, entry, MODE_LOCAL_SIZE);
    const uint32_t *axes = NULL;
    for (const uint32_t *at = NULL;
         (at = find(module, at, OP_DECORATE, ANY, DECORATION_BUILTIN));) {
        if (at[3] == BUILTIN_GROUP_SIZE)
            axes = find_constant(module, at[1], OP_CONSTANT_COMPOSITE, OP_SPEC_CONSTANT_COMPOSITE);
    }
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *constant =
            axes ? find_constant(module, axes[3 + axis], OP_CONSTANT, OP_SPEC_CONSTANT) : NULL;
        if (!constant && !mode)
            return false;
        size[axis] = constant ? constant[3] : mode[3 + axis];
    }
    return true;
}

static bool fits_group(const Context *context, const Kernel *kernel, Module module, uint32_t entry,
                       GError **error)
{
    const VkPhysicalDeviceLimits *limits = &context->physical->properties.limits;
    const uint32_t *given = kernel->native->group;
    uint32_t size[3];
    if (!read_local_size(module, entry, size))
        return backend_lacks(error, "local size: LocalSizeId needs maintenance4, which gpuconform "
                                    "does not use");
    bool fits = (double)size[0] * size[1] * size[2] <= limits->maxComputeWorkGroupInvocations;
    for (int axis = 0; axis < 3; axis++) {
        if ((given[0] || given[1] || given[2]) && size[axis] != kernel_group(kernel, axis))
            return misfit(error,
                          "the shader's local size is %u x %u x %u, but %u x %u x %u is given",
                          size[0], size[1], size[2], kernel_group(kernel, 0),
                          kernel_group(kernel, 1), kernel_group(kernel, 2));
        fits &= size[axis] <= limits->maxComputeWorkGroupSize[axis];
    }
    return fits || backend_lacks(error, "groups of %u x %u x %u: more than the device takes",
                                 size[0], size[1], size[2]);
}

static uint32_t pointee_of(Module module, const uint32_t *variable)
{
    return find(module, NULL, OP_TYPE_POINTER, variable[1], ANY)[3];
}

/* Members that are not scalars count as one byte, so this is a lower bound. */
static size_t block_bytes(Module module, uint32_t block)
{
    const uint32_t *members = find(module, NULL, OP_TYPE_STRUCT, block, ANY);
    size_t bytes = 0;
    for (const uint32_t *at = NULL;
         members && (at = find(module, at, OP_MEMBER_DECORATE, block, ANY));) {
        if (at[3] != DECORATION_OFFSET)
            continue;
        const uint32_t *scalar = find(module, NULL, OP_TYPE_INT, members[2 + at[2]], ANY);
        scalar = scalar ? scalar : find(module, NULL, OP_TYPE_FLOAT, members[2 + at[2]], ANY);
        bytes = MAX(bytes, (size_t)at[4] + (scalar ? scalar[2] / 8 : 1));
    }
    return bytes;
}

static bool fits_variable(const Kernel *kernel, Module module, const uint32_t *variable,
                          GError **error)
{
    uint32_t id = variable[2], class = variable[3], type = pointee_of(module, variable);
    size_t pushed = kernel->passing.uniform ? 0 : kernel_layout(kernel, 0, NULL);
    if (class == CLASS_PUSH_CONSTANT && block_bytes(module, type) > pushed)
        return misfit(error, "the shader has %zu bytes of push constants, but %zu are given",
                      block_bytes(module, type), pushed);

    const uint32_t *binding = find(module, NULL, OP_DECORATE, id, DECORATION_BINDING);
    const uint32_t *set = find(module, NULL, OP_DECORATE, id, DECORATION_SET);
    if (!binding)
        return true;
    bool is_storage = class == CLASS_STORAGE_BUFFER ||
                      find(module, NULL, OP_DECORATE, type, DECORATION_BUFFER_BLOCK);
    bool is_given = !is_storage && class == CLASS_UNIFORM && kernel->passing.uniform &&
                    binding[3] == kernel_descriptor(kernel, kernel->params->len);
    unsigned buffers = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (param_is_buffer(kernel_param(kernel, i))) {
            buffers++;
            is_given |= is_storage && binding[3] == kernel_descriptor(kernel, i);
        }
    }
    if (is_given && !(set && set[3]))
        return true;
    return misfit(error,
                  "the shader has %s at set %u, binding %u, but %u storage buffers are given, from "
                  "set 0, binding %u",
                  is_storage ? "a buffer" : "a uniform", set ? set[3] : 0, binding[3], buffers,
                  kernel_descriptor(kernel, 0));
}

bool vulkan_inspect(const Context *context, const Kernel *kernel, GBytes *spirv, GError **error)
{
    size_t bytes;
    const uint32_t *words = g_bytes_get_data(spirv, &bytes);
    Module module = { words + HEADER_WORDS, words + bytes / 4 };
    const uint32_t *entry = NULL, *at = NULL;
    unsigned entries = 0;
    for (; (at = find(module, at, OP_ENTRY_POINT, ANY, ANY)); entries++) {
        if (at[1] == MODEL_COMPUTE && strcmp((const char *)&at[3], kernel->native->entry) == 0)
            entry = at;
    }
    if (!entry)
        return misfit(error, "the SPIR-V has no compute entry point '%s'", kernel->native->entry);
    /* With several entry points, a variable may well be another's. */
    while (entries == 1 && (at = find(module, at, OP_VARIABLE, ANY, ANY))) {
        if (!fits_variable(kernel, module, at, error))
            return false;
    }
    while ((at = find(module, at, OP_CAPABILITY, ANY, ANY))) {
        if (!has_capability(context->physical, at[1], error))
            return false;
    }
    return fits_group(context, kernel, module, entry[2], error);
}
