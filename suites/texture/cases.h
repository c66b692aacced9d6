/* What the parts of the texture suite share. */
#pragma once

#include "suites/texture/tensor.h"

typedef struct TextureCase TextureCase;

struct TextureCase {
    Kernel *(*kernel)(const TextureCase *test, const DeviceInfo *device);
    void (*run)(const TextureCase *test, CaseRun *run);
    Texels texels;
    bool loaded; /* images are read with no sampler, as storage images or surfaces */
    Address address;
    Dtype element;  /* of the buffer that is packed or unpacked */
    const void *op; /* a row of the table in operators.c */
    const char *shapes;
};

/* How many texels lie between the host's rows. */
static const unsigned texture_gaps[] = { 1, 3, 8, 56, 249 };

/* Adds `op.TYPE.variant`; the variant may be NULL. */
void texture_add(CaseList *list, TextureCase test, const char *op, const char *variant);

/* Adds a case for each set of tensor shapes. */
void texture_add_shapes(CaseList *list, TextureCase test, const char *op, const char *variant);

/* "sampled" or "loaded". */
const char *texture_reading(const TextureCase *test);
/* The kernels' arguments for the images that they read and write. */
TemplateArg texture_source(const TextureCase *test);
TemplateArg texture_target(const TextureCase *test);

/* The shapes of tensors with one texel's channels, in odd sizes and the largest. */
extern const char texture_planes[];

/* For each channel of an image, a value or code that tells its texel and lane. */
double *texture_coordinates(CaseRun *run, ImageShape shape);

/* The parts of the suite. */
void reads_list(CaseList *list, Texels texels);
void packing_list(CaseList *list, Texels texels);
void operators_list(CaseList *list, Texels texels);
