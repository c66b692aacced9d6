#include "backends/limits.h"
#include "backends/opencl/opencl.h"

static bool set_arguments(cl_kernel handle, const GArray *parameters, const Dispatch *dispatch,
                          GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    if (parameters && !opencl_check_null_pointers(parameters, dispatch, error))
        return false;
    cl_int status = CL_SUCCESS;
    for (unsigned i = 0, place = 0; status == CL_SUCCESS && i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        const Value *value = &dispatch->values[i];
        bool has_slot = kernel->arg_layout.slots && param->kind == PARAM_SCALAR;
        if (param_is_buffer(param) || param_is_image(param))
            status = clSetKernelArg(handle, place++, sizeof(cl_mem), &value->memory);
        else if (param_is_value(param))
            status =
                clSetKernelArg(handle, place++, has_slot ? 8 : param_size(param), value->bytes);
        else if (kernel->native)
            status = clSetKernelArg(handle, place++, param->count * param_size(param), NULL);
        /* If a driver does not describe its parameters, this status is the only sign of a mismatch.
         */
        if (status == CL_INVALID_ARG_SIZE && parameters &&
            !g_array_index(parameters, KernelParameter, i).bytes)
            return backend_mismatch(error,
                                    "parameter %u of the kernel does not have the size of '%s'",
                                    i + 1, param->name);
    }
    return opencl_check(status, "clSetKernelArg", error);
}

/* The figure covers the kernel's own arrays and the __local arguments that have been set. */
static bool fits_local_memory(Context *context, cl_kernel handle, GError **error)
{
    cl_ulong bytes = 0;
    return opencl_check(clGetKernelWorkGroupInfo(handle, context->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                                 sizeof bytes, &bytes, NULL),
                        "clGetKernelWorkGroupInfo", error) &&
           limits_allow_shared(context->info, bytes, error);
}

/* A kernel that needs many registers may take smaller groups than its device does. */
static bool fits_group(Context *context, cl_kernel handle, size_t group_size, GError **error)
{
    size_t limit = 0;
    if (clGetKernelWorkGroupInfo(handle, context->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                 &limit, NULL) != CL_SUCCESS ||
        group_size <= limit)
        return true;
    return skip_set(error, SKIP_DEVICE, SKIP_GROUP_SIZE, NULL,
                    "groups of %zu: the device runs this kernel in groups of up to %zu "
                    "(CL_KERNEL_WORK_GROUP_SIZE)",
                    group_size, limit);
}

static bool run_kernel(Context *context, Binary *binary, const Dispatch *dispatch, GError **error)
{
    cl_kernel handle = binary->kernels->pdata[dispatch->entry];
    size_t local[3], global[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = kernel_group(dispatch->kernel, axis);
        global[axis] = dispatch->groups[axis] * local[axis];
    }
    if (!set_arguments(handle, binary->parameters, dispatch, error) ||
        (kernel_is_users(dispatch->kernel) && !fits_local_memory(context, handle, error)))
        return false;
    cl_event done;
    cl_int status = clEnqueueNDRangeKernel(context->queue, handle, dispatch->dimensions, NULL,
                                           global, local, 0, NULL, &done);
    if (status != CL_SUCCESS)
        return fits_group(context, handle, dispatch->kernel->group_size, error) &&
               opencl_check(status, "clEnqueueNDRangeKernel", error);

    /* After a command ends abnormally, the specification leaves the whole context unusable. */
    g_autoptr(GError) failure = NULL;
    bool finished = opencl_check(clWaitForEvents(1, &done), "clWaitForEvents", &failure);
    clReleaseEvent(done);
    if (!finished)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_LOST, "device lost: %s", failure->message);
    return finished;
}

/* Native code cannot step over the first guard, so it gets a view of the rest of a buffer. */
typedef struct {
    cl_mem whole, rest;
    size_t bytes;
    size_t most_bytes; /* a limit that keeps the guard from making a __constant buffer too large */
    bool is_copy;      /* set if the device allows no sub-buffer at that offset */
} View;

static bool open_view(Context *context, View *view, GError **error)
{
    cl_uint alignment_bits = 0;
    clGetDeviceInfo(context->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment_bits,
                    &alignment_bits, NULL);
    cl_int status =
        clGetMemObjectInfo(view->whole, CL_MEM_SIZE, sizeof view->bytes, &view->bytes, NULL);
    if (!opencl_check(status, "clGetMemObjectInfo", error))
        return false;
    view->bytes = MIN(view->bytes - BUFFER_GUARD, view->most_bytes);
    view->is_copy = alignment_bits > 8 * BUFFER_GUARD;
    if (!view->is_copy) {
        view->rest = clCreateSubBuffer(view->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){ BUFFER_GUARD, view->bytes }, &status);
        return opencl_check(status, "clCreateSubBuffer", error);
    }
    view->rest = clCreateBuffer(context->context, CL_MEM_READ_WRITE, view->bytes, NULL, &status);
    return opencl_check(status, "clCreateBuffer", error) &&
           opencl_check(clEnqueueCopyBuffer(context->queue, view->whole, view->rest, BUFFER_GUARD,
                                            0, view->bytes, 0, NULL, NULL),
                        "clEnqueueCopyBuffer", error);
}

static bool copy_back(Context *context, const View *view, GError **error)
{
    return opencl_check(clEnqueueCopyBuffer(context->queue, view->rest, view->whole, 0,
                                            BUFFER_GUARD, view->bytes, 0, NULL, NULL),
                        "clEnqueueCopyBuffer", error) &&
           opencl_check(clFinish(context->queue), "clFinish", error);
}

static bool limit_view(Context *context, const Binary *binary, const Dispatch *dispatch,
                       unsigned index, View *view, GError **error)
{
    view->most_bytes = SIZE_MAX;
    if (!binary->parameters ||
        g_array_index(binary->parameters, KernelParameter, index).kind != TAKES_CONSTANT)
        return true;
    cl_ulong most = 0;
    size_t bytes = dispatch->values[index].size;
    if (!opencl_check(clGetDeviceInfo(context->device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                      sizeof most, &most, NULL),
                      "clGetDeviceInfo", error))
        return false;
    view->most_bytes = most;
    return bytes <= most ||
           skip_set(error, SKIP_DEVICE, SKIP_BUFFER_SIZE, NULL,
                    "a buffer of %zu bytes in __constant memory: the device's limit is %zu "
                    "(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)",
                    bytes, view->most_bytes);
}

bool opencl_dispatch(Context *context, Binary *binary, const Dispatch *dispatch, GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    if (!kernel->native)
        return run_kernel(context, binary, dispatch, error);

    unsigned count = kernel->params->len;
    g_autofree View *views = g_new0(View, count);
    g_autofree Value *values = g_memdup2(dispatch->values, count * sizeof(Value));
    bool succeeded = true;
    for (unsigned i = 0; succeeded && i < count; i++) {
        if (!param_is_buffer(kernel_param(kernel, i)))
            continue;
        unsigned first = 0;
        views[i].whole = (cl_mem)values[i].memory;
        while (views[first].whole != views[i].whole)
            first++;
        succeeded = limit_view(context, binary, dispatch, i, &views[i], error) &&
                    (first < i || open_view(context, &views[i], error));
        values[i].memory = (Memory *)views[first].rest;
    }
    Dispatch viewing = *dispatch;
    viewing.values = values;
    succeeded = succeeded && run_kernel(context, binary, &viewing, error);
    for (unsigned i = 0; i < count; i++) {
        succeeded = succeeded && (!views[i].is_copy || copy_back(context, &views[i], error));
        g_clear_pointer(&views[i].rest, clReleaseMemObject);
    }
    return succeeded;
}

/* This function is from OpenCL 2.1, and an older loader does not have it. */
extern __typeof__(clGetKernelSubGroupInfoKHR) clGetKernelSubGroupInfo __attribute__((weak));

unsigned opencl_subgroup_size(Context *context, Binary *binary, const Kernel *kernel,
                              unsigned entry, GError **error)
{
    __typeof__(clGetKernelSubGroupInfoKHR) *query = clGetKernelSubGroupInfo;
    if (!query || !opencl_has(context->device, "OpenCL 2.1"))
        query = opencl_extension_function(context, "clGetKernelSubGroupInfoKHR");
    if (!query)
        return skip_lacks(error, SKIP_HARNESS, "subgroups",
                          "the loader has no clGetKernelSubGroupInfo");
    size_t local[3], size = 0;
    for (int axis = 0; axis < 3; axis++)
        local[axis] = kernel_group(kernel, axis);
    opencl_check(query(binary->kernels->pdata[entry], context->device,
                       CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR, sizeof local, local,
                       sizeof size, &size, NULL),
                 "clGetKernelSubGroupInfo", error);
    return (unsigned)size;
}
