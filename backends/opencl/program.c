/* Building programs and launching their kernels. */
#include "backends/opencl/opencl.h"

struct Binary {
    cl_program program;
    GPtrArray *kernels;
};

void opencl_free_binary(Context *context G_GNUC_UNUSED, Binary *binary)
{
    for (unsigned i = 0; i < binary->kernels->len; i++)
        clReleaseKernel(binary->kernels->pdata[i]);
    g_ptr_array_unref(binary->kernels);
    g_clear_pointer(&binary->program, clReleaseProgram);
    g_free(binary);
}

static bool compile(Context *context, cl_program program, const Listing *listing, GError **error)
{
    g_autoptr(GString) options = g_string_new(NULL);
    for (unsigned i = 0; i < listing->options->len; i++)
        g_string_append_printf(options, "%s%s", i ? " " : "", (char *)listing->options->pdata[i]);
    g_autoptr(GError) failure = NULL;
    if (opencl_check(clBuildProgram(program, 1, &context->device, options->str, NULL, NULL),
                     "clBuildProgram", &failure))
        return true;
    size_t size = 0;
    clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return backend_build_failed(error, failure->message, log);
}

Binary *opencl_build(Context *context, const Listing *listing, GError **error)
{
    const char *source = listing->source;
    Binary *binary = g_new0(Binary, 1);
    binary->kernels = g_ptr_array_new();
    cl_int status;
    binary->program = clCreateProgramWithSource(context->context, 1, &source, NULL, &status);
    bool built = opencl_check(status, "clCreateProgramWithSource", error) &&
                 compile(context, binary->program, listing, error);
    for (unsigned i = 0; built && i < listing->entries->len; i++) {
        const char *entry = listing->entries->pdata[i];
        g_autofree char *call = g_strdup_printf("clCreateKernel for '%s'", entry);
        cl_kernel kernel = clCreateKernel(binary->program, entry, &status);
        built = opencl_check(status, call, error);
        if (built)
            g_ptr_array_add(binary->kernels, kernel);
    }
    if (built)
        return binary;
    opencl_free_binary(context, binary);
    return NULL;
}

static bool set_arguments(cl_kernel handle, const Dispatch *dispatch, GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    cl_int status = CL_SUCCESS;
    for (unsigned i = 0, place = 0; status == CL_SUCCESS && i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        const Value *value = &dispatch->values[i];
        bool has_slot = kernel->passing.slots && param->kind == PARAM_SCALAR;
        if (param_is_buffer(param) || param_is_image(param))
            status = clSetKernelArg(handle, place++, sizeof(cl_mem), &value->memory);
        else if (param_is_value(param))
            status =
                clSetKernelArg(handle, place++, has_slot ? 8 : param_size(param), value->bytes);
        else if (kernel->native)
            status = clSetKernelArg(handle, place++, param->count * param_size(param), NULL);
    }
    return opencl_check(status, "clSetKernelArg", error);
}

/* A kernel that needs many registers may take smaller groups than its device does. */
static bool fits_group(Context *context, cl_kernel handle, size_t group_size, GError **error)
{
    size_t limit = 0;
    if (clGetKernelWorkGroupInfo(handle, context->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                 &limit, NULL) != CL_SUCCESS ||
        group_size <= limit)
        return true;
    return backend_lacks(error, "groups of %zu: the device runs this kernel in groups of up to %zu",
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
    if (!set_arguments(handle, dispatch, error))
        return false;
    cl_event done;
    cl_int status =
        clEnqueueNDRangeKernel(context->queue, handle, 3, NULL, global, local, 0, NULL, &done);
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
    bool is_copy; /* since the device takes no sub-buffer at that offset */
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
    view->bytes -= BUFFER_GUARD;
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
        succeeded = first < i || open_view(context, &views[i], error);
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
