#include "tests/unit/builtin_kernels.h"

#include "kernel/walk.h"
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

static void mix(unsigned *hash, uint64_t value)
{
    *hash = *hash * 31 + (unsigned)(value ^ (value >> 32) * 17);
}

static void hash_expr(Expr **link, void *hash)
{
    const Expr *expr = *link;
    const uint64_t fields[] = { expr->kind, expr->type.dtype, expr->type.lanes, expr->bits };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        mix(hash, fields[i]);
    if (expr->kind == EXPR_OPERATION || expr->kind == EXPR_ATOMIC)
        mix(hash, operation_id(expr->operation.op));
    if (expr->kind == EXPR_CONVERT)
        mix(hash, 2U * expr->conversion.rounding + expr->conversion.saturates);
}

static unsigned hash_kernel(const Kernel *kernel)
{
    unsigned hash = kernel->features;
    mix(&hash, kernel_layout(kernel, 8, NULL));
    mix(&hash, 2U * kernel->arg_layout.uniform + kernel->arg_layout.packed);
    walk_tree(kernel->tree, &(TreeVisitor){ hash_expr, .data = &hash });
    return hash;
}

/* A program builds only the first kernel of each name, so a second would be judged by its code. */
static void check_names(const Case *test, const DeviceInfo *device, GHashTable *hashes)
{
    g_autoptr(GPtrArray) kernels = case_kernels(test, device);
    for (unsigned i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        if (kernel->native)
            continue;
        char *key = g_strjoin(" ", device->contract, test->batch, kernel->name, NULL);
        void *hash = GUINT_TO_POINTER(hash_kernel(kernel)), *earlier;
        if (g_hash_table_lookup_extended(hashes, key, NULL, &earlier) && earlier != hash)
            g_error("%s: another kernel of its batch is called %s too", test->name, kernel->name);
        g_hash_table_insert(hashes, key, hash);
    }
}

unsigned parse_builtin_kernels(void)
{
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Depth depth = 0; depth < DEPTH_COUNT; depth++) {
        g_autoptr(GPtrArray) cases = cases_at_depth(depth);
        for (unsigned i = 0; i < cases->len; i++)
            check_names(cases->pdata[i], &devices[depth == DEPTH_EXHAUSTIVE], hashes);
    }
    return g_hash_table_size(hashes);
}
