/* Building, saving and loading programs. */
#include "backends/opencl/opencl.h"

void opencl_free_binary(Context *context G_GNUC_UNUSED, Binary *binary)
{
    for (unsigned i = 0; i < binary->kernels->len; i++)
        clReleaseKernel(binary->kernels->pdata[i]);
    g_ptr_array_unref(binary->kernels);
    g_clear_pointer(&binary->program, clReleaseProgram);
    g_clear_pointer(&binary->parameters, g_ptr_array_unref);
    g_free(binary);
}

/* Turns a line number of the whole source into a file and line, by following the #line directives.
 */
static gboolean append_place(const GMatchInfo *match, GString *log, void *source)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    const char *file = "<kernel>";
    guint64 wanted = g_ascii_strtoull(digits, NULL, 10), number = wanted;
    for (unsigned i = 0; lines[i] && i + 1 < wanted; i++) {
        if (!g_str_has_prefix(lines[i], "#line "))
            continue;
        char *rest;
        number = g_ascii_strtoull(lines[i] + strlen("#line "), &rest, 10) + wanted - i - 2;
        if (g_str_has_prefix(rest, " \""))
            file = rest + 2;
    }
    g_string_append_printf(log, "%.*s:%" G_GUINT64_FORMAT ":", (int)strcspn(file, "\""), file,
                           number);
    return false;
}

/* NVIDIA's compiler ignores #line in its messages. */
static char *relocate_log(const char *log, const char *source)
{
    g_autoptr(GRegex) place = g_regex_new("<kernel>:([0-9]+):", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(place, log, -1, 0, 0, append_place, (void *)source, NULL);
}

static bool check_build(Context *context, const CompileUnit *unit, cl_program program,
                        cl_int status, const char *call, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (opencl_check(status, call, &failure))
        return true;
    size_t size = 0;
    clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    /* NVIDIA's and AMD's compilers refuse such a kernel, so it cannot be asked for its size. */
    if (kernel_is_users(unit->kernels->pdata[0]) &&
        g_regex_match_simple(
            "uses too much shared data|local memory (\\(\\d+\\) exceeds limit|limit exceeded)", log,
            G_REGEX_RAW, 0))
        return skip_lacks(error, SKIP_DEVICE, "work-group memory",
                          "the kernel needs more than the device's %zu bytes "
                          "(CL_DEVICE_LOCAL_MEM_SIZE)\n%s",
                          context->info->max_shared_bytes, log);
    g_autofree char *relocated = unit->spirv ? g_strdup(log) : relocate_log(log, unit->source);
    g_autoptr(GString) shown = g_string_new(relocated);
    opencl_restore_folders(shown);
    return backend_build_failed(error, failure->message, shown->str);
}

static bool build_whole(Context *context, cl_program program, const CompileUnit *unit,
                        GError **error)
{
    g_autofree char *options = opencl_joined_options(unit);
    return check_build(context, unit, program,
                       opencl_build_program(context, program, unit, options), "clBuildProgram",
                       error);
}

/* OpenCL takes headers from memory only if compiling and linking are separate steps. Replaces
 * `program` with the linked program. */
static bool compile_and_link(Context *context, cl_program *program, const CompileUnit *unit,
                             const Native *native, GError **error)
{
    cl_program header = opencl_create_program(context, native->header, error);
    if (!header)
        return false;
    g_autofree char *options = opencl_joined_options(unit);
    cl_int status = clCompileProgram(*program, 1, &context->device, options, 1, &header,
                                     (const char *[]){ native->header_name }, NULL, NULL);
    clReleaseProgram(header);
    if (!check_build(context, unit, *program, status, "clCompileProgram", error))
        return false;
    cl_program linked =
        clLinkProgram(context->context, 1, &context->device, "", 1, program, NULL, NULL, &status);
    if (linked) {
        clReleaseProgram(*program);
        *program = linked;
    }
    return check_build(context, unit, *program, status, "clLinkProgram", error);
}

/* Takes ownership of the program, which may be NULL if it is not `built`. */
static Binary *binary_of(Context *context, cl_program program, bool built, const CompileUnit *unit,
                         GError **error)
{
    Binary *binary = g_memdup2(&(Binary){ program, g_ptr_array_new() }, sizeof(Binary));
    /* A user's native kernels share a program only with each other. */
    const Kernel *first = unit->kernels->pdata[0];
    bool is_users = first->native && kernel_is_users(first);
    for (unsigned i = 0; built && i < unit->entries->len; i++) {
        const char *entry = unit->entries->pdata[i];
        g_autofree char *call = g_strdup_printf("clCreateKernel for '%s'", entry);
        cl_int status;
        cl_kernel kernel = clCreateKernel(program, entry, &status);
        built =
            is_users && !unit->spirv && status == CL_INVALID_KERNEL_NAME
                ? backend_mismatch(error, "the program has no kernel '%s'. Check 'entry'", entry)
                : opencl_check(status, call, error);
        if (built)
            g_ptr_array_add(binary->kernels, kernel);
    }
    if (built && is_users) {
        binary->parameters = opencl_parameters(context, unit, binary->kernels, error);
        built = binary->parameters != NULL;
        for (unsigned i = 0; built && i < binary->kernels->len; i++)
            built = opencl_check_interface(context, unit->kernels->pdata[i], binary, i, error);
    }
    if (built)
        return binary;
    opencl_free_binary(context, binary);
    return NULL;
}

Binary *opencl_build(Context *context, const CompileUnit *unit, GError **error)
{
    const Native *native = ((const Kernel *)unit->kernels->pdata[0])->native;
    cl_program program = unit->spirv ? opencl_create_il_program(context, unit->spirv, error)
                                     : opencl_create_program(context, unit->source, error);
    bool built = program && (native && native->header
                                 ? compile_and_link(context, &program, unit, native, error)
                                 : build_whole(context, program, unit, error));
    return binary_of(context, program, built, unit, error);
}

GBytes *opencl_save(Context *context G_GNUC_UNUSED, const CompileUnit *unit G_GNUC_UNUSED,
                    Binary *binary, bool as_ptx G_GNUC_UNUSED, GError **error)
{
    size_t size = 0;
    cl_int status =
        clGetProgramInfo(binary->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    if (!opencl_check(status, "clGetProgramInfo", error))
        return NULL;
    if (!size) {
        skip_lacks(error, SKIP_DEVICE, "binaries",
                   "the driver has none for this program, as OpenCL allows");
        return NULL;
    }
    g_autofree unsigned char *bytes = g_malloc0(size);
    status = clGetProgramInfo(binary->program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL);
    return opencl_check(status, "clGetProgramInfo", error) ? g_bytes_new(bytes, size) : NULL;
}

Binary *opencl_load(Context *context, const CompileUnit *unit, GBytes *saved, GError **error)
{
    size_t size;
    const unsigned char *bytes = g_bytes_get_data(saved, &size);
    cl_int status;
    cl_program program = clCreateProgramWithBinary(context->context, 1, &context->device, &size,
                                                   &bytes, NULL, &status);
    bool built = opencl_check(status, "clCreateProgramWithBinary", error) &&
                 build_whole(context, program, unit, error);
    return binary_of(context, program, built, unit, error);
}
