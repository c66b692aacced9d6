/* Compilers that get barriers, subgroups, atomics and images wrong. */
#include "harness/selftest/rewrite.h"

static bool writes_bytes(const Kernel *kernel)
{
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param->kind == PARAM_STORED_IMAGE && param->texels == TEXELS_UNORM8)
            return true;
    }
    return false;
}

static bool clamp_to_edge(Param *param)
{
    if (param->kind != PARAM_SAMPLED_IMAGE || param->address != ADDRESS_BORDER)
        return false;
    param->address = ADDRESS_EDGE;
    return true;
}

/* clang-format off */
const Fault parallel_faults[] = {
    { "barriers-dropped-in-scans", KIND_GEOMETRY, "barriers are dropped",
      "^cumsum\\.\\w+\\.[iu]32\\.(?!by_)", .pattern = "BARRIER\\(\\);", .with = "" },
    { "barriers-dropped-in-loops", KIND_GEOMETRY, "barriers in loops are dropped",
      "^reduce\\.\\w+\\.[iu]32\\.shared", .pattern = " +BARRIER\\(\\);", .with = "" },
    /* A subgroup of four or fewer loses half of its lanes. */
    { "scan-of-four-lanes", KIND_GEOMETRY, "a subgroup scans eight ones to 1 2 3 4 4 4 4 4",
      "^cumsum\\.inclusive\\.i32\\.by_subgroups",
      BUILTIN("sub_group_scan_inclusive_add", DTYPE_BIT(DTYPE_I32)),
      .with = "$F(($get_sub_group_local_id() < 4u && "
              "$get_sub_group_local_id() < $get_max_sub_group_size() / 2u ? a : 0))" },
    { "maximum-starts-at-zero", KIND_SPECIALS, "a subgroup's maximum of -1 to -19 is 0",
      "^reduce\\.max\\.[fi]32\\.subgroups",
      BUILTIN("sub_group_reduce_max", TYPES_F32 | DTYPE_BIT(DTYPE_I32)),
      .with = "$max($F(a), $T(0))" },

    { "swap-zeroes-neighbours", KIND_ATOMICS, "swapping a word's low byte zeroes the other three",
      "^atomic\\.\\w+\\.[iu]8\\.global", BUILTIN("atomic_cmpxchg", DTYPE_BIT(DTYPE_U32)),
      .with = "$F(a, b, ((b) != (c) && ((b) ^ (c)) < 256u ? (c) & 255u : c))" },
    { "add-returns-new-value", KIND_ATOMICS, "an atomic add returns the sum",
      "^atomic\\.add\\.u32\\.global$", BUILTIN("atomic_add", DTYPE_BIT(DTYPE_U32)),
      .with = "$F(a, b) + (b)" },
    { "local-min-unsigned", KIND_ATOMICS, "an atomic min in local memory ignores negative values",
      "^atomic\\.min\\.i32\\.local$", BUILTIN("local_atomic_min", DTYPE_BIT(DTYPE_I32)),
      .with = "$F(a, ((b) < 0 ? 2147483647 : b))" },
    { "add-of-low-word", KIND_ATOMICS, "a 64-bit atomic add takes 32 bits of its operand",
      "^atomic\\.add\\.u64\\.global$", BUILTIN("atomic_add", DTYPE_BIT(DTYPE_U64)),
      .with = "$F(a, $T(CAST(u32, b)))" },
    { "one-update-lost", KIND_ATOMICS, "one thread's atomic xor is lost",
      "^atomic\\.xor\\.u32\\.global$", BUILTIN("atomic_xor", DTYPE_BIT(DTYPE_U32)),
      .with = "$F(a, (GID == 77u ? 0u : b))" },

    { "border-as-edge", KIND_IMAGES, "reads outside an image give its edge, not the border",
      "^texture\\.(address|pad)\\.f32", .alter_param = clamp_to_edge },
    { "unorm-truncates", KIND_IMAGES, "0.999 is written to a normalised byte as 254",
      "^texture\\.write\\.u8", .legality = LEGAL_ON_VULKAN, .fits = writes_bytes,
      .pattern = "\\w+_WRITE\\(\\w+, \\w+, (\\w+)\\)",
      .with = "if (\\1.x > 0.0f && \\1.x < 1.0f) { "
              "\\1.x = CAST(f32, CAST(i32, \\1.x * 255.0f)) / 255.0f; } \\0" },
    { 0 },
};
/* clang-format on */
