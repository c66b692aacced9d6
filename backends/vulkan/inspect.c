/* Checks a native module, and works out how it is to be launched. */
#include "backends/vulkan/module_checks.h"

#include "backends/limits.h"
#include "backends/vulkan/module_needs.h"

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
        Instruction ids = axes ? axes : by_id;
        if (mode && !axes)
            size[axis] = mode[3 + axis];
        else if (!ids || instruction_words(ids) != 6 ||
                 !module_constant(module, ids[3 + axis], &size[axis]))
            return false;
    }
    return true;
}

static bool plan_subgroups(const Physical *physical, const Kernel *kernel, const Module *module,
                           uint32_t width, PipelinePlan *plan, GError **error)
{
    uint32_t size =
        kernel->subgroup_size ? kernel->subgroup_size : physical->subgroups.subgroupSize;
    bool must_be_full = kernel_setup(kernel)->has_full_subgroups;
    bool can_be_full = width % MAX(size, 1) == 0;
    plan->full_subgroups = must_be_full || module_needs_full_subgroups(module) ||
                           (kernel->subgroup_size && can_be_full);
    if (must_be_full && !can_be_full)
        return skip_lacks(error, SKIP_DEVICE, "full subgroups",
                          "the local size along x is %u, but must be a multiple of the subgroup "
                          "size, %u",
                          width, size);
    return (!must_be_full ||
            vulkan_require(physical, "full subgroups", "computeFullSubgroups", error)) &&
           vulkan_check_matrices(physical, module, width, size, error);
}

static bool plan_launch(const Context *context, const Kernel *kernel, const Module *module,
                        PipelinePlan *plan, uint32_t grid[3], GError **error)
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
                error, "the shader's local size is %u x %u x %u, but %u x %u x %u is given%s",
                size[0], size[1], size[2], kernel_group(kernel, 0), kernel_group(kernel, 1),
                kernel_group(kernel, 2),
                module_find(module, NULL, SpvOpDecorate, ANY_OPERAND, SpvDecorationSpecId)
                    ? ". If it comes from a specialization constant, set that under 'constants'"
                    : "");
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
           plan_subgroups(context->physical, kernel, module, size[0], plan, error) &&
           vulkan_check_limits(context, kernel, plan, size[0] * size[1] * size[2], error);
}

bool vulkan_inspect(const Context *context, const Kernel *kernel, CompileUnit *unit)
{
    GError **error = &unit->refusal;
    g_autoptr(Module) module = module_read(unit->spirv);
    if (!module_choose_entry(module, kernel->native->entry))
        return backend_mismatch(error, "the SPIR-V has no compute entry point '%s'",
                                kernel->native->entry);
    PipelinePlan *plan = unit->interface;
    if (!vulkan_specialize(kernel_setup(kernel), module, plan, error) ||
        !vulkan_fit_descriptors(context, kernel, module, plan, error) ||
        !plan_launch(context, kernel, module, plan, unit->grid, error) ||
        !vulkan_check_shared_memory(context, module, error))
        return false;
    unit->length_strides = vulkan_length_strides(kernel, module, plan);
    return true;
}
