/* The sizes of parameters, and their places in a block of arguments. */
#include "kernel/native.h"

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

unsigned param_types(const Param *param)
{
    if (param->kind == PARAM_BYTES || param->kind == PARAM_SAMPLER || param_arg(param)->is_untyped)
        return 0;
    if (param->kind != PARAM_STRUCT)
        return DTYPE_BIT(param->type);
    unsigned types = 0;
    for (unsigned i = 0; i < param->count; i++)
        types |= DTYPE_BIT(param->members[i]);
    return types;
}

static size_t param_alignment(const Param *param)
{
    size_t alignment = MAX(param_arg(param)->alignment, 1);
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (dtype_in(type, param_types(param)))
            alignment = MAX(alignment, dtype_bytes(type));
    }
    return alignment;
}

size_t param_member_offset(const Param *param, unsigned member)
{
    size_t offset = 0;
    for (unsigned i = 0; i < member; i++)
        offset =
            round_up(offset + dtype_bytes(param->members[i]), dtype_bytes(param->members[i + 1]));
    return offset;
}

size_t param_size(const Param *param)
{
    if (param->kind == PARAM_BYTES)
        return param->count;
    if (param->kind != PARAM_STRUCT)
        return (size_t)dtype_bytes(param->type) * (param->kind == PARAM_WORDS ? param->count : 1);
    unsigned last = param->count - 1;
    return round_up(param_member_offset(param, last) + dtype_bytes(param->members[last]),
                    param_alignment(param));
}

size_t kernel_layout(const Kernel *kernel, size_t pointer_bytes, size_t *offsets)
{
    if (kernel->features & FEATURE_BIT(FEATURE_BUFFER_ADDRESSES))
        pointer_bytes = sizeof(uint64_t);
    size_t end = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        size_t size = param_is_buffer(param) || param_is_image(param) ? pointer_bytes : 0;
        size_t alignment = MAX(size, 1);
        if (param_is_value(param)) {
            alignment = kernel->arg_layout.slots ? 8 : param_alignment(param);
            /* A uniform block starts each struct and array on 16 bytes, and pads it likewise. */
            if (kernel->arg_layout.uniform && param->kind != PARAM_SCALAR)
                alignment = 16;
            size = round_up(param_size(param), alignment);
        }
        end = round_up(end, alignment);
        if (offsets)
            offsets[i] = end;
        end += size;
    }
    return end;
}
