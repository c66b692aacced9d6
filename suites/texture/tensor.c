#include "suites/texture/tensor.h"

static const char kernel_text[] = {
#include "suites/texture/tensor.kernel.inc"
};
static const KernelFile kernel_file = { "suites/texture/tensor.kernel", kernel_text };

static const double spare_lane_noise = 77;

const char *tensor_describe(CaseRun *run, Shape shape)
{
    g_autofree char *name = shape_name(&shape);
    return run_text(run, "shape [%s]", name);
}

static Shape in_texels(Shape shape)
{
    shape.extents[AXIS_C] = (shape.extents[AXIS_C] + TEXEL_LANES - 1) / TEXEL_LANES;
    return shape;
}

ImageShape tensor_image_shape(Shape shape, Texels texels)
{
    shape = in_texels(shape);
    unsigned rows = shape.extents[AXIS_N] * shape.extents[AXIS_C] * shape.extents[AXIS_H];
    return (ImageShape){ shape.extents[AXIS_W], rows, texels };
}

static const double *to_channels(CaseRun *run, Shape shape, const double *elements, double spare)
{
    Shape texels = in_texels(shape);
    size_t count = shape_count(&texels) * TEXEL_LANES;
    double *channels = run_numbers(run, count);
    for (size_t i = 0; i < count; i++) {
        int at[TENSOR_RANK];
        shape_coordinates(&texels, i / TEXEL_LANES, at);
        at[AXIS_C] = at[AXIS_C] * TEXEL_LANES + (int)(i % TEXEL_LANES);
        channels[i] =
            at[AXIS_C] < (int)shape.extents[AXIS_C] ? elements[shape_index(&shape, at)] : spare;
    }
    return channels;
}

Image *tensor_input(CaseRun *run, const char *name, Shape shape, const double *elements,
                    Texels texels)
{
    return run_image_input(run, name, tensor_image_shape(shape, texels),
                           to_channels(run, shape, elements, spare_lane_noise), 0);
}

Image *tensor_output(CaseRun *run, Shape shape, const double *elements, Texels texels, bool guarded)
{
    return run_image_output(run, "target", tensor_image_shape(shape, texels),
                            to_channels(run, shape, elements, 0), guarded);
}

double *tensor_draw(CaseRun *run, Shape shape, uint64_t limit)
{
    size_t count = shape_count(&shape);
    double *elements = run_numbers(run, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = draw_whole(&run->random, limit, 2);
    return elements;
}

Kernel *tensor_kernel(const char *name, const DeviceInfo *device, const TemplateArg *args)
{
    return kernel_instantiate(&kernel_file, name, device_group_size(device, 64), args);
}
