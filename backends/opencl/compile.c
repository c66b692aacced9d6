/* The steps that every build takes. */
#include "backends/opencl/opencl.h"

char *opencl_joined_options(const CompileUnit *unit)
{
    GString *options = g_string_new(NULL);
    for (unsigned i = 0; i < unit->options->len; i++)
        g_string_append_printf(options, "%s%s", i ? " " : "", (char *)unit->options->pdata[i]);
    return g_string_free(options, false);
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
    if (program && clBuildProgram(program, 1, &context->device, options, NULL, NULL) != CL_SUCCESS)
        g_clear_pointer(&program, clReleaseProgram);
    return program;
}
