#include "backends/target_driver.h"

#include <glob.h>

static const TargetDriver drivers[] = {
    { "radv-", "[a-z][a-z0-9_]*", "vulkan", "RADV", "polaris10, vega20 and navi21",
      .library = "libvulkan_radeon", .places = "/usr{/local,}/share/vulkan/icd.d/radeon_icd*.json",
      .remedy = "install Debian's mesa-vulkan-drivers", .family_variable = "RADV_FORCE_FAMILY" },
    /* This mode records a GPU's commands in a file, which is of no use here. */
    { "intel-", "[a-z][a-z0-9_]*", "opencl", "Intel's OpenCL driver", "skl, tgllp and dg2",
      .library = "libigdrcl",
      .places = "{/etc/OpenCL/vendors/*.icd,/usr/lib{/*,64}/intel-opencl/libigdrcl.so}",
      .remedy = "install Debian's intel-opencl-icd", .family_variable = "ProductFamilyOverride",
      .variables = { "NEOReadDebugKeys=1", "SetCommandStreamReceiver=1",
                     "AUBDumpCaptureFileName=/dev/null" } },
    { "adreno-", "[1-9][0-9]*", "vulkan", "Turnip", "618, 630 and 660",
      .library = "libvulkan_freedreno", .remedy = "build it with gpuconform's adreno.sh",
      .family_variable = "FD_GPU_ID", .shim = "libfreedreno_noop_drm_shim.so" },
};

const TargetDriver *target_driver_of(const char *target)
{
    for (const TargetDriver *driver = drivers; driver < drivers + G_N_ELEMENTS(drivers); driver++) {
        if (g_str_has_prefix(target, driver->prefix))
            return driver;
    }
    return NULL;
}

bool target_driver_accepts(const TargetDriver *driver, const char *file)
{
    g_autofree char *text = NULL;
    return (g_str_has_suffix(file, ".json") || g_str_has_suffix(file, ".icd")) &&
           g_file_get_contents(file, &text, NULL, NULL) && strstr(text, driver->library);
}

static char *built_file(void)
{
    const char *chosen = g_getenv("GPUCONFORM_ADRENO");
    g_autofree char *usual = g_build_filename(g_get_user_data_dir(), "gpuconform", "adreno", NULL);
    g_autofree char *folder = g_canonicalize_filename(chosen && *chosen ? chosen : usual, NULL);
    return g_build_filename(folder, "freedreno_icd.json", NULL);
}

/* Distributions install a 32-bit driver beside the native one. */
static char *installed_file(const TargetDriver *driver)
{
    glob_t found = { 0 };
    char *file = NULL;
    glob(driver->places, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; !file && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (!g_regex_match_simple("i[36]86|armv7", path, G_REGEX_RAW, 0) &&
            (strstr(path, driver->library) || target_driver_accepts(driver, path)))
            file = g_strdup(path);
    }
    globfree(&found);
    return file;
}

static char *shim_beside(const TargetDriver *driver, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    return g_build_filename(folder, driver->shim, NULL);
}

char *target_driver_file(const TargetDriver *driver, const char *chosen, GError **error)
{
    g_autofree char *file = *chosen          ? g_strdup(chosen)
                            : driver->places ? installed_file(driver)
                                             : built_file();
    g_autofree char *shim = file && driver->shim ? shim_beside(driver, file) : NULL;
    const char *missing = !file || !g_file_test(file, G_FILE_TEST_EXISTS)  ? file
                          : shim && !g_file_test(shim, G_FILE_TEST_EXISTS) ? shim
                                                                           : NULL;
    if (!file || missing)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s was not found%s%s; %s, or name its file with --driver", driver->title,
                    missing ? ": there is no " : "", missing ? missing : "", driver->remedy);
    else if (shim && strpbrk(shim, " :"))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s cannot be preloaded, because its path has a space or a colon", shim);
    else
        return g_steal_pointer(&file);
    return NULL;
}

char *target_driver_complaint(const char *target, const char *sign)
{
    const TargetDriver *driver = target_driver_of(target);
    return g_strdup_printf("%s does not know the family '%s': it %s; families are named like %s",
                           driver->title, target + strlen(driver->prefix), sign, driver->examples);
}

GStrv target_environment(const char *target, const char *file)
{
    const TargetDriver *driver = target ? target_driver_of(target) : NULL;
    GPtrArray *variables = g_ptr_array_new();
    if (driver) {
        g_ptr_array_add(variables, g_strconcat(driver->family_variable, "=",
                                               target + strlen(driver->prefix), NULL));
        for (const char *const *other = driver->variables; *other; other++)
            g_ptr_array_add(variables, g_strdup(*other));
    }
    if (driver && driver->shim) {
        g_autofree char *shim = shim_beside(driver, file);
        g_ptr_array_add(variables, g_strconcat("LD_PRELOAD=", shim, NULL));
    }
    g_ptr_array_add(variables, NULL);
    return (GStrv)g_ptr_array_free(variables, false);
}
