#include "suites/jit/jit_case.h"

#include "kernel/parse.h"

static const char source[] = {
#include "suites/jit/jit.kernel.inc"
};
static const KernelFile file = { "suites/jit/jit.kernel", source };

static const char affine_source[] = {
#include "suites/jit/affine_c.native.inc"
};

static const char affine_glsl[] = {
#include "suites/jit/affine_glsl.native.inc"
};

static const char affine_spirv[] = {
#include "suites/jit/affine_spirv.native.inc"
};

static const char warp_source[] = {
#include "suites/jit/warp.native.inc"
};

enum { SUBGROUP_THREADS = 128 };

static Kernel *with_params(Kernel *kernel, const JitCase *test)
{
    kernel_input(kernel, "values", DTYPE_U32);
    kernel_output(kernel, "results", DTYPE_U32);
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel->features = test->features;
    return kernel;
}

void jit_tail(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    Kernel *kernel = kernel_instantiate(&file, "tail", device_group_size(device, JIT_GROUP), NULL);
    kernel->features |= test->features;
    kernel_extend_name(kernel, "%s", test->variant);
    g_ptr_array_add(kernels, kernel);
}

void jit_stride(const JitCase *test G_GNUC_UNUSED, const DeviceInfo *device, GPtrArray *kernels)
{
    g_ptr_array_add(kernels,
                    kernel_instantiate(&file, "stride", device_group_size(device, JIT_GROUP),
                                       TEMPLATE_ARGS(arg_integer("GROUPS", JIT_STRIDING_GROUPS))));
}

static Language text_language(const DeviceInfo *device)
{
    return (Language)g_bit_nth_lsf(device->languages, -1);
}

static GStrv options_of(const JitCase *test, const DeviceInfo *device, const char *extra)
{
    const char *given = test->options[device->frontend];
    g_auto(GStrv) words = g_strsplit(given ? given : "", " ", -1);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (char **word = words; *word; word++)
        g_strv_builder_add(options, *word);
    if (extra)
        g_strv_builder_add(options, extra);
    return g_strv_builder_end(options);
}

static Native in_one_row(Language language, const char *code, const char *entry, unsigned group)
{
    return (Native){ language, code, .entry = entry, .group = { group },
                     .grid = { (JIT_COUNT + group - 1) / group } };
}

Kernel *jit_native(const JitCase *test, const DeviceInfo *device, const char *entry,
                   const char *extra)
{
    g_autofree char *code = g_strconcat(test->preface ? test->preface : "", affine_source, NULL);
    g_auto(GStrv) options = options_of(test, device, extra);
    Native native =
        in_one_row(text_language(device), code, entry, device_group_size(device, JIT_GROUP));
    native.options = (const char *const *)options;
    native.header = test->header;
    native.header_name = test->header ? "offset.h" : NULL;
    return with_params(kernel_new_native(&native, "jit_%s", entry), test);
}

void jit_as_given(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    g_ptr_array_add(kernels, jit_native(test, device, "affine", NULL));
}

void jit_plain(const JitCase *test G_GNUC_UNUSED, const DeviceInfo *device, GPtrArray *kernels)
{
    jit_as_given(&(JitCase){ 0 }, device, kernels);
}

void jit_cuboid(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    Language language = text_language(device);
    Native native = { language, language == LANGUAGE_GLSL ? affine_glsl : affine_source,
                      .entry = "affine", .group = { 4, 2, 3 }, .grid = { 3, 5, 3 } };
    g_ptr_array_add(kernels, with_params(kernel_new_native(&native, "jit_cuboid"), test));
}

void jit_several(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    const char *const entries[] = { "affine", "affine_next" };
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        Native module = in_one_row(LANGUAGE_SPIRV, affine_spirv, entries[i], JIT_GROUP);
        g_ptr_array_add(kernels,
                        device->languages & LANGUAGE_BIT(LANGUAGE_SPIRV)
                            ? with_params(kernel_new_native(&module, "jit_%s", entries[i]), test)
                            : jit_native(test, device, entries[i], NULL));
    }
}

void jit_own_macros(const JitCase *test G_GNUC_UNUSED, const DeviceInfo *device, GPtrArray *kernels)
{
    g_autofree char *preface = g_strdup_printf("#if !(%s)\n#error this does not hold: %s\n#endif\n",
                                               device->own_macros, device->own_macros);
    jit_as_given(&(JitCase){ .preface = preface }, device, kernels);
}

Kernel *jit_warp(const JitCase *test, const DeviceInfo *device)
{
    g_auto(GStrv) options = options_of(test, device, NULL);
    Native native = { text_language(device), warp_source, .entry = "warp",
                      .options = (const char *const *)options, .group = { SUBGROUP_THREADS } };
    Kernel *kernel = kernel_new_native(&native, "jit_warp");
    kernel_output(kernel, "results", DTYPE_U32);
    kernel->features = FEATURE_BIT(FEATURE_SUBGROUPS);
    return kernel;
}

void jit_subgroup(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    if (device->frontend == FRONTEND_NVRTC || device->frontend == FRONTEND_HIPRTC) {
        g_ptr_array_add(kernels, jit_warp(test, device));
        return;
    }
    g_ptr_array_add(kernels, kernel_instantiate(&file, "subgroup",
                                                device_group_size(device, SUBGROUP_THREADS), NULL));
}

/* A request for a size that the architecture lacks may be refused, so the case builds that itself.
 */
void jit_wavefront(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    g_ptr_array_add(kernels,
                    jit_warp(device->wavefronts & test->lanes ? test : &(JitCase){ 0 }, device));
}
