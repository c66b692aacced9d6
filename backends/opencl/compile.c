/* The steps that every build takes. */
#include "backends/opencl/opencl.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Each folder's other name, by its own. They last as long as the process. */
static GHashTable *aliases;

/* Drivers split their options at spaces, and do not agree on quotes. So a folder with such a name
 * is opened, and given by the name of its descriptor. */
static const char *plain_folder(const char *folder)
{
    if (!strpbrk(folder, " \t\n\"'\\"))
        return folder;
    if (!aliases)
        aliases = g_hash_table_new(g_str_hash, g_str_equal);
    int descriptor =
        g_hash_table_contains(aliases, folder) ? -1 : open(folder, O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        g_hash_table_insert(aliases, g_strdup(folder),
                            g_strdup_printf("/proc/%d/fd/%d/.", getpid(), descriptor));
    const char *alias = g_hash_table_lookup(aliases, folder);
    return alias ? alias : folder;
}

static void restore_folder(void *folder, void *alias, void *log)
{
    g_string_replace(log, alias, folder, 0);
}

void opencl_restore_folders(GString *log)
{
    if (aliases)
        g_hash_table_foreach(aliases, restore_folder, log);
}

char *opencl_joined_options(const CompileUnit *unit)
{
    GString *options = g_string_new(NULL);
    for (unsigned i = 0; i < unit->options->len; i++) {
        const char *option = unit->options->pdata[i];
        g_string_append(options, i ? " " : "");
        if (kernel_is_users(unit->kernels->pdata[0]) && g_str_has_prefix(option, "-I/"))
            g_string_append_printf(options, "-I%s", plain_folder(option + strlen("-I")));
        else
            g_string_append(options, option);
    }
    return g_string_free(options, false);
}

/* PoCL looks for a header in the working folder before any other. So a user's kernel is built in
 * the first folder of its search, which is its own. */
cl_int opencl_build_program(Context *context, cl_program program, const CompileUnit *unit,
                            const char *options)
{
    const Kernel *kernel = unit->kernels->pdata[0];
    const char *first = kernel->native && kernel_is_users(kernel) ? *kernel->native->options : NULL;
    int earlier = first && g_str_has_prefix(first, "-I/") ? open(".", O_PATH | O_CLOEXEC) : -1;
    bool has_moved = earlier >= 0 && chdir(first + strlen("-I")) == 0;
    cl_int status = clBuildProgram(program, 1, &context->device, options, NULL, NULL);
    if (has_moved && fchdir(earlier) != 0)
        g_error("cannot return to the working folder: %s", g_strerror(errno));
    if (earlier >= 0)
        close(earlier);
    return status;
}

cl_program opencl_create_program(Context *context, const char *source, GError **error)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context->context, 1, &source, NULL, &status);
    return opencl_check(status, "clCreateProgramWithSource", error) ? program : NULL;
}

/* This function is from OpenCL 2.1, and an older loader does not have it. */
extern __typeof__(clCreateProgramWithILKHR) clCreateProgramWithIL __attribute__((weak));

cl_program opencl_create_il_program(Context *context, GBytes *spirv, GError **error)
{
    __typeof__(clCreateProgramWithILKHR) *create = clCreateProgramWithIL;
    if (!create || !opencl_has(context->device, "OpenCL 2.1"))
        create = opencl_extension_function(context, "clCreateProgramWithILKHR");
    cl_int status = CL_INVALID_OPERATION;
    cl_program program = create ? create(context->context, g_bytes_get_data(spirv, NULL),
                                         g_bytes_get_size(spirv), &status)
                                : NULL;
    g_autoptr(GError) failure = NULL;
    if (opencl_check(status, "clCreateProgramWithIL", &failure))
        return program;
    backend_build_failed(error, failure->message,
                         create ? NULL : "The driver has no clCreateProgramWithILKHR.");
    return NULL;
}

cl_program opencl_build_variant(Context *context, const CompileUnit *unit, const char *source,
                                const char *option)
{
    g_autofree char *own = opencl_joined_options(unit),
                    *options = g_strjoin(" ", own, option, NULL);
    cl_program program = opencl_create_program(context, source, NULL);
    if (program && opencl_build_program(context, program, unit, options) != CL_SUCCESS)
        g_clear_pointer(&program, clReleaseProgram);
    return program;
}
