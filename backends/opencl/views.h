/* The objects that a native kernel gets in place of the harness's buffers. Native code cannot step
 * over the first guard, so it gets a part of each buffer, or an image of that part. */
#pragma once

#include "backends/opencl/opencl.h"

typedef struct {
    const Param *param;
    cl_mem whole;
    size_t start, bytes;
    cl_mem part; /* a sub-buffer, or a copy where the device allows none */
    bool is_copy;
    cl_mem image;
    cl_sampler sampler;
} BufferView;

/* Fills in a view for each parameter, and puts its object in `values`. `parameters` may be NULL.
 * opencl_close_views must follow, even after a failure. */
bool opencl_open_views(Context *context, const Kernel *kernel, const GArray *parameters,
                       Value *values, BufferView *views, GError **error);

/* Frees the objects. If the kernel `has_run`, what it wrote to a copy goes back first. */
bool opencl_close_views(Context *context, BufferView *views, unsigned count, bool has_run,
                        GError **error);
