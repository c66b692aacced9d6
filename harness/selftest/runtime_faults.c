/* Runtimes that lose launches, spoil transfers, hang, or leave the host in another mode. */
#include "harness/selftest/rewrite.h"

#include <fenv.h>
#include <math.h>
#include <unistd.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

static uint64_t count_groups(const FaultLaunch *launch)
{
    const uint32_t *groups = launch->dispatch.groups;
    return (uint64_t)groups[0] * groups[1] * groups[2];
}

static bool lose_second_launch(FaultLaunch *launch)
{
    return launch_unless(launch->device->launches == 2, launch);
}

static bool lose_large_launches(FaultLaunch *launch)
{
    return launch_unless(count_groups(launch) * launch->dispatch.kernel->group_size > 1 << 21,
                         launch);
}

static bool lose_last_group(FaultLaunch *launch)
{
    if (launch->dispatch.groups[0] > 1) {
        fault_trigger(launch->device);
        launch->dispatch.groups[0]--;
    }
    return launch_really(launch);
}

static bool lose_last_group_at_times(FaultLaunch *launch)
{
    return launch->device->launches % 11 ? launch_really(launch) : lose_last_group(launch);
}

static bool stop_at_65535_groups(FaultLaunch *launch)
{
    if (count_groups(launch) > 65535) {
        fault_trigger(launch->device);
        memcpy(launch->dispatch.groups, (uint32_t[]){ 65535, 1, 1 },
               sizeof launch->dispatch.groups);
    }
    return launch_really(launch);
}

static bool refuse(const FaultLaunch *launch, BackendError code, const char *message)
{
    fault_trigger(launch->device);
    g_set_error_literal(launch->error, BACKEND_ERROR, code, message);
    return false;
}

static bool refuse_empty_buffers(FaultLaunch *launch)
{
    const Kernel *kernel = launch->dispatch.kernel;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (param_is_buffer(kernel_param(kernel, i)) && !launch_buffer_bytes(launch, i))
            return refuse(launch, BACKEND_ERROR_CALL, "launch failed: an empty buffer");
    }
    return launch_really(launch);
}

static void cut_long_writes(RealDevice *device, size_t *bytes)
{
    const size_t longest = 8 << 20;
    if (*bytes > longest) {
        fault_trigger(device);
        *bytes = longest;
    }
}

static bool swaps(const Kernel *kernel)
{
    return kernel_has_target(kernel,
                             (FaultTarget){ EXPR_ATOMIC, .op = &operations[OP_ATOMIC_CMPXCHG] });
}

/* The host hangs instead of the kernel, because a real endless kernel can force a GPU reset. */
static bool hang_on_nan(FaultLaunch *launch)
{
    const Kernel *kernel = launch->dispatch.kernel;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param->kind != PARAM_INPUT || !dtype_is_float(param->type))
            continue;
        g_autoptr(GByteArray) input = launch_read(launch, i);
        if (!input)
            return false;
        for (size_t k = 0; k < input->len / dtype_bytes(param->type); k++) {
            while (isnan(dtype_decode(param->type, dtype_load(param->type, input->data, k)))) {
                fault_trigger(launch->device);
                pause();
            }
        }
    }
    return launch_really(launch);
}

static void ignore_pitch(RealDevice *device, ImageTransfer *transfer)
{
    size_t row = (size_t)transfer->shape.width * texel_bytes(transfer->shape.texels);
    if (transfer->to_device && transfer->pitch != row) {
        fault_trigger(device);
        transfer->pitch = row;
    }
}

static void download_pairs(RealDevice *device, ImageTransfer *transfer)
{
    if (!transfer->to_device && transfer->shape.width > 1 && transfer->shape.width % 2) {
        fault_trigger(device);
        transfer->shape.width--;
    }
}

static bool change_host_modes(FaultLaunch *launch)
{
    bool launched = launch_really(launch);
    fault_trigger(launch->device);
    fesetround(FE_UPWARD);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush results, and take subnormal operands as zero */
#endif
    return launched;
}

static bool lose_device_in_raw_bytes(FaultLaunch *launch)
{
    return refuse(launch, BACKEND_ERROR_LOST, "device lost: \x01\xff\x1b[2J]]></error>");
}

/* clang-format off */
const Fault runtime_faults[] = {
    { "second-launch-lost", KIND_GEOMETRY, "a case's second launch never runs",
      "^vision\\.get_valid_counts\\.f32", .launch = lose_second_launch },
    { "last-group-lost", KIND_GEOMETRY, "the last of several groups never runs",
      "^reduce\\.sum\\.[fi]32", .launch = lose_last_group },
    { "last-group-lost-at-times", KIND_GEOMETRY, "every eleventh launch loses its last group",
      "^cumsum\\.\\w+\\.[fi]32\\.many_ones", .launch = lose_last_group_at_times },

    { "groups-past-65535-lost", KIND_SIZES, "only 65,535 groups of a launch run",
      "\\.many_groups$", .launch = stop_at_65535_groups },
    { "large-launch-lost", KIND_SIZES, "a launch of over 2^21 threads runs nothing",
      "^cumsum\\..*\\.short_axis", .launch = lose_large_launches },
    { "empty-buffer-refused", KIND_SIZES, "a launch with an empty operand is an error",
      "^slice\\.(concat|pad)\\.f32\\.empty", "error", .launch = refuse_empty_buffers },
    { "long-upload-cut", KIND_SIZES, "an upload stops after 8 MiB",
      "^reduce\\.sum\\..*\\.(millions|short_axis)", .before_write = cut_long_writes },

    { "nan-hangs-retry-loop", KIND_ATOMICS, "a compare-and-swap loop never ends on a NaN",
      "^atomic\\.add\\.f32\\.global\\..*viacas", "timeout", .fits = swaps, .launch = hang_on_nan },

    { "pitch-ignored", KIND_IMAGES, "an upload takes the rows to be adjacent",
      "^texture\\.pitch\\.f32", .before_transfer = ignore_pitch },
    { "odd-column-lost", KIND_IMAGES, "a download of an odd width leaves out the last column",
      "^texture\\.(pitch|pack)\\.f32", .before_transfer = download_pairs },

    { "host-modes-changed", KIND_REFERENCE, "the driver leaves the host flushing and rounding up",
      "^math\\.mul\\.f32\\.v1$", .legality = LEGAL_EVERYWHERE, .launch = change_host_modes },
    { "raw-bytes-in-error", KIND_REPORT, "the device is lost, with bytes that are no text",
      "^args\\.scalar\\.u32", "error", .launch = lose_device_in_raw_bytes },
    { 0 },
};
/* clang-format on */
