/* Tensors held in two-dimensional RGBA images. */
#include "suites/texture/texture.h"

static const char *const type_names[TEXELS_COUNT] = { "f32", "f16", "u8.unorm" };

static const struct {
    const char *name;
    Depth depth;
    Nchw shapes[8];
} shape_sets[] = {
    { "whole", DEPTH_QUICK, { { 1, 4, 1, 1 }, { 1, 4, 8, 8 }, { 2, 8, 5, 7 }, { 1, 16, 3, 33 } } },
    { "ragged",
      DEPTH_QUICK,
      { { 1, 1, 1, 1 },
        { 1, 2, 9, 1 },
        { 1, 3, 7, 7 },
        { 2, 5, 4, 17 },
        { 3, 6, 2, 3 },
        { 1, 11, 5, 13 } } },
    { "large",
      DEPTH_FULL,
      { { 1, 64, 56, 56 }, { 1, 3, 224, 224 }, { 2, 201, 7, 7 }, { 1, 7, 3, 1301 } } },
};

const Nchw texture_planes[] = {
    { 1, LANES, 8, 8 },    { 1, LANES, 1, 1 },
    { 1, LANES, 7, 1 },    { 1, LANES, 5, 3 },
    { 1, LANES, 9, 17 },   { 1, LANES, 3, 257 },
    { 1, LANES, 2, 2047 }, { 1, LANES, 1, 2048 },
    { 1, LANES, 2048, 1 }, { 0 },
};

double *texture_coordinates(ImageShape shape)
{
    double *values = g_new(double, image_channels(shape)), *next = values;
    for (unsigned y = 0; y < shape.height; y++) {
        for (unsigned x = 0; x < shape.width; x++) {
            /* None is zero, which is the border's value. */
            const double floats[LANES] = { x + 1, y + 1, -0.5 * (x + 1), -0.25 * (y + 1) };
            const unsigned codes[LANES] = { 1 + x % 255, 1 + y % 255, 100 + x / 255,
                                            200 + y / 255 };
            for (unsigned lane = 0; lane < LANES; lane++)
                *next++ = shape.texels == TEXELS_UNORM8 ? codes[lane] : floats[lane];
        }
    }
    return values;
}

const char *texture_reading(const TextureCase *test)
{
    return test->loaded ? "loaded" : "sampled";
}

char *texture_kernel_name(const TextureCase *test, const char *text_name)
{
    return g_strdup_printf("%s_%s_%s%d_%s", text_name, dtypes[channel_type(test->texels)].name,
                           texture_reading(test), test->address, dtypes[test->element].name);
}

void texture_add_source(Kernel *kernel, const TextureCase *test, const char *name)
{
    kernel_image(kernel, name, test->loaded ? PARAM_LOADED_IMAGE : PARAM_SAMPLED_IMAGE,
                 test->texels, test->address);
}

void texture_add(CaseList *list, TextureCase test, const char *op, const char *variant)
{
    case_list_add(list, &test, sizeof test, "all", "%s.%s%s%s", op, type_names[test.texels],
                  variant ? "." : "", variant ? variant : "");
}

void texture_add_shapes(CaseList *list, TextureCase test, const char *op, const char *variant)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shape_sets); i++) {
        g_autofree char *longer = g_strjoin(".", variant, shape_sets[i].name, NULL);
        test.shapes = shape_sets[i].shapes;
        if (list->depth >= shape_sets[i].depth)
            texture_add(list, test, op, longer);
    }
}

static void list_cases(CaseList *list)
{
    for (Texels texels = 0; texels < TEXELS_COUNT; texels++) {
        reads_list(list, texels);
        packing_list(list, texels);
        if (texels != TEXELS_UNORM8)
            operators_list(list, texels);
    }
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const TextureCase *test = spec;
    g_ptr_array_add(kernels, test->kernel(test, device));
}

static void run_case(const void *spec, CaseRun *run)
{
    const TextureCase *test = spec;
    test->run(test, run);
}

const Suite suite_texture = { "texture", list_cases, add_kernels, run_case };
