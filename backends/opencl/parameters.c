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

/* Knows the language's scalars and vectors. */
static bool find_builtin_type(const char *type, KernelParameter *parameter)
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
        if (!g_str_has_prefix(type + is_unsigned, scalars[i].name))
            continue;
        const char *lanes = type + is_unsigned + strlen(scalars[i].name);
        if (!g_strv_contains((const char *const[]){ "", "2", "3", "4", "8", "16", NULL }, lanes))
            return false;
        parameter->kind = *lanes ? TAKES_OTHER_VALUE : scalars[i].kind;
        parameter->bytes =
            scalars[i].bytes * (*lanes == '3' ? 4 : MAX(strtoul(lanes, NULL, 10), 1));
        return true;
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

static void describe_object(const char *type, KernelParameter *parameter)
{
    static const char *const images[] = { [IMAGE_1D] = "image1d_t",
                                          [IMAGE_2D] = "image2d_t",
                                          [IMAGE_3D] = "image3d_t",
                                          [IMAGE_TEXELS] = "image1d_buffer_t" };
    for (ImageKind kind = IMAGE_1D; kind <= IMAGE_TEXELS; kind++)
        parameter->image = g_str_has_suffix(type, images[kind]) ? kind : parameter->image;
    parameter->kind = parameter->image                 ? TAKES_IMAGE
                      : g_str_equal(type, "sampler_t") ? TAKES_SAMPLER
                      : g_str_has_prefix(type, "image") && g_str_has_suffix(type, "_t")
                          ? TAKES_OBJECT
                          : TAKES_UNKNOWN;
}

/* `types` holds the parameters whose types have been looked up, by the type's name. */
static void describe_parameter(Context *context, const CompileUnit *unit, cl_kernel kernel,
                               cl_uint index, GHashTable *types, KernelParameter *parameter)
{
    enum { ARG_TYPE_PIPE = 1 << 3 };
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
        describe_object(type, parameter);
        if (qualifiers & ARG_TYPE_PIPE)
            parameter->kind = TAKES_OBJECT;
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter->kind = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? TAKES_GLOBAL
                          : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? TAKES_CONSTANT
                          : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? TAKES_LOCAL
                                                                    : TAKES_UNKNOWN;
    } else if (known) {
        *parameter = *known;
    } else if (!find_builtin_type(type, parameter)) {
        look_up_type(context, unit, type, parameter);
        g_hash_table_insert(types, g_strdup(type), parameter);
    }
    parameter->is_const = parameter->image ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                                           : qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    parameter->is_write_only = parameter->image && access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    parameter->declaration = g_strjoin(" ", type, name, NULL);
}

/* What the entry points of one unit share while they are described. */
typedef struct {
    Context *context;
    const CompileUnit *unit;
    GHashTable *types;
    bool has_tried_variant;
    cl_program variant; /* built with -cl-kernel-arg-info; or NULL */
} ParameterQuery;

static GArray *describe_entry(ParameterQuery *query, const char *entry, cl_kernel kernel,
                              GError **error)
{
    const CompileUnit *unit = query->unit;
    if (unit->spirv) {
        g_autoptr(KernelModule) module = kernel_module_read(unit->spirv, entry);
        return g_array_ref(module->parameters);
    }
    cl_uint count = 0;
    if (!opencl_check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                      "clGetKernelInfo", error))
        return NULL;
    GArray *parameters = opencl_new_parameters(count);
    if (!count || !opencl_has(query->context->device, "OpenCL 1.2"))
        return parameters;
    cl_kernel described = NULL;
    if (!describes_arguments(kernel)) {
        if (!query->has_tried_variant)
            query->variant =
                opencl_build_variant(query->context, unit, unit->source, "-cl-kernel-arg-info");
        query->has_tried_variant = true;
        kernel = described = query->variant ? clCreateKernel(query->variant, entry, NULL) : NULL;
    }
    for (cl_uint i = 0; kernel && describes_arguments(kernel) && i < count; i++)
        describe_parameter(query->context, unit, kernel, i, query->types,
                           &g_array_index(parameters, KernelParameter, i));
    g_clear_pointer(&described, clReleaseKernel);
    return parameters;
}

GPtrArray *opencl_parameters(Context *context, const CompileUnit *unit, const GPtrArray *kernels,
                             GError **error)
{
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    ParameterQuery query = { context, unit, types };
    for (unsigned i = 0; i == all->len && i < kernels->len; i++) {
        GArray *parameters =
            describe_entry(&query, unit->entries->pdata[i], kernels->pdata[i], error);
        if (parameters)
            g_ptr_array_add(all, parameters);
    }
    g_clear_pointer(&query.variant, clReleaseProgram);
    return all->len == kernels->len ? g_steal_pointer(&all) : NULL;
}
