/* Builds the kernels of the matching cases with hiprtc or NVRTC, which need no GPU. Prints TAP.
 * Usage: rtc-compile ARCHITECTURE PATTERN DEPTH [LIBRARY] */
#include "backends/device.h"
#include "backends/rtc/rtc.h"
#include "suites/suite.h"

#include <stdio.h>

const Runtime runtime = { .has_surfaces = true };

static void add_if_supported(Device *device, const Case *test, GHashTable *names, GPtrArray *all)
{
    GPtrArray *kernels = case_kernels(test, device->info);
    bool supported = true;
    for (unsigned i = 0; i < kernels->len; i++)
        supported &= device_supports(device, kernels->pdata[i], NULL);
    while (supported && kernels->len) {
        Kernel *kernel = g_ptr_array_steal_index(kernels, 0);
        if (g_hash_table_add(names, g_strdup(kernel->name)))
            g_ptr_array_add(all, kernel);
        else
            kernel_free(kernel);
    }
    g_ptr_array_unref(kernels);
}

static bool build(Device *device, const char *batch, GPtrArray *kernels)
{
    g_autoptr(GError) error = NULL;
    const Context *context = device->context;
    g_autoptr(Program) program = device_list(device, kernels, false);
    g_autoptr(GBytes) code =
        compiler_build(&context->device, program_listings(program)->pdata[0], &error);
    bool is_object = code && memcmp(g_bytes_get_data(code, NULL), "\177ELF", 4) == 0;
    printf("%s - %s: %u kernels build for %s\n", is_object ? "ok" : "not ok", batch, kernels->len,
           context->device.architecture);
    if (error)
        fprintf(stderr, "%.3000s\n", error->message);
    return is_object;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 64;
    bool nvidia = g_str_has_prefix(argv[1], "sm_");
    g_autoptr(GError) error = NULL;
    Context context = { nvidia ? VENDOR_NVIDIA : VENDOR_AMD };
    context.compiler = compiler_load(context.vendor, argc > 4 ? argv[4] : "", &error);
    if (!context.compiler) {
        printf("1..0 # SKIP %s\n", error->message);
        return 0;
    }
    g_strlcpy(context.device.architecture, argv[1], sizeof context.device.architecture);
    context.device.capability = nvidia ? (int)strtol(argv[1] + 3, NULL, 10) : 0;

    DeviceInfo *info = device_info_new(0, "this language");
    rtc_describe_types(info, &context);
    info->max_group_size = 1024;
    info->max_shared_bytes = 48 << 10;
    info->max_argument_bytes = 4096;
    info->pointer_bytes = 8;
    Device device = { &(Backend){ .define = rtc_define, .admit = rtc_admit, .list = rtc_list },
                      info, &context };

    g_autoptr(GPtrArray) cases =
        cases_at_depth(strcmp(argv[3], "full") == 0 ? DEPTH_FULL : DEPTH_QUICK);
    unsigned batches = 0, failures = 0;
    for (unsigned i = 0; i < cases->len;) {
        const char *batch = ((Case *)cases->pdata[i])->batch;
        g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (; i < cases->len && strcmp(((Case *)cases->pdata[i])->batch, batch) == 0; i++) {
            if (g_regex_match_simple(argv[2], ((Case *)cases->pdata[i])->name, 0, 0))
                add_if_supported(&device, cases->pdata[i], names, kernels);
        }
        if (kernels->len) {
            batches++;
            failures += !build(&device, batch, kernels);
        }
    }
    printf("1..%u\n", batches);
    device_info_free(info);
    return failures || !batches;
}
