/* The dialect in OpenCL C. */
#include "backends/opencl/opencl.h"

static const char prelude[] = {
#include "backends/opencl/prelude.kernel.inc"
};

static const struct {
    const char *name;
    const char *suffix;
    const char *limits[LIMIT_COUNT];
} types[DTYPE_COUNT] = {
    [DTYPE_BOOL] = { "uchar", "" },
    [DTYPE_I8] = { "char", "", { "CHAR_MAX", "CHAR_MIN" } },
    [DTYPE_I16] = { "short", "", { "SHRT_MAX", "SHRT_MIN" } },
    [DTYPE_I32] = { "int", "", { "INT_MAX", "INT_MIN" } },
    [DTYPE_I64] = { "long", "L", { "LONG_MAX", "LONG_MIN" } },
    [DTYPE_U8] = { "uchar", "", { "UCHAR_MAX" } },
    [DTYPE_U16] = { "ushort", "", { "USHRT_MAX" } },
    [DTYPE_U32] = { "uint", "U", { "UINT_MAX" } },
    [DTYPE_U64] = { "ulong", "UL", { "ULONG_MAX" } },
    [DTYPE_F16] = { "half", "h", { "HALF_MAX", "-HALF_MAX", "HALF_MIN", NULL, "HALF_EPSILON" } },
    [DTYPE_F32] = { "float", "f", { "FLT_MAX", "-FLT_MAX", "FLT_MIN", NULL, "FLT_EPSILON" } },
    [DTYPE_F64] = { "double", "", { "DBL_MAX", "-DBL_MAX", "DBL_MIN", NULL, "DBL_EPSILON" } },
};

static void define_type(GString *source, const Binding *binding, const char *name)
{
    const char *macro = binding->macro;
    unsigned lanes = binding->lanes;
    if (lanes == 1)
        source_define_scalar_type(source, macro, name);
    else
        g_string_append_printf(source,
                               "#define %s %s\n#define %s_LOAD(buffer, i) vload%u(i, buffer)\n"
                               "#define %s_STORE(buffer, i, v) vstore%u(v, i, buffer)\n",
                               macro, name, macro, lanes, macro, lanes);
}

static bool define_builtin(const Context *context, GString *source, const Binding *binding,
                           const char *name, const char *lanes, GError **error)
{
    const BuiltinMapping *mapping = mapping_find(opencl_mappings, binding);
    if (!mapping)
        return skip_set(error, SKIP_OPERATION, dtypes[binding->type].name,
                        "%s: OpenCL C has no such function for %s", binding->text,
                        dtypes[binding->type].name);
    if (mapping->needs && !opencl_has(context->device, mapping->needs))
        return skip_lacks(error, binding->text, "%s is not supported", mapping->needs);
    unsigned bytes = dtype_bytes(binding->type);
    g_autofree char *as_signed = g_strconcat(types[dtype_integer(bytes, true)].name, lanes, NULL);
    g_autofree char *as_unsigned = g_strconcat("u", as_signed, NULL);
    g_autofree char *integers = g_strconcat("int", lanes, NULL);
    g_autofree char *spare =
        binding_declare_spare(binding, source, mapping->template, name, integers);
    source_define_builtin(source, binding, mapping->template,
                          (const char *[]){ "$X", spare, "$Y", spare, "$T", name, "$I", as_signed,
                                            "$U", as_unsigned, "$W", bytes == 8 ? "ulong" : "uint",
                                            "$N", lanes, NULL });
    return true;
}

bool opencl_define(Context *context, const Binding *binding, GString *source, GError **error)
{
    Dtype type = binding->type;
    unsigned count = binding->lanes;
    if (count > 4 && count != 8 && count != 16)
        return skip_set(error, SKIP_LANES,
                        (char[]){ binding->lanes > 9 ? '1' : (char)('0' + binding->lanes),
                                  binding->lanes > 9 ? '6' : 0, 0 },
                        "v%u: OpenCL C has no vectors of %u lanes", count, count);
    g_autofree char *lanes = count == 1 ? g_strdup("") : g_strdup_printf("%u", count);
    g_autofree char *name = g_strconcat(types[type].name, lanes, NULL);

    switch (binding->kind) {
    case BIND_TYPE:
        define_type(source, binding, name);
        return true;
    case BIND_BUILTIN:
        return define_builtin(context, source, binding, name, lanes, error);
    case BIND_LITERAL:
        source_define_c_literal(source, binding, name, types[type].suffix);
        return true;
    case BIND_CONVERSION:
        return opencl_define_conversion(binding, name, source, error);
    case BIND_LIMIT:
        if (!types[type].limits[binding->limit])
            return skip_set(error, SKIP_LIMIT_NAME, NULL,
                            "%s: OpenCL C has no name for this limit of %s",
                            limit_names[binding->limit], dtypes[type].name);
        g_string_append_printf(source, "#define %s (%s)\n", binding->macro,
                               types[type].limits[binding->limit]);
        return true;
    default:
        if (dtype_is_float(type))
            return skip_lacks(error, "static-assert",
                              "OpenCL C has no compile-time test of "
                              "floating-point values");
        g_string_append_printf(source,
                               "#define %s(condition) "
                               "(void)sizeof(char[(condition) ? 1 : -1])\n",
                               binding->macro);
        return true;
    }
}

static void declare_image(GString *source, GString *opening, const Param *param)
{
    static const char *const modes[ADDRESS_COUNT] = { "CLAMP", "CLAMP_TO_EDGE", "REPEAT",
                                                      "MIRRORED_REPEAT" };
    const char *name = param->name;
    bool stored = param->kind == PARAM_STORED_IMAGE, sampled = param->kind == PARAM_SAMPLED_IMAGE;
    g_string_append_printf(source, "%s image2d_t %s", stored ? "__write_only" : "__read_only",
                           name);
    if (stored) {
        g_string_append_printf(
            opening, "#define %s_WRITE(i, j, v) write_imagef(%s, (int2)(i, j), v)\n", name, name);
        return;
    }
    bool normalized = sampled && param->address >= ADDRESS_REPEAT;
    g_string_append_printf(opening,
                           "const sampler_t %s_sampler = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s "
                           "| CLK_FILTER_NEAREST;\n"
                           "#define %s_READ(i, j) read_imagef(%s, %s_sampler, (%s2)(i, j))\n",
                           name, normalized ? "TRUE" : "FALSE",
                           sampled ? modes[param->address] : "NONE", name, name, name,
                           normalized ? "float" : "int");
}

static void append_entry(GString *source, Context *context, const Kernel *kernel)
{
    g_autofree char *entry = source_entry_name(kernel);
    g_autoptr(GString) opening = g_string_new(NULL);
    source_c_argument_types(source, kernel);
    g_string_append_printf(source,
                           "__kernel __attribute__((reqd_work_group_size(%u, 1, 1)))\nvoid %s(",
                           kernel->group_size, entry);
    /* A sub-buffer could be a copy, which would hide a write to the guards. */
    source_c_params(source, opening, kernel,
                    &(CSyntax){ "__global ", "__local ", true, declare_image });
    g_string_append(source, ")\n");
    source_body(source, opening->str, kernel, context, opencl_define);
}

static bool needs(const GPtrArray *kernels, const char *what)
{
    for (unsigned i = 0; i < kernels->len; i++) {
        g_autoptr(GPtrArray) bindings = kernel_bindings(kernels->pdata[i]);
        for (unsigned k = 0; k < bindings->len; k++) {
            const Binding *binding = bindings->pdata[k];
            if (binding->kind == BIND_BUILTIN &&
                g_strcmp0(mapping_find(opencl_mappings, binding)->needs, what) == 0)
                return true;
        }
    }
    return false;
}

static char *write_source(Context *context, const GPtrArray *kernels)
{
    unsigned used = 0;
    for (unsigned i = 0; i < kernels->len; i++)
        used |= source_types(kernels->pdata[i]);

    GString *source = g_string_new(NULL);
    if (used & TYPES_F16)
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    if (used & TYPES_F64)
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    const char *const extensions[] = { "cl_khr_int64_base_atomics",
                                       "cl_khr_int64_extended_atomics" };
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (needs(kernels, extensions[i]))
            g_string_append_printf(source, "#pragma OPENCL EXTENSION %s : enable\n", extensions[i]);
    }
    if (needs(kernels, "subgroups") && opencl_has(context->device, "cl_khr_subgroups"))
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n");
    g_string_append(source, prelude);
    for (unsigned i = 0; i < kernels->len; i++)
        append_entry(source, context, kernels->pdata[i]);
    return g_string_free(source, false);
}

void opencl_list(Context *context, CompileUnit *unit)
{
    const GPtrArray *kernels = unit->kernels;
    unsigned features = source_features(kernels);
    /* Without a version, compilers take OpenCL C 1.x. */
    const char *version =
        opencl_has(context->device, "OpenCL 3.0") ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
    if (needs(kernels, "OpenCL C 2.0") || needs(kernels, "subgroups"))
        g_ptr_array_add(unit->options, g_strdup(version));
    if (features & FEATURE_BIT(FEATURE_UNOPTIMIZED))
        g_ptr_array_add(unit->options, g_strdup("-cl-opt-disable"));
    if (features & FEATURE_BIT(FEATURE_FAST_MATH))
        g_ptr_array_add(unit->options, g_strdup("-cl-fast-relaxed-math"));
    unit->language = LANGUAGE_OPENCL_C;
    source_list(unit, context, write_source);
}
