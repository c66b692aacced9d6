/* Checks a shader's descriptors against the buffers that its kernel is given. */
#include "backends/vulkan/module_checks.h"

static bool is_storage_buffer(const Module *module, Instruction variable)
{
    return variable[3] == SpvStorageClassStorageBuffer ||
           module_decoration(module, module_variable_type(module, variable)[1],
                             SpvDecorationBufferBlock);
}

static uint32_t decoration_or_zero(const Module *module, uint32_t id, uint32_t decoration)
{
    const uint32_t *operand = module_decoration(module, id, decoration);
    return operand ? *operand : 0;
}

/* The index of the buffer at a variable's binding, or the number of parameters if there is none. */
static unsigned buffer_at(const Kernel *kernel, const Module *module, Instruction variable)
{
    const uint32_t *binding = module_decoration(module, variable[2], SpvDecorationBinding);
    bool is_bound = binding && !decoration_or_zero(module, variable[2], SpvDecorationDescriptorSet);
    for (unsigned i = 0; is_bound && i < kernel->params->len; i++) {
        if (vulkan_binds_buffer(kernel, i) && kernel_descriptor(kernel, i) == *binding)
            return i;
    }
    return kernel->params->len;
}

static char *describe_given(const Kernel *kernel)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (vulkan_binds_buffer(kernel, i))
            g_string_append_printf(text, "%sthe buffer '%s' at binding %u", text->len ? ", " : "",
                                   kernel_param(kernel, i)->name, kernel_descriptor(kernel, i));
    }
    if (kernel->arg_layout.uniform)
        g_string_append_printf(text, "%sthe uniform block at binding %u", text->len ? ", " : "",
                               kernel_descriptor(kernel, kernel->params->len));
    return g_string_free(text, false);
}

static bool check_variable(const Kernel *kernel, const Module *module, Instruction variable,
                           GError **error)
{
    if (variable[3] == SpvStorageClassPushConstant)
        return vulkan_check_scalars(kernel, module, variable, error);
    const uint32_t *binding = module_decoration(module, variable[2], SpvDecorationBinding);
    if (!binding)
        return true;
    uint32_t set = decoration_or_zero(module, variable[2], SpvDecorationDescriptorSet);
    Instruction type = module_variable_type(module, variable);
    bool is_array =
        instruction_opcode(type) == SpvOpTypeRuntimeArray ||
        (instruction_opcode(type) == SpvOpTypeArray && module_array_length(module, type) > 1);
    const char *kind = "an image or a sampler";
    if (is_array) {
        kind = "an array of descriptors";
    } else if (is_storage_buffer(module, variable)) {
        kind = "a buffer";
        if (buffer_at(kernel, module, variable) < kernel->params->len)
            return true;
    } else if (variable[3] == SpvStorageClassUniform) {
        kind = "a uniform block";
        if (kernel->arg_layout.uniform && !set &&
            *binding == kernel_descriptor(kernel, kernel->params->len))
            return vulkan_check_scalars(kernel, module, variable, error);
    }
    g_autofree char *given = describe_given(kernel);
    return backend_mismatch(error, "the shader has %s at set %u, binding %u, but set 0 has %s%s",
                            kind, set, *binding, *given ? "only " : "nothing", given);
}

static bool is_read_only(const Module *module, Instruction variable)
{
    Instruction block = module_variable_type(module, variable);
    bool has_writable_member = instruction_opcode(block) != SpvOpTypeStruct;
    for (uint32_t member = 0; member + 2 < instruction_words(block); member++)
        has_writable_member |=
            !module_member_decoration(module, block[1], member, SpvDecorationNonWritable);
    return !has_writable_member || module_decoration(module, variable[2], SpvDecorationNonWritable);
}

/* An array may be passed twice, and a binding may be declared twice. One of them must be writable.
 */
static bool can_write(const Kernel *kernel, const Module *module, const Param *output)
{
    for (unsigned i = 0; i < module->variables->len; i++) {
        Instruction variable = module->variables->pdata[i];
        unsigned index = buffer_at(kernel, module, variable);
        if (index < kernel->params->len && kernel_param(kernel, index)->name == output->name &&
            !is_read_only(module, variable))
            return true;
    }
    return false;
}

static bool uses_addresses(const Module *module)
{
    for (Instruction type = NULL; (type = module_find(module, type, SpvOpTypePointer, ANY_OPERAND,
                                                      SpvStorageClassPhysicalStorageBuffer));) {
        if (module_users(module, type))
            return true;
    }
    return false;
}

bool vulkan_check_descriptors(const Kernel *kernel, const Module *module, GError **error)
{
    if (uses_addresses(module) && !vulkan_takes_addresses(kernel))
        return backend_mismatch(error, "the shader uses device addresses, but is given none. "
                                       "'passing: addresses' passes the buffers in that way");
    for (unsigned i = 0; i < module->variables->len; i++) {
        if (!check_variable(kernel, module, module->variables->pdata[i], error))
            return false;
    }
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param->must_be_written && vulkan_binds_buffer(kernel, i) &&
            !can_write(kernel, module, param))
            return backend_mismatch(error,
                                    "the output '%s' is at binding %u, which the shader does not "
                                    "use or declares readonly. Check 'arguments' and 'bindings'",
                                    param->name, kernel_descriptor(kernel, i));
    }
    return true;
}

uint32_t *vulkan_length_strides(const Kernel *kernel, const Module *module)
{
    uint32_t *strides = g_new0(uint32_t, kernel->params->len);
    for (unsigned k = 0; k < module->lengths->len; k++) {
        Instruction length = module->lengths->pdata[k];
        bool is_untyped = instruction_opcode(length) == SpvOpUntypedArrayLengthKHR;
        Instruction pointer = module_definition(module, length[3 + is_untyped]);
        Instruction block = is_untyped ? module_definition(module, length[3])
                                       : module_variable_type(module, pointer);
        /* Only the last member of a block can be an array of unknown length. */
        uint32_t array = block[MAX(instruction_words(block), 1) - 1];
        /* A pointer that was computed or passed to a function may lead to any buffer. */
        bool is_known = g_ptr_array_find(module->variables, pointer, NULL);
        for (unsigned i = 0; i < kernel->params->len; i++) {
            if (is_known ? i == buffer_at(kernel, module, pointer)
                         : param_is_buffer(kernel_param(kernel, i)))
                strides[i] = decoration_or_zero(module, array, SpvDecorationArrayStride);
        }
    }
    return strides;
}
