/* Runtimes that pass arguments wrongly. */
#include "harness/selftest/fault.h"

#include <sys/prctl.h>

typedef struct {
    const Kernel *kernel;
    const DeviceInfo *info;
    uint8_t *bytes; /* the by-value arguments, laid out as kernel_layout says */
    const size_t *offsets;
    size_t size;
} ArgumentBlock;

/* Launches with the arguments as `spoil` leaves them. */
static bool launch_spoiled(FaultLaunch *launch, void (*spoil)(const ArgumentBlock *block))
{
    const Kernel *kernel = launch->dispatch.kernel;
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    size_t size = kernel_layout(kernel, 0, offsets);
    g_autofree uint8_t *bytes = dispatch_pack(&launch->dispatch, size, NULL);
    g_autofree uint8_t *intact = g_memdup2(bytes, size + 1);
    spoil(&(ArgumentBlock){ kernel, launch->device->whole->info, bytes, offsets, size });

    g_autofree Value *values =
        g_memdup2(launch->dispatch.values, kernel->params->len * sizeof(Value));
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (!param_is_value(param))
            continue;
        values[i].bytes = bytes + offsets[i];
        if (memcmp(bytes + offsets[i], intact + offsets[i], param_size(param)) != 0)
            fault_trigger(launch->device);
    }
    launch->dispatch.values = values;
    return launch_really(launch);
}

static bool is_long_scalar(const Param *param)
{
    return param->kind == PARAM_SCALAR && dtype_bytes(param->type) == 8;
}

static void extend_low_words(const ArgumentBlock *block)
{
    for (unsigned i = 0; i < block->kernel->params->len; i++) {
        uint8_t *value = block->bytes + block->offsets[i];
        if (is_long_scalar(kernel_param(block->kernel, i)))
            memset(value + 4, value[3] & 0x80 ? 0xff : 0, 4);
    }
}

static void align_to_four(const ArgumentBlock *block)
{
    size_t end = 0;
    for (unsigned i = 0; i < block->kernel->params->len; i++) {
        const Param *param = kernel_param(block->kernel, i);
        uint8_t *value = block->bytes + block->offsets[i];
        if (is_long_scalar(param) && block->offsets[i] >= end + 4)
            memmove(value, value - 4, 8);
        if (param_is_value(param))
            end = block->offsets[i] + param_size(param);
    }
}

static void squeeze_structs(const ArgumentBlock *block)
{
    for (unsigned i = 0; i < block->kernel->params->len; i++) {
        const Param *param = kernel_param(block->kernel, i);
        uint8_t *value = block->bytes + block->offsets[i], *end = value;
        for (unsigned m = 0; param->kind == PARAM_STRUCT && m < param->count; m++) {
            memmove(end, value + param_member_offset(param, m), dtype_bytes(param->members[m]));
            end += dtype_bytes(param->members[m]);
        }
    }
}

static void lose_word_at_limit(const ArgumentBlock *block)
{
    const DeviceInfo *info = block->info;
    if (kernel_layout(block->kernel, info->pointer_bytes, NULL) + 8 > info->max_argument_bytes &&
        !block->kernel->arg_layout.uniform)
        memset(block->bytes + block->size - 4, 0, 4);
}

#define SPOILS(spoil)                                                                              \
    static bool launch_to_##spoil(FaultLaunch *launch)                                             \
    {                                                                                              \
        return launch_spoiled(launch, spoil);                                                      \
    }
SPOILS(extend_low_words)
SPOILS(align_to_four)
SPOILS(squeeze_structs)
SPOILS(lose_word_at_limit)

static bool has_long_arguments(const Kernel *kernel)
{
    return kernel_layout(kernel, 0, NULL) > 128;
}

static bool crash(FaultLaunch *launch)
{
    fault_trigger(launch->device);
    prctl(PR_SET_DUMPABLE, 0); /* no core file */
    abort();
}

/* clang-format off */
const Fault argument_faults[] = {
    { "high-word-lost", KIND_ARGUMENTS, "64-bit scalars pass through an int",
      "^args\\.scalar\\.[iu]64", .launch = launch_to_extend_low_words },
    { "long-aligned-to-four", KIND_ARGUMENTS, "a 64-bit scalar after a 32-bit one is read 4 bytes early",
      "^args\\.order\\..*[iu]32\\.[iu]64.*natural", .launch = launch_to_align_to_four },
    { "struct-unpadded", KIND_ARGUMENTS, "a struct is passed without its padding",
      "^args\\.struct", .launch = launch_to_squeeze_structs },
    { "last-word-lost", KIND_ARGUMENTS, "arguments that reach the device's limit lose their last word",
      "^args\\.block\\..*(natural|packed)", .launch = launch_to_lose_word_at_limit },
    { "crash-past-128-bytes", KIND_ARGUMENTS, "more than 128 bytes of arguments crash the driver",
      "^args\\.(total|block)", "crash", .fits = has_long_arguments, .launch = crash },
    { 0 },
};
/* clang-format on */
