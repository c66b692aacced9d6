/* Run-time compilers that mishandle options, refusals and modules. */
#include "harness/selftest/rewrite.h"

static bool divides_longs(const Kernel *kernel)
{
    return kernel_has_target(kernel,
                             (FaultTarget){ EXPR_OPERATION, TYPES_INTEGER64, &operations[OP_DIV] });
}

static Binary *refuse_to_build(RealDevice *device, const CompileUnit *unit G_GNUC_UNUSED,
                               GError **error)
{
    fault_trigger(device);
    backend_build_failed(error, "the build failed", "cannot select: i64 = sdiv");
    return NULL;
}

/* Drops the kernel's own options that start this way. The backend's, such as the target, stay. */
static Binary *build_without(RealDevice *device, const CompileUnit *unit, const char *start,
                             GError **error)
{
    const Native *native = ((const Kernel *)unit->kernels->pdata[0])->native;
    /* The unit lasts as long as the binary, so its options are changed in place. */
    for (unsigned i = unit->options->len; native && native->options && i-- > 0;) {
        const char *option = unit->options->pdata[i];
        if (g_str_has_prefix(option, start) && g_strv_contains(native->options, option)) {
            fault_trigger(device);
            g_ptr_array_remove_index(unit->options, i);
        }
    }
    return device->backend->build(device->context, unit, error);
}

static Binary *drop_defines(RealDevice *device, const CompileUnit *unit, GError **error)
{
    return build_without(device, unit, "-D", error);
}

static Binary *retry_without_options(RealDevice *device, const CompileUnit *unit, GError **error)
{
    Binary *binary = device->backend->build(device->context, unit, NULL);
    return binary ? binary : build_without(device, unit, "-", error);
}

static Binary *lose_log(RealDevice *device, const CompileUnit *unit, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    Binary *binary = device->backend->build(device->context, unit, &refusal);
    if (!binary) {
        fault_trigger(device);
        backend_build_failed(error, "the build failed", "");
    }
    return binary;
}

static bool stop_after_refusal(FaultLaunch *launch)
{
    return launch_unless(launch->device->has_refused, launch);
}

static bool stop_after_load(FaultLaunch *launch)
{
    return launch_unless(launch->device->has_loaded, launch);
}

static bool launch_first_entry(FaultLaunch *launch)
{
    if (launch->dispatch.entry)
        fault_trigger(launch->device);
    launch->dispatch.entry = 0;
    return launch_really(launch);
}

/* clang-format off */
const Fault build_faults[] = {
    { "long-division-refused", KIND_COMPILER, "a 64-bit division does not build",
      "^integer\\.div\\.[iu]64", "error", .fits = divides_longs, .build = refuse_to_build },
    { "define-dropped", KIND_COMPILER, "-D never reaches the preprocessor",
      "^jit\\.define", "error", .build = drop_defines },
    { "unknown-flag-accepted", KIND_COMPILER, "options that make a build fail are dropped",
      "^jit\\.flag\\.\\w+\\.unknown", .build = retry_without_options },
    { "log-lost", KIND_COMPILER, "a refused program has an empty log",
      "^jit\\.error\\.\\w+\\.(?!entry)", .build = lose_log },
    { "dead-after-refusal", KIND_COMPILER, "no launch runs once a build has failed",
      "^jit\\.error", .launch = stop_after_refusal },
    { "saved-binary-empty", KIND_COMPILER, "a binary that is saved and loaded does nothing",
      "^jit\\.binary", .launch = stop_after_load },
    { "first-kernel-for-all", KIND_COMPILER, "every name in a module finds its first kernel",
      "^jit\\.module", .launch = launch_first_entry },
    { 0 },
};
/* clang-format on */
