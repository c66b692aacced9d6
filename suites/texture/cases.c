#include "suites/texture/cases.h"

static const char *const type_names[TEXELS_COUNT] = { "f32", "f16", "u8.unorm" };

/* In `whole` the channels fill their texels, and in `ragged` they do not. */
static const struct {
    const char *name, *shapes;
    Depth depth;
} shape_sets[] = {
    { "whole", "1x4x1x1 1x4x8x8 2x8x5x7 1x16x3x33" },
    { "ragged", "1x1x1x1 1x2x9x1 1x3x7x7 2x5x4x17 3x6x2x3 1x11x5x13" },
    { "large", "1x64x56x56 1x3x224x224 2x201x7x7 1x7x3x1301", DEPTH_FULL },
};

const char texture_planes[] =
    "1x4x8x8 1x4x1x1 1x4x7x1 1x4x5x3 1x4x9x17 1x4x3x257 1x4x2x2047 1x4x1x2048 1x4x2048x1";

double *texture_coordinates(CaseRun *run, ImageShape shape)
{
    double *values = run_numbers(run, image_channels(shape)), *next = values;
    for (unsigned y = 0; y < shape.height; y++) {
        for (unsigned x = 0; x < shape.width; x++) {
            /* None is zero, which is the border's value. */
            const double floats[TEXEL_LANES] = { x + 1, y + 1, -0.5 * (x + 1), -0.25 * (y + 1) };
            const unsigned codes[TEXEL_LANES] = { 1 + x % 255, 1 + y % 255, 100 + x / 255,
                                                  200 + y / 255 };
            for (unsigned lane = 0; lane < TEXEL_LANES; lane++)
                *next++ = shape.texels == TEXELS_UNORM8 ? codes[lane] : floats[lane];
        }
    }
    return values;
}

const char *texture_reading(const TextureCase *test)
{
    return test->loaded ? "loaded" : "sampled";
}

TemplateArg texture_source(const TextureCase *test)
{
    return arg_image("SOURCE", test->loaded ? PARAM_LOADED_IMAGE : PARAM_SAMPLED_IMAGE,
                     test->texels, test->address);
}

TemplateArg texture_target(const TextureCase *test)
{
    return arg_image("TARGET", PARAM_STORED_IMAGE, test->texels, ADDRESS_BORDER);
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
