/* A device image, guarded as a Buffer is. After the trial's first error no call does anything. */
#pragma once

#include "suites/texture/channels.h"

typedef struct Image Image;

static inline size_t image_channels(ImageShape shape)
{
    return (size_t)shape.width * shape.height * LANES;
}

/* `values` has each channel's value or code. Rows go up with `gap` texels between them. A kernel
 * that changes an input has made a stray write. */
Image *image_input(CaseRun *run, const char *name, ImageShape shape, const double *values,
                   unsigned gap);

/* Starts poisoned against the `values` that a kernel is to write, which must outlive it. An image
 * has no memory around it that the host can see, so a `guarded` one gets more rows and columns. */
Image *image_output(CaseRun *run, ImageShape shape, const double *values, bool guarded);

/* Judges an output. Rows come down with `gap` texels between them. */
void image_expect(Image *image, unsigned gap, const char *where);

/* Checks that the guards, and all of an input, are unchanged. */
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

Argument image_argument(const Image *image);
