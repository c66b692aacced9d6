/* Checks a shader's push constants or uniform block against the scalars that its kernel is given.
 */
#include "backends/vulkan/block_layout.h"
#include "backends/vulkan/module_checks.h"

typedef struct {
    const Kernel *kernel;
    const size_t *offsets; /* where each of the kernel's parameters lies */
    GError **error;
} Check;

/* The index of the scalar or address that holds a byte, or the number of parameters if none does.
 */
static unsigned scalar_at(const Check *check, uint64_t byte)
{
    unsigned i = 0;
    for (; i < check->kernel->params->len; i++) {
        const Param *param = kernel_param(check->kernel, i);
        bool is_address = param_is_buffer(param) && vulkan_takes_addresses(check->kernel);
        size_t size = is_address ? sizeof(uint64_t) : param_is_value(param) ? param_size(param) : 0;
        if (byte - check->offsets[i] < size)
            break;
    }
    return i;
}

/* A float must be one scalar of its type. An integer may be pieced together from any integers, or
 * from narrow floats, which shaders often unpack by hand. */
static bool check_number(const Check *check, BlockPart place)
{
    bool is_float = instruction_opcode(place.type) == SpvOpTypeFloat;
    Dtype type = module_dtype(place.type);
    unsigned bytes = dtype_bytes(type);
    g_autofree char *read = g_strdup_printf(
        "the shader reads %s%s%s as %s at byte %" G_GUINT64_FORMAT " of its arguments",
        place.name ? "'" : "a value", place.name ? place.name : "", place.name ? "'" : "",
        dtypes[type].name, place.offset);
    for (uint64_t byte = place.offset; byte < place.offset + bytes; byte++) {
        unsigned index = scalar_at(check, byte);
        if (index == check->kernel->params->len)
            return backend_mismatch(
                check->error,
                "%s, but no scalar lies at byte %" G_GUINT64_FORMAT
                ". Check 'passing' and each scalar's 'dtype', or add a scalar to fill the gap",
                read, byte);
        const Param *param = kernel_param(check->kernel, index);
        if (param->kind == PARAM_BYTES)
            continue;
        if (is_float && param_is_buffer(param))
            return backend_mismatch(check->error, "%s, but the address of '%s' lies there", read,
                                    param->name);
        if (is_float ? param->type != type || check->offsets[index] != place.offset
                     : !param_is_buffer(param) && !dtype_passes_as_integer(param->type))
            return backend_mismatch(check->error,
                                    "%s, but the scalar there is '%s', which is %s. Give it "
                                    "'dtype: %s', or check the order of the arguments",
                                    read, param->name, dtypes[param->type].name, dtypes[type].name);
    }
    return true;
}

/* A pointer must be a buffer's address, or null. */
static bool check_pointer(const Check *check, BlockPart place)
{
    unsigned index = scalar_at(check, place.offset);
    if (index < check->kernel->params->len && check->offsets[index] == place.offset) {
        const Param *param = kernel_param(check->kernel, index);
        if (param_is_buffer(param) || (param->is_zero && param_size(param) == sizeof(uint64_t)))
            return true;
    }
    return backend_mismatch(check->error,
                            "the shader reads an address at byte %" G_GUINT64_FORMAT
                            " of its arguments, but no buffer's address lies there. Check the "
                            "order of the arguments",
                            place.offset);
}

static bool check_leaf(BlockPart place, const void *check)
{
    return (type_is_pointer(place.type) ? check_pointer : check_number)(check, place);
}

static bool has_raw_bytes(const Kernel *kernel)
{
    bool has = false;
    for (unsigned i = 0; i < kernel->params->len; i++)
        has |= kernel_param(kernel, i)->kind == PARAM_BYTES;
    return has;
}

bool vulkan_check_scalars(const Kernel *kernel, const Module *module, Instruction variable,
                          PipelinePlan *plan, GError **error)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    size_t given = kernel_layout(kernel, 0, offsets);
    BlockPart block = { module_variable_type(module, variable) };
    uint64_t declared = block_end(module, block);
    if (variable[3] == SpvStorageClassPushConstant && kernel->arg_layout.uniform)
        return backend_mismatch(error, "the shader has push constants, but 'passing: uniform' puts "
                                       "the scalars in a uniform block");
    /* The range of push constants is a whole number of words, and must hold all of the block. */
    if (variable[3] == SpvStorageClassPushConstant && has_raw_bytes(kernel))
        plan->push_bytes = (uint32_t)MAX(plan->push_bytes, MIN(declared + 3, UINT32_MAX) / 4 * 4);
    else if (variable[3] == SpvStorageClassPushConstant && declared > plan->push_bytes)
        return backend_mismatch(
            error,
            "the shader has %" G_GUINT64_FORMAT
            " bytes of push constants, but %zu are given. Add scalars to fill the whole "
            "block, even the padding before a vector, or give the members by name, as in "
            "{struct: {n: 4}}",
            declared, given);
    return block_visit_used(module, variable, check_leaf, &(Check){ kernel, offsets, error });
}
