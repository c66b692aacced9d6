/* What the parts of the texture suite share. */
#pragma once

#include "suites/texture/layout.h"

typedef struct TextureCase TextureCase;

struct TextureCase {
    Kernel *(*kernel)(const TextureCase *test, const DeviceInfo *device);
    void (*run)(const TextureCase *test, CaseRun *case_run);
    Texels texels;
    bool loaded; /* images are read with no sampler */
    Address address;
    Dtype element; /* of the buffer that is packed or unpacked */
    const void *operation;
    const Nchw *shapes; /* ends with an empty one */
};

/* Spare lanes of inputs hold this, so that one which leaks is seen. */
static const double texture_spare = 77;

/* Texels between the host's rows. */
static const unsigned texture_gaps[] = { 1, 3, 8, 56, 249 };

/* Adds `op.TYPE.variant`; the variant may be NULL. */
void texture_add(CaseList *list, TextureCase test, const char *op, const char *variant);

/* Adds a case for each set of tensor shapes. */
void texture_add_shapes(CaseList *list, TextureCase test, const char *op, const char *variant);

/* "sampled" or "loaded". */
const char *texture_reading(const TextureCase *test);
/* Tells apart the kernels that one text gives. */
char *texture_kernel_name(const TextureCase *test, const char *text_name);
void texture_add_source(Kernel *kernel, const TextureCase *test, const char *name);

/* Odd sizes and the largest, as tensors of one texel's channels. Ends with an empty one. */
extern const Nchw texture_planes[];

/* For each channel of an image, a value or code that tells its texel and lane. */
double *texture_coordinates(ImageShape shape);

void reads_list(CaseList *list, Texels texels);
void packing_list(CaseList *list, Texels texels);
void operators_list(CaseList *list, Texels texels);
