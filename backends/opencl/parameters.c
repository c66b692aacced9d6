/* Asks a driver what parameters a kernel has. The program that is judged must keep the user's own
 * source and options, so any question that needs others is put to a second build. */
#include "backends/opencl/module.h"

static char *argument_text(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name)
{
    size_t size = 0;
    clGetKernelArgInfo(kernel, index, name, 0, NULL, &size);
    char *text = g_malloc0(size + 1);
    clGetKernelArgInfo(kernel, index, name, size, text, NULL);
    return text;
}

static bool describes_arguments(cl_kernel kernel)
{
    cl_kernel_arg_address_qualifier space;
    return clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                              NULL) == CL_SUCCESS;
}

static bool find_scalar_type(const char *type, KernelParameter *parameter)
{
    static const struct {
        const char *name;
        ParameterKind kind;
        size_t bytes;
    } scalars[] = {
        { "char", TAKES_INTEGER, 1 }, { "short", TAKES_INTEGER, 2 }, { "int", TAKES_INTEGER, 4 },
        { "long", TAKES_INTEGER, 8 }, { "half", TAKES_FLOAT, 2 },    { "float", TAKES_FLOAT, 4 },
        { "double", TAKES_FLOAT, 8 },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++) {
        bool is_unsigned = scalars[i].kind == TAKES_INTEGER && *type == 'u';
        if (g_str_equal(type + is_unsigned, scalars[i].name)) {
            parameter->kind = scalars[i].kind;
            parameter->bytes = scalars[i].bytes;
            return true;
        }
    }
    return false;
}

/* A driver reports a typedef by its name. The compiler tells what it stands for through the group
 * size that it records for a kernel, which is added to the source for that purpose. */
static void look_up_type(Context *context, const CompileUnit *unit, const char *type,
                         KernelParameter *parameter)
{
    enum { INTEGER_CLASS = 1, FLOAT_CLASS = 8 };
    g_autofree char *source = g_strdup_printf(
        "%s\n\n#define GC_IS(class) (__builtin_classify_type(*(%s *)0) == class)\n"
        "__kernel __attribute__((reqd_work_group_size(sizeof(%s), 1 + GC_IS(%d), 1 + GC_IS(%d))))\n"
        "void gc_type(void) {}\n",
        unit->source, type, type, INTEGER_CLASS, FLOAT_CLASS);
    cl_program program = opencl_build_variant(context, unit, source, "-w");
    cl_kernel kernel = program ? clCreateKernel(program, "gc_type", NULL) : NULL;
    size_t answer[3] = { 0 };
    if (kernel)
        clGetKernelWorkGroupInfo(kernel, context->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof answer, answer, NULL);
    parameter->bytes = answer[0];
    parameter->kind = answer[1] == 2   ? TAKES_INTEGER
                      : answer[2] == 2 ? TAKES_FLOAT
                                       : TAKES_OTHER_VALUE;
    g_clear_pointer(&kernel, clReleaseKernel);
    g_clear_pointer(&program, clReleaseProgram);
}

/* `types` holds the parameters whose types have been looked up, by the type's name. */
static void describe_parameter(Context *context, const CompileUnit *unit, cl_kernel kernel,
                               cl_uint index, GHashTable *types, KernelParameter *parameter)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                       NULL);
    g_autofree char *type = argument_text(kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    g_autofree char *name = argument_text(kernel, index, CL_KERNEL_ARG_NAME);
    const KernelParameter *known = g_hash_table_lookup(types, type);
    if ((access != CL_KERNEL_ARG_ACCESS_NONE && !g_str_has_suffix(type, "*")) ||
        g_str_equal(type, "sampler_t")) {
        parameter->kind = TAKES_OBJECT;
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter->kind = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? TAKES_GLOBAL
                          : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? TAKES_CONSTANT
                          : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? TAKES_LOCAL
                                                                    : TAKES_UNKNOWN;
    } else if (known) {
        *parameter = *known;
    } else if (!find_scalar_type(type, parameter)) {
        look_up_type(context, unit, type, parameter);
        g_hash_table_insert(types, g_strdup(type), parameter);
    }
    parameter->is_const = qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    parameter->declaration = g_strjoin(" ", type, name, NULL);
}

static void describe_parameters(Context *context, const CompileUnit *unit, cl_kernel kernel,
                                GArray *parameters)
{
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (cl_uint i = 0; i < parameters->len; i++)
        describe_parameter(context, unit, kernel, i, types,
                           &g_array_index(parameters, KernelParameter, i));
}

GArray *opencl_parameters(Context *context, const CompileUnit *unit, cl_kernel kernel,
                          GError **error)
{
    if (unit->spirv) {
        g_autoptr(KernelModule) module = kernel_module_read(unit->spirv, unit->entries->pdata[0]);
        return g_array_ref(module->parameters);
    }
    cl_uint count = 0;
    if (!opencl_check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                      "clGetKernelInfo", error))
        return NULL;
    GArray *parameters = opencl_new_parameters(count);
    if (!count || !opencl_has(context->device, "OpenCL 1.2"))
        return parameters;
    if (describes_arguments(kernel)) {
        describe_parameters(context, unit, kernel, parameters);
        return parameters;
    }
    cl_program program = opencl_build_variant(context, unit, unit->source, "-cl-kernel-arg-info");
    cl_kernel described = program ? clCreateKernel(program, unit->entries->pdata[0], NULL) : NULL;
    if (described && describes_arguments(described))
        describe_parameters(context, unit, described, parameters);
    g_clear_pointer(&described, clReleaseKernel);
    g_clear_pointer(&program, clReleaseProgram);
    return parameters;
}
