#include "backends/opencl/views.h"

static const size_t origin[3];

static size_t device_limit(const Context *context, cl_device_info name)
{
    uint64_t limit = 0;
    clGetDeviceInfo(context->device, name, sizeof limit, &limit, NULL);
    return limit;
}

static bool open_part(Context *context, BufferView *view, GError **error)
{
    size_t alignment = MAX(device_limit(context, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
    cl_int status;
    /* Drivers differ in whether an image may be made of a sub-buffer. */
    view->is_copy = view->start % alignment || param_arg(view->param)->image.kind;
    if (!view->is_copy) {
        view->part = clCreateSubBuffer(view->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){ view->start, view->bytes }, &status);
        return opencl_check(status, "clCreateSubBuffer", error);
    }
    view->part = clCreateBuffer(context->context, CL_MEM_READ_WRITE, view->bytes, NULL, &status);
    return opencl_check(status, "clCreateBuffer", error) &&
           opencl_check(clEnqueueCopyBuffer(context->queue, view->whole, view->part, view->start, 0,
                                            view->bytes, 0, NULL, NULL),
                        "clEnqueueCopyBuffer", error);
}

static cl_image_format image_format(const ImageView *image)
{
    static const cl_channel_order orders[] = { CL_R, CL_RG, CL_RGB, CL_RGBA };
    static const cl_channel_type types[DTYPE_COUNT][2] = {
        [DTYPE_I8] = { CL_SIGNED_INT8, CL_SNORM_INT8 },
        [DTYPE_U8] = { CL_UNSIGNED_INT8, CL_UNORM_INT8 },
        [DTYPE_I16] = { CL_SIGNED_INT16, CL_SNORM_INT16 },
        [DTYPE_U16] = { CL_UNSIGNED_INT16, CL_UNORM_INT16 },
        [DTYPE_I32] = { CL_SIGNED_INT32 },
        [DTYPE_U32] = { CL_UNSIGNED_INT32 },
        [DTYPE_F16] = { CL_HALF_FLOAT },
        [DTYPE_F32] = { CL_FLOAT },
    };
    return (cl_image_format){ orders[image->channels - 1],
                              types[image->channel][image->is_normalized] };
}

static bool offers_format(const Context *context, const ImageView *image, cl_mem_flags flags,
                          cl_mem_object_type type, GError **error)
{
    cl_uint count = 0;
    cl_int status = clGetSupportedImageFormats(context->context, flags, type, 0, NULL, &count);
    g_autofree cl_image_format *formats = g_new0(cl_image_format, count);
    if (status == CL_SUCCESS && count)
        status = clGetSupportedImageFormats(context->context, flags, type, count, formats, NULL);
    if (!opencl_check(status, "clGetSupportedImageFormats", error))
        return false;
    cl_image_format wanted = image_format(image);
    for (cl_uint i = 0; i < count; i++) {
        if (memcmp(&formats[i], &wanted, sizeof wanted) == 0)
            return true;
    }
    return skip_lacks(error, SKIP_DEVICE, "image format",
                      "the device has no such image with %u %s%s channels", image->channels,
                      image->is_normalized ? "normalized " : "", dtypes[image->channel].name);
}

static bool open_image(Context *context, BufferView *view, GError **error)
{
    static const struct {
        cl_mem_object_type type;
        cl_device_info limits[3];
    } kinds[] = {
        [IMAGE_1D] = { CL_MEM_OBJECT_IMAGE1D, { CL_DEVICE_IMAGE2D_MAX_WIDTH } },
        [IMAGE_2D] = { CL_MEM_OBJECT_IMAGE2D,
                       { CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT } },
        [IMAGE_3D] = { CL_MEM_OBJECT_IMAGE3D,
                       { CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                         CL_DEVICE_IMAGE3D_MAX_DEPTH } },
        [IMAGE_TEXELS] = { CL_MEM_OBJECT_IMAGE1D_BUFFER, { CL_DEVICE_IMAGE_MAX_BUFFER_SIZE } },
    };
    const ImageView *image = &param_arg(view->param)->image;
    const size_t size[3] = { image->size[0], image->size[1], image->size[2] };
    cl_mem_flags flags = view->param->kind == PARAM_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (image->kind != IMAGE_2D && !opencl_has(context->device, "OpenCL 1.2"))
        return skip_lacks(error, SKIP_DEVICE, "images", "this kind needs OpenCL 1.2");
    for (int axis = 0; axis < 3 && kinds[image->kind].limits[axis]; axis++) {
        size_t most = device_limit(context, kinds[image->kind].limits[axis]);
        if (size[axis] > most)
            return skip_because(error, SKIP_DEVICE,
                                "an image of %zu texels along %c: the device's limit is %zu",
                                size[axis], 'x' + axis, most);
    }
    if (!offers_format(context, image, flags, kinds[image->kind].type, error) ||
        (image->kind == IMAGE_TEXELS && !open_part(context, view, error)))
        return false;
    cl_image_format format = image_format(image);
    const cl_image_desc layout = { kinds[image->kind].type, size[0], size[1], size[2],
                                   .buffer = view->part };
    cl_int status;
    view->image =
        image->kind == IMAGE_2D
            ? clCreateImage2D(context->context, flags, &format, size[0], size[1], 0, NULL, &status)
            : clCreateImage(context->context, flags, &format, &layout, NULL, &status);
    return opencl_check(status, "clCreateImage", error) &&
           (view->part ||
            opencl_check(clEnqueueCopyBufferToImage(context->queue, view->whole, view->image,
                                                    view->start, origin, size, 0, NULL, NULL),
                         "clEnqueueCopyBufferToImage", error));
}

static bool open_sampler(Context *context, BufferView *view, GError **error)
{
    static const cl_addressing_mode modes[] = {
        [WRAP_BORDER] = CL_ADDRESS_CLAMP,  [WRAP_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
        [WRAP_REPEAT] = CL_ADDRESS_REPEAT, [WRAP_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
        [WRAP_NONE] = CL_ADDRESS_NONE,
    };
    const SamplerState *sampler = &param_arg(view->param)->sampler;
    cl_int status;
    view->sampler =
        clCreateSampler(context->context, sampler->is_normalized, modes[sampler->wrap],
                        sampler->is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    return opencl_check(status, "clCreateSampler", error);
}

static bool is_same_part(const Param *a, const Param *b)
{
    const NativeArg *p = param_arg(a), *q = param_arg(b);
    return p->offset == q->offset && p->size == q->size && !p->image.kind && !q->image.kind;
}

/* A part reaches to the end of the second guard, so that a write past it is seen. It ends where the
 * case says if another part of the buffer is passed too. */
static bool measure(const Kernel *kernel, const Value *values, unsigned index, BufferView *view,
                    GError **error)
{
    const NativeArg *arg = param_arg(view->param);
    size_t all;
    if (!opencl_check(clGetMemObjectInfo(view->whole, CL_MEM_SIZE, sizeof all, &all, NULL),
                      "clGetMemObjectInfo", error))
        return false;
    view->start = BUFFER_GUARD + arg->offset;
    view->bytes = arg->image.kind ? image_view_bytes(&arg->image) : all - view->start;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *other = kernel_param(kernel, i);
        if (i == index || values[i].memory != values[index].memory ||
            is_same_part(view->param, other))
            continue;
        const NativeArg *later = param_arg(other);
        view->bytes = arg->size ? arg->size : view->bytes;
        if (other->kind == PARAM_OUTPUT && later->offset >= arg->offset &&
            later->offset < arg->offset + view->bytes)
            return skip_lacks(error, SKIP_API, "overlapping parts",
                              "OpenCL cannot write '%s' through two parts or images that overlap; "
                              "give each a 'count'",
                              other->name);
    }
    return true;
}

/* The guard must not make a __constant buffer too large. */
static bool fit_constant(const Context *context, const Value *value, BufferView *view,
                         GError **error)
{
    const NativeArg *arg = param_arg(view->param);
    size_t bytes = arg->size ? arg->size : value->size - arg->offset;
    cl_ulong most = 0;
    if (!opencl_check(clGetDeviceInfo(context->device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                      sizeof most, &most, NULL),
                      "clGetDeviceInfo", error))
        return false;
    view->bytes = MIN(view->bytes, most);
    return bytes <= most ||
           skip_set(error, SKIP_DEVICE, SKIP_BUFFER_SIZE, NULL,
                    "a buffer of %zu bytes in __constant memory: the device's limit is %zu "
                    "(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)",
                    bytes, (size_t)most);
}

bool opencl_open_views(Context *context, const Kernel *kernel, const GArray *parameters,
                       Value *values, BufferView *views, GError **error)
{
    unsigned count = kernel->params->len;
    g_autofree Value *given = g_memdup2(values, count * sizeof(Value));
    for (unsigned i = 0; i < count; i++) {
        BufferView *view = &views[i];
        *view = (BufferView){ kernel_param(kernel, i), (cl_mem)given[i].memory };
        if (view->param->kind == PARAM_SAMPLER && !open_sampler(context, view, error))
            return false;
        values[i].memory = (Memory *)view->sampler;
        if (!param_is_buffer(view->param))
            continue;
        bool is_constant =
            parameters && g_array_index(parameters, KernelParameter, i).kind == TAKES_CONSTANT;
        if (!measure(kernel, given, i, view, error) ||
            (is_constant && !fit_constant(context, &given[i], view, error)))
            return false;
        unsigned first = 0;
        while (first < i && (views[first].whole != view->whole ||
                             !is_same_part(views[first].param, view->param)))
            first++;
        if (first == i &&
            !(param_arg(view->param)->image.kind ? open_image : open_part)(context, view, error))
            return false;
        values[i].memory = (Memory *)(view->image ? view->image : views[first].part);
    }
    return true;
}

static bool copy_back(Context *context, const BufferView *view, GError **error)
{
    const uint32_t *size = param_arg(view->param)->image.size;
    if (view->image && view->param->kind == PARAM_INPUT)
        return true;
    bool is_queued =
        view->is_copy
            ? opencl_check(clEnqueueCopyBuffer(context->queue, view->part, view->whole, 0,
                                               view->start, view->bytes, 0, NULL, NULL),
                           "clEnqueueCopyBuffer", error)
            : opencl_check(clEnqueueCopyImageToBuffer(
                               context->queue, view->image, view->whole, origin,
                               (size_t[]){ size[0], size[1], size[2] }, view->start, 0, NULL, NULL),
                           "clEnqueueCopyImageToBuffer", error);
    return is_queued && opencl_check(clFinish(context->queue), "clFinish", error);
}

bool opencl_close_views(Context *context, BufferView *views, unsigned count, bool has_run,
                        GError **error)
{
    for (BufferView *view = views; view < views + count; view++) {
        has_run = has_run && (!(view->is_copy || view->image) || copy_back(context, view, error));
        g_clear_pointer(&view->image, clReleaseMemObject);
        g_clear_pointer(&view->part, clReleaseMemObject);
        g_clear_pointer(&view->sampler, clReleaseSampler);
    }
    return has_run;
}
