/* Two-dimensional RGBA images. Like a buffer, an image belongs to the current part of the run,
 * whose end checks it for stray writes. The host's rows lie between guards in every transfer. */
#pragma once

#include "suites/lib/oracle_texel.h"

enum { TEXEL_LANES = 4 };

typedef struct {
    CaseRun *run;
    const char *name;
    Memory *memory;
    ImageShape whole;
    ImageShape written;   /* the top left corner that a kernel may change; empty for an input */
    const double *values; /* that a kernel is to write there */
    Array *initial;       /* the channels of the whole */
} Image;

static inline size_t image_channels(ImageShape shape)
{
    return (size_t)shape.width * shape.height * TEXEL_LANES;
}

/* `values` has each channel's value or code. Rows are uploaded with `gap` texels between them. */
Image *run_image_input(CaseRun *run, const char *name, ImageShape shape, const double *values,
                       unsigned gap);

/* Starts poisoned against the `values` that a kernel is to write, which are not copied. An image
 * has no memory around it that the host can see, so a `guarded` one gets more rows and columns. */
Image *run_image_output(CaseRun *run, const char *name, ImageShape shape, const double *values,
                        bool guarded);

/* Judges an output. Rows are downloaded with `gap` texels between them. */
void run_check_image(CaseRun *run, const Image *image, unsigned gap, const char *where);
