#include "backends/limits.h"

#include <inttypes.h>

typedef struct {
    const char *arguments, *shared, *group, *group_axis, *groups, *buffer, *memory;
} LimitNames;

static const LimitNames *names_of(const DeviceInfo *info)
{
    static const LimitNames vulkan = {
        .arguments = "maxPushConstantsSize",
        .shared = "maxComputeSharedMemorySize",
        .group = "maxComputeWorkGroupInvocations",
        .group_axis = "maxComputeWorkGroupSize",
        .groups = "maxComputeWorkGroupCount",
        .buffer = "maxStorageBufferRange and maxMemoryAllocationSize",
        .memory = "VkMemoryHeap::size",
    };
    static const LimitNames opencl = {
        .arguments = "CL_DEVICE_MAX_PARAMETER_SIZE",
        .shared = "CL_DEVICE_LOCAL_MEM_SIZE",
        .group = "CL_DEVICE_MAX_WORK_GROUP_SIZE",
        .group_axis = "CL_DEVICE_MAX_WORK_ITEM_SIZES",
        .groups = "32 bits of work items",
        .buffer = "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
        .memory = "CL_DEVICE_GLOBAL_MEM_SIZE",
    };
    static const LimitNames cuda_and_hip = {
        .arguments = "the size of a kernel's parameters",
        .shared = "sharedMemPerBlock",
        .group = "maxThreadsPerBlock",
        .group_axis = "maxThreadsDim",
        .groups = "maxGridSize",
        .buffer = "totalGlobalMem",
        .memory = "totalGlobalMem",
    };
    return info->frontend == FRONTEND_GLSLANG  ? &vulkan
           : info->frontend == FRONTEND_OPENCL ? &opencl
                                               : &cuda_and_hip;
}

bool limits_allow_shared(const DeviceInfo *info, uint64_t bytes, GError **error)
{
    return bytes <= info->max_shared_bytes ||
           skip_set(error, SKIP_ROOM, "work-group memory",
                    "%" PRIu64 " bytes of work-group memory: the device has %zu (%s)", bytes,
                    info->max_shared_bytes, names_of(info)->shared);
}

bool limits_allow_launch(const DeviceInfo *info, const uint32_t group[3], const uint32_t grid[3],
                         GError **error)
{
    for (int axis = 0; axis < 3; axis++) {
        if (group[axis] > info->max_group_axes[axis])
            return skip_because(
                error, "groups of %u along %c: the device's limit is %" PRIu64 " (%s)", group[axis],
                'x' + axis, info->max_group_axes[axis], names_of(info)->group_axis);
        /* OpenCL limits work items, not groups. Its max_groups only says where to fold a grid. */
        uint64_t most = info->frontend == FRONTEND_OPENCL ? UINT32_MAX / MAX(group[axis], 1)
                                                          : info->max_groups[axis];
        if (grid[axis] > most)
            return skip_because(error, "%u groups along %c: the device's limit is %" PRIu64 " (%s)",
                                grid[axis], 'x' + axis, most, names_of(info)->groups);
    }
    return true;
}

bool limits_allow_kernel(const DeviceInfo *info, const Kernel *kernel, GError **error)
{
    size_t arguments = kernel_layout(kernel, info->pointer_bytes, NULL);
    size_t most = kernel->arg_layout.uniform ? info->max_uniform_bytes : info->max_argument_bytes;
    if (arguments > most)
        return skip_set(error, SKIP_ROOM, "arguments",
                        "%zu bytes of arguments: the device takes %zu (%s)", arguments, most,
                        kernel->arg_layout.uniform ? "maxUniformBufferRange"
                                                   : names_of(info)->arguments);
    if (!limits_allow_shared(info, kernel_shared_bytes(kernel), error))
        return false;
    /* Where the shader decides the size of a group, the backend checks the launch. */
    const Native *native = kernel->native;
    if (native && native->threads[0])
        return true;
    if (native && !limits_allow_launch(info, native->group, native->grid, error))
        return false;
    return kernel->group_size <= info->max_group_size ||
           skip_set(error, SKIP_GROUP_SIZE, NULL, "groups of %u: the device's limit is %u (%s)",
                    kernel->group_size, info->max_group_size, names_of(info)->group);
}

bool limits_allow_buffer(const DeviceInfo *info, uint64_t bytes, uint64_t held, GError **error)
{
    if (bytes > info->max_buffer_bytes)
        return skip_set(error, SKIP_BUFFER_SIZE, NULL,
                        "a buffer of %" PRIu64
                        " bytes with its guards: the device's limit is %" PRIu64 " (%s)",
                        bytes, info->max_buffer_bytes, names_of(info)->buffer);
    return !info->memory_bytes || held + bytes <= info->memory_bytes ||
           skip_set(error, SKIP_BUFFER_SIZE, NULL,
                    "a buffer of %" PRIu64 " bytes beside %" PRIu64
                    " bytes of others: the device has %" PRIu64 " in all (%s)",
                    bytes, held, info->memory_bytes, names_of(info)->memory);
}
