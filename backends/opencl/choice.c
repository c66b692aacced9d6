/* Decides whether a device is one that a piglit test is for, and which OpenCL C it is built as. */
#include "backends/opencl/opencl.h"
#include "kernel/native.h"

#include <regex.h>

/* An OpenCL 3.0 device may report 1.2, and is then taken at its word, as piglit does. */
static unsigned reported_c_version(const Context *context)
{
    char text[1024] = "";
    clGetDeviceInfo(context->device, CL_DEVICE_OPENCL_C_VERSION, sizeof text - 1, text, NULL);
    const char *number = text + strlen("OpenCL C ");
    /* OpenCL 1.0 has no such query. */
    if (!g_ascii_isdigit(number[0]) || !g_ascii_isdigit(number[2]))
        return 10;
    return (unsigned)(10 * g_ascii_digit_value(number[0]) + g_ascii_digit_value(number[2]));
}

static char *platform_text(const Context *context, cl_platform_info name, GError **error)
{
    cl_platform_id platform = NULL;
    size_t size = 0;
    clGetDeviceInfo(context->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, name, 0, NULL, &size);
    g_autofree char *text = g_malloc0(size + 1);
    return opencl_check(clGetPlatformInfo(platform, name, size, text, NULL), "clGetPlatformInfo",
                        error)
               ? g_steal_pointer(&text)
               : NULL;
}

static bool has_name(const char *key, const char *pattern, const char *name, GError **error)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return backend_mismatch(error, "the %s '%s' is not a POSIX regular expression", key,
                                pattern);
    bool matches = regexec(&compiled, name, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches || skip_lacks(error, SKIP_REQUESTED, key,
                                 "the test is only for '%s', not for '%s'", pattern, name);
}

static bool has_platform_name(const Context *context, const char *pattern, GError **error)
{
    g_autofree char *name = platform_text(context, CL_PLATFORM_NAME, error);
    return name && has_name("platform_regex", pattern, name, error);
}

static bool has_platform_extensions(const Context *context, const char *list, GError **error)
{
    g_autofree char *text = platform_text(context, CL_PLATFORM_EXTENSIONS, error);
    if (!text)
        return false;
    g_auto(GStrv) offered = g_strsplit(text, " ", -1);
    g_auto(GStrv) wanted = g_strsplit_set(list, " \t", -1);
    for (char **name = wanted; *name; name++) {
        if (**name && !g_strv_contains((const char *const *)offered, *name))
            return skip_lacks(error, SKIP_DEVICE, *name,
                              "the case requires it, and the platform does not have it");
    }
    return true;
}

bool opencl_is_chosen(const Context *context, const Kernel *kernel, GError **error)
{
    const DeviceChoice *choice = &kernel_setup(kernel)->devices;
    unsigned version = choice->oldest_c ? reported_c_version(context) : 0;
    if (version < choice->oldest_c)
        return skip_lacks(error, SKIP_DEVICE, "clc_version_min",
                          "the test needs OpenCL C %u.%u, and the device reports %u.%u",
                          choice->oldest_c / 10, choice->oldest_c % 10, version / 10, version % 10);
    return (!choice->device_pattern ||
            has_name("device_regex", choice->device_pattern, context->info->name, error)) &&
           (!choice->platform_pattern ||
            has_platform_name(context, choice->platform_pattern, error)) &&
           (!choice->platform_extensions ||
            has_platform_extensions(context, choice->platform_extensions, error));
}

void opencl_name_chosen_version(const Context *context, CompileUnit *unit)
{
    unsigned newest = kernel_setup(unit->kernels->pdata[0])->devices.newest_c;
    unsigned version = newest ? MIN(reported_c_version(context), newest) : 0;
    g_autofree char *options = opencl_joined_options(unit);
    /* -cl-std came with OpenCL 1.1. */
    if (version > 10 && !strstr(options, "-cl-std"))
        g_ptr_array_add(unit->options,
                        g_strdup_printf("-cl-std=CL%u.%u", version / 10, version % 10));
}
