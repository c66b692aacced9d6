/* Tensors held in two-dimensional RGBA images. Kernels read and write a texel as four f32 values,
 * so an f16 image needs no f16 arithmetic. */
#include "suites/texture/cases.h"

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
