/* CUDA and HIP offer only shuffles, from which every library builds its reductions and scans. These
 * are the functions that do so here. The last warp of a group may not be full. */
#include "backends/rtc/rtc.h"

static const char lanes[] =
    "__device__ inline unsigned gc_lane()\n"
    "{\n"
    "    return threadIdx.x % (unsigned)warpSize;\n"
    "}\n\n"
    "__device__ inline unsigned gc_lanes_present()\n"
    "{\n"
    "    return min((unsigned)warpSize, (unsigned)blockDim.x - (threadIdx.x - gc_lane()));\n"
    "}";

/* The sum of signed integers wraps. */
static const char integer_sum[] = "__device__ inline $T gc_sum($T a, $T b)\n"
                                  "{\n"
                                  "    return ($T)(($U)a + ($U)b);\n"
                                  "}";

static const char plain_sum[] = "__device__ inline $T gc_sum($T a, $T b)\n"
                                "{\n"
                                "    return a + b;\n"
                                "}";

static const char reduction[] = "__device__ inline $T gc_$F($T own)\n"
                                "{\n"
                                "    for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) {\n"
                                "        $T other = __shfl_down@(own, lanes);\n"
                                "        if (gc_lane() + lanes < gc_lanes_present())\n"
                                "            own = $K(own, other);\n"
                                "    }\n"
                                "    return __shfl@(own, 0);\n"
                                "}";

static const char inclusive_scan[] =
    "__device__ inline $T gc_sub_group_scan_inclusive_add($T own)\n"
    "{\n"
    "    for (unsigned lanes = 1; lanes < (unsigned)warpSize; lanes *= 2) {\n"
    "        $T other = __shfl_up@(own, lanes);\n"
    "        if (gc_lane() >= lanes)\n"
    "            own = gc_sum(other, own);\n"
    "    }\n"
    "    return own;\n"
    "}";

static const char exclusive_scan[] =
    "__device__ inline $T gc_$F($T own)\n"
    "{\n"
    "    $T before = __shfl_up@(gc_sub_group_scan_inclusive_add(own), 1);\n"
    "    return gc_lane() ? before : ($T)0;\n"
    "}";

static const char rotation[] =
    "__device__ inline $T gc_rotate($T own, unsigned delta, unsigned cluster)\n"
    "{\n"
    "    return ($T)__shfl@(own, (int)((gc_lane() + delta) % cluster), (int)cluster);\n"
    "}";

/* An @ marks a shuffle. NVIDIA's have another name, and take a mask of the lanes that are present.
 * An f16 is shuffled and compared as a float, since the overloads for it differ between vendors. */
static const char *specialize(const Context *context, Dtype type, const char *function, bool adds)
{
    g_autoptr(GString) text = g_string_new(function);
    bool nvidia = context->vendor == VENDOR_NVIDIA;
    if (type == DTYPE_F16)
        g_string_replace(text, "@(", "@((float)", 0);
    if (type == DTYPE_F16 && !adds)
        g_string_replace(text, "$K(own, other)", "$K((float)own, (float)other)", 0);
    g_string_replace(text, "@(", nvidia ? "_sync(~0u >> (32u - gc_lanes_present()), " : "(", 0);
    g_string_replace(text, "$K", adds ? "gc_sum" : "$K", 0);
    return g_intern_string(text->str);
}

void rtc_add_subgroup_helpers(const Context *context, const Need *need, NeedMapping *mapping)
{
    OperationId id = operation_id(need->op);
    bool scans = id == OP_SUB_GROUP_SCAN_INCLUSIVE_ADD || id == OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD;
    const char **next = mapping->helpers;
    *next++ = lanes;
    if (need->op->kind == OPERATION_SUBGROUP_SHUFFLE) {
        *next = specialize(context, need->dtype, rotation, false);
        return;
    }
    bool adds = operation_id(need->op->combines) == OP_ADD;
    if (adds)
        *next++ = dtype_in(need->dtype, TYPES_SIGNED) ? integer_sum : plain_sum;
    *next++ = specialize(context, need->dtype, scans ? inclusive_scan : reduction, adds);
    if (id == OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD)
        *next = specialize(context, need->dtype, exclusive_scan, adds);
}
