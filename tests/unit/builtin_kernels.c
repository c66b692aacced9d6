#include "tests/unit/builtin_kernels.h"

#include "suites/lib/suite.h"

static const DeviceInfo devices[] = {
    { .contract = "vulkan",
      .languages = LANGUAGE_BIT(LANGUAGE_GLSL) | LANGUAGE_BIT(LANGUAGE_SPIRV),
      .frontend = FRONTEND_GLSLANG,
      .max_group_size = 128,
      .max_argument_bytes = 128,
      .max_uniform_bytes = 16384 },
    { .contract = "cuda",
      .languages = LANGUAGE_BIT(LANGUAGE_CUDA),
      .frontend = FRONTEND_NVRTC,
      .max_group_size = 1024,
      .max_argument_bytes = 4096,
      .pointer_bytes = 8 },
};

static unsigned count_trees(const Case *test, const DeviceInfo *device)
{
    g_autoptr(GPtrArray) kernels = case_kernels(test, device);
    unsigned trees = 0;
    for (unsigned i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        trees += kernel->tree != NULL;
    }
    return trees;
}

unsigned parse_builtin_kernels(void)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned trees = 0;
    for (Depth depth = 0; depth < DEPTH_COUNT; depth++) {
        g_autoptr(GPtrArray) cases = cases_at_depth(depth);
        for (unsigned i = 0; i < cases->len; i++) {
            const Case *test = cases->pdata[i];
            bool is_new = g_hash_table_add(seen, g_strdup(test->name));
            for (size_t d = 0; is_new && d < G_N_ELEMENTS(devices); d++)
                trees += count_trees(test, &devices[d]);
        }
    }
    return trees;
}
