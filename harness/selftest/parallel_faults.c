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

static bool requires_subgroup_size(const Kernel *kernel)
{
    return kernel->subgroup_size;
}

static bool has_memory_model(const Kernel *kernel)
{
    return kernel->features & FEATURE_BIT(FEATURE_MEMORY_MODEL);
}

static bool takes_addresses(const Kernel *kernel)
{
    return kernel->features & FEATURE_BIT(FEATURE_BUFFER_ADDRESSES);
}

static bool clamp_to_edge(Param *param)
{
    if (param->kind != PARAM_SAMPLED_IMAGE || param->address != ADDRESS_BORDER)
        return false;
    param->address = ADDRESS_EDGE;
    return true;
}

static bool drop_barrier(Stmt **link)
{
    if ((*link)->kind != STMT_EXPRESSION || (*link)->expr->kind != EXPR_BARRIER)
        return false;
    *link = (*link)->next;
    return true;
}

static bool drop_barriers_in_loop(Stmt **link)
{
    Stmt *loop = *link;
    if (loop->kind != STMT_FOR && loop->kind != STMT_WHILE && loop->kind != STMT_DO)
        return false;
    bool has_dropped = false;
    for (Stmt **inner = &loop->body; *inner;) {
        if (drop_barrier(inner))
            has_dropped = true;
        else
            inner = &(*inner)->next;
    }
    return has_dropped;
}

/* clang-format off */
const Fault parallel_faults[] = {
    /* These two need a race to show. On a GPU, subgroups keep so nearly in step that the suite
     * `reduce` has to hold some threads back. */
    { "barriers-dropped-in-scans", KIND_GEOMETRY, "barriers are dropped",
      "^cumsum\\.\\w+\\.[iu]32\\.(?!by_)", .alter_statement = drop_barrier },
    { "barriers-dropped-in-loops", KIND_GEOMETRY, "barriers in loops are dropped",
      "^reduce\\.\\w+\\.[iu]32\\.shared", .alter_statement = drop_barriers_in_loop },
    /* A subgroup of four or fewer loses half of its lanes. */
    { "scan-of-four-lanes", KIND_GEOMETRY, "a subgroup scans eight ones to 1 2 3 4 4 4 4 4",
      "^cumsum\\.inclusive\\.i32\\.by_subgroups",
      CALL(OP_SUB_GROUP_SCAN_INCLUSIVE_ADD, DTYPE_BIT(DTYPE_I32)),
      .with = "REAL(get_sub_group_local_id() < 4u && "
              "get_sub_group_local_id() < get_max_sub_group_size() / 2u ? a : 0)" },
    { "maximum-starts-at-zero", KIND_SPECIALS, "a subgroup's maximum of -1 to -19 is 0",
      "^reduce\\.max\\.[fi]32\\.subgroups",
      CALL(OP_SUB_GROUP_REDUCE_MAX, TYPES_F32 | DTYPE_BIT(DTYPE_I32)),
      .with = "max(REAL(a), T(0))" },
    { "required-size-ignored", KIND_GEOMETRY, "subgroups report twice the size that is required",
      "^subgroup\\.size\\.u32\\.each_size", .fits = requires_subgroup_size,
      CALL(OP_GET_MAX_SUB_GROUP_SIZE, 0), .with = "2u * REAL()" },
    { "lanes-shared", KIND_GEOMETRY, "two threads of a subgroup have the same lane",
      "^subgroup\\.size\\.u32$", CALL(OP_GET_SUB_GROUP_LOCAL_ID, 0), .with = "REAL() | 1u" },
    { "rotation-backwards", KIND_GEOMETRY, "a subgroup rotates the wrong way",
      "^subgroup\\.rotate\\.u32$", CALL(OP_SUB_GROUP_ROTATE, 0), .last_operand = "256u - b" },
    { "clusters-ignored", KIND_GEOMETRY, "a rotation crosses the borders of its clusters",
      "^subgroup\\.clustered_rotate\\.u32$", CALL(OP_SUB_GROUP_CLUSTERED_ROTATE, 0),
      .with = "sub_group_rotate(a, b)" },

    { "swap-zeroes-neighbours", KIND_ATOMICS, "swapping a word's low byte zeroes the other three",
      "^atomic\\.\\w+\\.[iu]8\\.global", ATOMIC(OP_ATOMIC_CMPXCHG, DTYPE_BIT(DTYPE_U32)),
      .last_operand = "b != c && (b ^ c) < 256u ? c & 255u : c" },
    { "add-returns-new-value", KIND_ATOMICS, "an atomic add returns the sum",
      "^atomic\\.add\\.u32\\.global$", ATOMIC(OP_ATOMIC_ADD, DTYPE_BIT(DTYPE_U32)),
      .with = "a + b" },
    { "local-min-unsigned", KIND_ATOMICS, "an atomic min in local memory ignores negative values",
      "^atomic\\.min\\.i32\\.local$", ATOMIC(OP_LOCAL_ATOMIC_MIN, DTYPE_BIT(DTYPE_I32)),
      .last_operand = "b < 0 ? 2147483647 : b" },
    { "add-of-low-word", KIND_ATOMICS, "a 64-bit atomic add takes 32 bits of its operand",
      "^atomic\\.add\\.u64\\.global$", ATOMIC(OP_ATOMIC_ADD, DTYPE_BIT(DTYPE_U64)),
      .last_operand = "T(u32(b))" },
    { "one-update-lost", KIND_ATOMICS, "one thread's atomic xor is lost",
      "^atomic\\.xor\\.u32\\.global$", ATOMIC(OP_ATOMIC_XOR, DTYPE_BIT(DTYPE_U32)),
      .last_operand = "GID == 77u ? 0u : b" },
    { "float-max-of-magnitudes", KIND_ATOMICS, "an atomic max of floats ignores its operand's sign",
      "^atomic\\.max\\.f32\\.global$", ATOMIC(OP_ATOMIC_MAX, TYPES_F32), .last_operand = "abs(b)" },
    { "update-in-model-lost", KIND_ATOMICS, "one thread's atomic add is lost under the memory model",
      "^atomic\\.add\\.u32\\.local\\.memory_model", .fits = has_memory_model,
      ATOMIC(OP_LOCAL_ATOMIC_ADD, DTYPE_BIT(DTYPE_U32)), .last_operand = "GID == 77u ? 0u : b" },
    { "update-by-address-lost", KIND_ATOMICS, "one thread's atomic add through an address is lost",
      "^atomic\\.add\\.u32\\.global\\.addresses", .fits = takes_addresses,
      ATOMIC(OP_ATOMIC_ADD, DTYPE_BIT(DTYPE_U32)), .last_operand = "GID == 77u ? 0u : b" },

    { "border-as-edge", KIND_IMAGES, "reads outside an image give its edge, not the border",
      "^texture\\.(address|pad)\\.f32", .alter_param = clamp_to_edge },
    { "unorm-truncates", KIND_IMAGES, "0.999 is written to a normalised byte as 254",
      "^texture\\.write\\.u8", .legality = LEGAL_ON_VULKAN, .fits = writes_bytes,
      .target = { EXPR_IMAGE_WRITE, .lanes = 4 },
      .last_operand = "T(d.x > 0.0f && d.x < 1.0f ? f32(i32(d.x * 255.0f)) / 255.0f : d.x, "
                      "d.y, d.z, d.w)" },
    { 0 },
};
/* clang-format on */
