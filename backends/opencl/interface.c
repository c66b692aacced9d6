/* Checks a user's native kernel against the arguments and the launch that its case file gives. A
 * kernel may view a buffer as any type, so only the kind of pointer is checked. */
#include "backends/opencl/opencl.h"

static void parameter_clear(void *parameter)
{
    g_free(((KernelParameter *)parameter)->declaration);
}

GArray *opencl_new_parameters(unsigned count)
{
    GArray *parameters = g_array_set_size(g_array_new(false, true, sizeof(KernelParameter)), count);
    g_array_set_clear_func(parameters, parameter_clear);
    return parameters;
}

static bool takes_scalar(const KernelParameter *parameter, Dtype type)
{
    if (parameter->bytes && parameter->bytes != dtype_bytes(type))
        return false;
    return parameter->kind == TAKES_OTHER_VALUE ||
           (parameter->kind == TAKES_INTEGER && dtype_passes_as_integer(type)) ||
           (parameter->kind == TAKES_FLOAT && dtype_in(type, TYPES_F16 | TYPES_F32 | TYPES_F64));
}

static bool takes(const KernelParameter *parameter, const Param *argument)
{
    if (parameter->kind == TAKES_UNKNOWN)
        return true;
    ImageKind image = param_arg(argument)->image.kind;
    if (image || parameter->kind == TAKES_IMAGE)
        return image == parameter->image &&
               !(parameter->is_write_only && argument->kind == PARAM_INPUT);
    /* A driver reports a typedef of sampler_t as it does any other value. */
    if (argument->kind == PARAM_SAMPLER)
        return parameter->kind == TAKES_SAMPLER || parameter->kind == TAKES_OTHER_VALUE;
    if (param_arg(argument)->is_null && takes_buffer(parameter))
        return true;
    if (argument->kind == PARAM_BYTES ||
        (argument->kind == PARAM_SCALAR && param_arg(argument)->is_untyped &&
         !takes_buffer(parameter)))
        return parameter->kind >= TAKES_INTEGER &&
               (!parameter->bytes || parameter->bytes == param_size(argument));
    /* A scalar may stand for a null pointer. Its value is checked when the kernel is launched. */
    if (takes_buffer(parameter))
        return param_is_buffer(argument) ||
               (argument->kind == PARAM_SCALAR && !dtype_is_float(argument->type) &&
                param_size(argument) == sizeof(cl_mem));
    if (param_is_buffer(argument))
        return false;
    return argument->kind == PARAM_SHARED ? parameter->kind == TAKES_LOCAL
                                          : takes_scalar(parameter, argument->type);
}

static bool refuse_argument(const KernelParameter *parameter, unsigned index, const Param *argument,
                            GError **error)
{
    const char *advice = "Check 'arguments'";
    g_autofree char *size = g_strdup_printf("The parameter has %zu bytes", parameter->bytes);
    if (parameter->kind == TAKES_OBJECT)
        advice = "A case file cannot pass such an object";
    else if (parameter->is_write_only && param_arg(argument)->image.kind == parameter->image)
        advice = "The kernel writes it, so it cannot be an input";
    else if (parameter->kind == TAKES_IMAGE)
        advice = parameter->image == IMAGE_TEXELS ? "Pass {texels: NAME}"
                                                  : "Pass {image: NAME} with as many axes";
    else if (parameter->kind == TAKES_SAMPLER)
        advice = "Pass {sampler: {}}";
    else if (argument->kind == PARAM_BYTES && parameter->kind >= TAKES_INTEGER)
        advice = size;
    else if (param_is_value(argument) && parameter->kind >= TAKES_INTEGER &&
             !param_arg(argument)->literal)
        advice = "Give the scalar a 'dtype', or check 'arguments'";
    g_autofree char *given = param_describe(argument, "buffer");
    return backend_mismatch(error, "parameter %u of the kernel is '%s%s', but it is given %s. %s",
                            index + 1, parameter->kind == TAKES_LOCAL ? "__local " : "",
                            parameter->declaration, given, advice);
}

/* Whether the kernel can write an array, which may be passed more than once. A kernel may cast
 * const away, so that counts only if an input has taken a writable parameter: the two are swapped.
 */
static bool can_write(const Kernel *kernel, const GArray *parameters, const Param *output)
{
    bool is_global = false, is_swapped = false;
    for (unsigned i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        bool is_output = kernel_param(kernel, i)->name == output->name;
        if (parameter->kind == TAKES_CONSTANT || (parameter->image && parameter->is_const))
            continue;
        if (is_output && !parameter->is_const)
            return true;
        is_global |= is_output;
        is_swapped |= kernel_param(kernel, i)->kind == PARAM_INPUT && !parameter->is_const;
    }
    return is_global && !is_swapped;
}

static bool check_arguments(const Kernel *kernel, const GArray *parameters, GError **error)
{
    if (parameters->len != kernel->params->len)
        return backend_mismatch(error,
                                "the kernel has %u parameters, but %u arguments are given. Check "
                                "'arguments'",
                                parameters->len, kernel->params->len);
    for (unsigned i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        const Param *argument = kernel_param(kernel, i);
        if (!takes(parameter, argument))
            return refuse_argument(parameter, i, argument, error);
        if (argument->must_be_written && !can_write(kernel, parameters, argument))
            return backend_mismatch(error,
                                    "parameter %u of the kernel, '%s', is read-only, but it is "
                                    "given the output '%s'. Check 'arguments'",
                                    i + 1, parameter->declaration, argument->name);
    }
    return true;
}

static bool check_group(Context *context, const Kernel *kernel, cl_kernel handle, GError **error)
{
    size_t required[3] = { 0 };
    if (!opencl_check(clGetKernelWorkGroupInfo(handle, context->device,
                                               CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                               required, NULL),
                      "clGetKernelWorkGroupInfo", error))
        return false;
    for (int axis = 0; required[0] && axis < 3; axis++) {
        if (required[axis] != kernel_group(kernel, axis))
            return backend_mismatch(error,
                                    "the kernel requires groups of %zu x %zu x %zu, but the launch "
                                    "has %u x %u x %u. Give it that 'group_size'",
                                    required[0], required[1], required[2], kernel_group(kernel, 0),
                                    kernel_group(kernel, 1), kernel_group(kernel, 2));
    }
    return true;
}

static bool has_room_for_constants(Context *context, const GArray *parameters, GError **error)
{
    cl_uint count = 0, most = 0;
    for (unsigned i = 0; i < parameters->len; i++)
        count += g_array_index(parameters, KernelParameter, i).kind == TAKES_CONSTANT;
    return opencl_check(clGetDeviceInfo(context->device, CL_DEVICE_MAX_CONSTANT_ARGS, sizeof most,
                                        &most, NULL),
                        "clGetDeviceInfo", error) &&
           (count <= most || skip_because(error, SKIP_DEVICE,
                                          "%u buffers in __constant memory: the device takes %u "
                                          "(CL_DEVICE_MAX_CONSTANT_ARGS)",
                                          count, most));
}

bool opencl_check_null_pointers(const GArray *parameters, const Dispatch *dispatch, GError **error)
{
    for (unsigned i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        const Param *argument = kernel_param(dispatch->kernel, i);
        if (takes_buffer(parameter) && argument->kind == PARAM_SCALAR &&
            dtype_load(argument->type, dispatch->values[i].bytes, 0) != 0)
            return refuse_argument(parameter, i, argument, error);
    }
    return true;
}

bool opencl_check_interface(Context *context, const Kernel *kernel, const Binary *binary,
                            unsigned entry, GError **error)
{
    const GArray *parameters = binary->parameters->pdata[entry];
    return check_arguments(kernel, parameters, error) &&
           check_group(context, kernel, binary->kernels->pdata[entry], error) &&
           has_room_for_constants(context, parameters, error);
}
