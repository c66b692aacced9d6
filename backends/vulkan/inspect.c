/* Checks a native module, and works out how it is to be launched. */
#include "backends/vulkan/module_checks.h"

#include "backends/limits.h"

/* A constant that is decorated as WorkgroupSize outranks the execution mode. */
static bool read_local_size(const Module *module, uint32_t size[3])
{
    Instruction mode =
        module_find(module, NULL, SpvOpExecutionMode, module->entry, SpvExecutionModeLocalSize);
    Instruction by_id =
        module_find(module, NULL, SpvOpExecutionModeId, module->entry, SpvExecutionModeLocalSizeId);
    Instruction axes = NULL;
    for (Instruction at = NULL;
         (at = module_find(module, at, SpvOpDecorate, ANY_OPERAND, SpvDecorationBuiltIn));) {
        if (at[3] == SpvBuiltInWorkgroupSize)
            axes = module_definition(module, at[1]);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (axes && instruction_words(axes) == 6 &&
            module_constant(module, axes[3 + axis], &size[axis]))
            continue;
        if (mode)
            size[axis] = mode[3 + axis];
        else if (!by_id || !module_constant(module, by_id[3 + axis], &size[axis]))
            return false;
    }
    return true;
}

/* A shader that gives one id to two constants relies on the application to make them equal. */
static bool check_constants(const Module *module, GError **error)
{
    Instruction first = NULL;
    while ((first = module_find(module, first, SpvOpDecorate, ANY_OPERAND, SpvDecorationSpecId))) {
        Instruction second = first;
        while ((second =
                    module_find(module, second, SpvOpDecorate, ANY_OPERAND, SpvDecorationSpecId))) {
            uint32_t a, b;
            if (first[3] == second[3] && module_constant(module, first[1], &a) &&
                module_constant(module, second[1], &b) && a != b)
                return backend_mismatch(
                    error,
                    "the specialization constant %u is not set, and its defaults differ: %u and "
                    "%u. "
                    "Make them equal; a local_size_x_id takes its default from local_size_x",
                    first[3], a, b);
        }
    }
    return true;
}

static bool plan_launch(const Context *context, const Kernel *kernel, const Module *module,
                        uint32_t grid[3], GError **error)
{
    const Native *native = kernel->native;
    uint32_t size[3];
    if (!read_local_size(module, size))
        return skip_lacks(error, SKIP_HARNESS, "local size",
                          "gpuconform cannot work out the constants that give it");
    bool is_given =
        !native->threads[0] && (native->group[0] || native->group[1] || native->group[2]);
    for (int axis = 0; axis < 3; axis++) {
        if (!size[axis] || (is_given && size[axis] != kernel_group(kernel, axis)))
            return backend_mismatch(
                error, "the shader's local size is %u x %u x %u, but %u x %u x %u is given",
                size[0], size[1], size[2], kernel_group(kernel, 0), kernel_group(kernel, 1),
                kernel_group(kernel, 2));
        grid[axis] = native->threads[0] ? (MAX(native->threads[axis], 1) - 1) / size[axis] + 1
                                        : native->grid[axis];
    }
    uint32_t most = context->physical->properties.limits.maxComputeWorkGroupInvocations;
    if ((double)size[0] * size[1] * size[2] > most)
        return skip_because(error, SKIP_DEVICE,
                            "groups of %u x %u x %u: the device's limit is %u threads "
                            "(maxComputeWorkGroupInvocations)",
                            size[0], size[1], size[2], most);
    return limits_allow_launch(context->info, size, grid, error) &&
           vulkan_check_matrices(context->physical, module, size[0], error);
}

bool vulkan_inspect(const Context *context, const Kernel *kernel, CompileUnit *unit)
{
    GError **error = &unit->refusal;
    g_autoptr(Module) module = module_read(unit->spirv);
    if (!module_choose_entry(module, kernel->native->entry))
        return backend_mismatch(error, "the SPIR-V has no compute entry point '%s'",
                                kernel->native->entry);
    if (!vulkan_check_descriptors(kernel, module, error) || !check_constants(module, error) ||
        !plan_launch(context, kernel, module, unit->grid, error) ||
        !vulkan_check_shared_memory(context, module, error))
        return false;
    unit->length_strides = vulkan_length_strides(kernel, module);
    return true;
}
