#include "suites/texture/layout.h"

static const char place_text[] = {
#include "suites/texture/place.kernel.inc"
};

int *nchw_axis(Nchw *nchw, unsigned axis)
{
    return (int *[AXES]){ &nchw->n, &nchw->c, &nchw->h, &nchw->w }[axis];
}

size_t nchw_count(Nchw shape)
{
    return (size_t)shape.n * shape.c * shape.h * shape.w;
}

size_t nchw_index(Nchw shape, Nchw at)
{
    return (((size_t)at.n * shape.c + at.c) * shape.h + at.h) * shape.w + at.w;
}

Nchw nchw_place(Nchw shape, size_t index)
{
    int row = (int)index / shape.w, plane = row / shape.h;
    return (Nchw){ plane / shape.c, plane % shape.c, row % shape.h, (int)index % shape.w };
}

char *nchw_format(Nchw shape)
{
    return g_strdup_printf("shape [%dx%dx%dx%d]", shape.n, shape.c, shape.h, shape.w);
}

static Nchw in_blocks(Nchw shape)
{
    shape.c = (shape.c + LANES - 1) / LANES;
    return shape;
}

Nchw nchw_narrow(CaseRun *run, Nchw shape)
{
    run_narrow_sizes(run, (int *[]){ &shape.n, &shape.c, &shape.h, &shape.w }, AXES);
    return shape;
}

ImageShape layout_image(Nchw shape, Texels texels)
{
    return (ImageShape){ shape.w, shape.n * in_blocks(shape).c * shape.h, texels };
}

double *layout_to_texels(Nchw shape, const double *elements, double spare)
{
    size_t count = nchw_count(in_blocks(shape)) * LANES;
    double *channels = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        Nchw at = nchw_place(in_blocks(shape), i / LANES);
        at.c = at.c * LANES + (int)(i % LANES);
        channels[i] = at.c < shape.c ? elements[nchw_index(shape, at)] : spare;
    }
    return channels;
}

double *layout_random(Random *random, Nchw shape, uint64_t limit)
{
    double *elements = g_new(double, nchw_count(shape));
    for (size_t i = 0; i < nchw_count(shape); i++) {
        double magnitude = (double)(limit - random_below(random, limit / 2));
        elements[i] = random_below(random, 2) ? magnitude : -magnitude;
    }
    return elements;
}

Kernel *layout_kernel(const char *text, const char *name, const DeviceInfo *device)
{
    static const char *const sizes[AXES] = { "batch", "channels", "height", "width" };
    g_autofree char *body = g_strconcat(place_text, text, NULL);
    Kernel *kernel = kernel_new(body, device_group_size(device, 64), "texture_%s", name);
    for (unsigned axis = 0; axis < AXES; axis++)
        kernel_scalar(kernel, sizes[axis], DTYPE_I32);
    return kernel;
}

void layout_launch(CaseRun *run, Nchw shape, const Argument *others, size_t count)
{
    g_autofree Argument *arguments = g_new0(Argument, AXES + count);
    for (unsigned axis = 0; axis < AXES; axis++)
        arguments[axis].bits = *nchw_axis(&shape, axis);
    memcpy(arguments + AXES, others, count * sizeof *others);
    run_launch(run, 0, nchw_count(in_blocks(shape)), arguments);
}
