/* The steps that every build from source takes. */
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
