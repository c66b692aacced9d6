/* Run-time compilers that mishandle options, refusals and modules. */
#include "selftest/faulty.h"
#include "selftest/rewrite.h"

static bool divides_longs(const Kernel *kernel)
{
    return kernel_has_binding(kernel, (Target){ BIND_BUILTIN, "div", TYPES_INTEGER64 });
}

static Binary *refuse_to_build(const Victim *victim G_GNUC_UNUSED,
                               const Listing *listing G_GNUC_UNUSED, GError **error)
{
    fault_strike();
    backend_build_failed(error, "the build failed", "cannot select: i64 = sdiv");
    return NULL;
}

static Binary *build_with(const Victim *victim, const Listing *listing, bool (*keeps)(const char *),
                          GError **error)
{
    /* The listing lasts as long as the binary, so its options are changed in place. */
    for (unsigned i = listing->options->len; i-- > 0;) {
        if (!keeps(listing->options->pdata[i])) {
            fault_strike();
            g_ptr_array_remove_index(listing->options, i);
        }
    }
    return victim->backend->build(victim->context, listing, error);
}

static bool is_no_valued_define(const char *option)
{
    return !g_str_has_prefix(option, "-D") || !strchr(option, '=');
}

static bool is_include_path(const char *option)
{
    return g_str_has_prefix(option, "-I");
}

static Binary *drop_defines(const Victim *victim, const Listing *listing, GError **error)
{
    return build_with(victim, listing, is_no_valued_define, error);
}

static Binary *retry_without_options(const Victim *victim, const Listing *listing, GError **error)
{
    Binary *binary = victim->backend->build(victim->context, listing, NULL);
    return binary ? binary : build_with(victim, listing, is_include_path, error);
}

static Binary *lose_log(const Victim *victim, const Listing *listing, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    Binary *binary = victim->backend->build(victim->context, listing, &refusal);
    if (!binary) {
        fault_strike();
        backend_build_failed(error, "the build failed", "");
    }
    return binary;
}

static bool stop_after_refusal(Launch *launch)
{
    return launch_unless(launch->victim->has_refused, launch);
}

static bool stop_after_load(Launch *launch)
{
    return launch_unless(launch->victim->has_loaded, launch);
}

static bool launch_first_entry(Launch *launch)
{
    if (launch->dispatch.entry)
        fault_strike();
    launch->dispatch.entry = 0;
    return launch_really(launch);
}

/* clang-format off */
const Fault build_faults[] = {
    { "long-division-refused", KIND_COMPILER, "a 64-bit division does not build",
      "^integer\\.div\\.[iu]64", "error", .fits = divides_longs, .build = refuse_to_build },
    { "define-dropped", KIND_COMPILER, "-DNAME=VALUE never reaches the preprocessor",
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
