/* Tensors in the NCHW4c layout. A texel holds four channels, a row of the image is the W axis, and
 * the rows go by N, C / 4 and H. Lanes past the last channel hold noise in an input, so that one
 * which leaks is seen, and must be zero in an output. */
#pragma once

#include "suites/lib/lib.h"

enum { AXIS_N, AXIS_C, AXIS_H, AXIS_W, TENSOR_RANK };

/* As "shape [1x4x8x8]". */
const char *tensor_describe(CaseRun *run, Shape shape);

ImageShape tensor_image_shape(Shape shape, Texels texels);

/* `elements` are in NCHW order. */
Image *tensor_input(CaseRun *run, const char *name, Shape shape, const double *elements,
                    Texels texels);
Image *tensor_output(CaseRun *run, Shape shape, const double *elements, Texels texels,
                     bool guarded);

/* Whole numbers of either sign, with magnitudes in (limit / 2, limit]. */
double *tensor_draw(CaseRun *run, Shape shape, uint64_t limit);

/* A kernel of tensor.kernel. */
Kernel *tensor_kernel(const char *name, const DeviceInfo *device, const TemplateArg *args);

/* Launches the case's kernel with a thread for each texel of a tensor. It is passed the shape as
 * well as the given arguments. */
#define tensor_launch(run, shape, ...)                                                             \
    run_launch(run, 0, image_channels(tensor_image_shape(shape, TEXELS_F32)) / TEXEL_LANES,        \
               ARG("batch", (shape).extents[AXIS_N]), ARG("channels", (shape).extents[AXIS_C]),    \
               ARG("height", (shape).extents[AXIS_H]), ARG("width", (shape).extents[AXIS_W]),      \
               __VA_ARGS__)
