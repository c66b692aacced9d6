/* NCHW4c: a texel holds four channels, a row is W, and the rows go by N, C / 4 and H. */
#pragma once

#include "suites/texture/image.h"

enum { AXIS_N, AXIS_C, AXIS_H, AXIS_W, AXES };

/* A tensor's shape, or a place in it. */
typedef struct {
    int n, c, h, w;
} Nchw;

int *nchw_axis(Nchw *nchw, unsigned axis);
size_t nchw_count(Nchw shape);
size_t nchw_index(Nchw shape, Nchw at);
Nchw nchw_place(Nchw shape, size_t index);
char *nchw_format(Nchw shape);
/* Starts a part of a case with run_narrow, and returns the shape that is left. */
Nchw nchw_narrow(CaseRun *run, Nchw shape);

ImageShape layout_image(Nchw shape, Texels texels);

/* The image's channels for a tensor in NCHW order. Lanes past the last channel hold `spare`. */
double *layout_to_texels(Nchw shape, const double *elements, double spare);

/* Whole numbers of either sign, with magnitudes in (limit / 2, limit]. */
double *layout_random(Random *random, Nchw shape, uint64_t limit);

/* A kernel with a thread for each texel of a tensor. Its first parameters are the shape. */
Kernel *layout_kernel(const char *text, const char *name, const DeviceInfo *device);
void layout_launch(CaseRun *run, Nchw shape, const Argument *others, size_t count);
