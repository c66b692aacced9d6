/* The dialect in GLSL. */
#include "backends/vulkan/vulkan.h"

static const char prelude[] = {
#include "backends/vulkan/prelude.kernel.inc"
};

static const char *const suffixes[DTYPE_COUNT] = {
    [DTYPE_I64] = "l",  [DTYPE_U32] = "u", [DTYPE_U64] = "ul",
    [DTYPE_F16] = "hf", [DTYPE_F32] = "f", [DTYPE_F64] = "lf",
};

static char *type_name(Dtype type, unsigned lanes)
{
    return lanes == 1 ? g_strdup(source_scalar_name(type))
                      : g_strdup_printf("%svec%u", source_scalar_name(type), lanes);
}

/* Buffers hold scalars, since an array of three-lane vectors would be padded. */
static void define_type(GString *source, const Binding *binding, const char *name)
{
    const char *macro = binding->macro;
    unsigned lanes = binding->lanes;
    if (lanes == 1) {
        source_define_scalar_type(source, macro, name);
        return;
    }
    g_string_append_printf(source, "#define %s %s\n#define %s_LOAD(array, i) %s(", macro, name,
                           macro, name);
    for (unsigned lane = 0; lane < lanes; lane++)
        g_string_append_printf(source, "%sarray[(i) * %uu + %uu]", lane ? ", " : "", lanes, lane);
    g_string_append_printf(source, ")\n#define %s_STORE(array, i, v) (", macro);
    for (unsigned lane = 0; lane < lanes; lane++)
        g_string_append_printf(source, "%sarray[(i) * %uu + %uu] = (v).%c", lane ? ", " : "", lanes,
                               lane, "xyzw"[lane]);
    g_string_append(source, ")\n");
}

/* GLSL compares scalars with operators and vectors with functions. */
static const char *comparison(const Binding *binding)
{
    static const char *const forms[][3] = {
        { "isequal", "(a) == (b)", "equal(a, b)" },
        { "isnotequal", "(a) != (b)", "notEqual(a, b)" },
        { "isgreater", "(a) > (b)", "greaterThan(a, b)" },
        { "isgreaterequal", "(a) >= (b)", "greaterThanEqual(a, b)" },
        { "isless", "(a) < (b)", "lessThan(a, b)" },
        { "islessequal", "(a) <= (b)", "lessThanEqual(a, b)" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (strcmp(forms[i][0], binding->text) == 0)
            return forms[i][binding->lanes == 1 ? 1 : 2];
    }
    return "";
}

static bool define_builtin(const Context *context, GString *source, const Binding *binding,
                           const char *name, GError **error)
{
    const BuiltinMapping *mapping = mapping_find(vulkan_mappings, binding);
    if (!mapping && strstr(binding->text, "sub_group"))
        return skip_lacks(error, binding->text,
                          "%s needs shaderSubgroupExtendedTypes, which gpuconform does not use",
                          dtypes[binding->type].name);
    if (!mapping)
        return skip_set(error, SKIP_OPERATION, dtypes[binding->type].name,
                        "%s: SPIR-V for Vulkan has no such instruction for %s", binding->text,
                        dtypes[binding->type].name);
    if (mapping->needs && !vulkan_has(context->physical, mapping->needs))
        return skip_lacks(error, binding->text, "%s is not supported", mapping->needs);
    unsigned lanes = binding->lanes;
    g_autofree char *bits = type_name(dtype_integer(dtype_bytes(binding->type), false), lanes);
    g_autofree char *integers = type_name(DTYPE_I32, lanes);
    g_autofree char *truths = lanes == 1 ? g_strdup("bool") : g_strdup_printf("bvec%u", lanes);
    g_autofree char *spare =
        binding_declare_spare(binding, source, mapping->template, name, integers);
    source_define_builtin(source, binding, mapping->template,
                          (const char *[]){ "$T", name, "$U", bits, "$I", integers, "$B", truths,
                                            "$C", comparison(binding), "$X", spare, "$Y", spare,
                                            NULL });
    return true;
}

#define CONSTANT_NAME "gc_constant_%s_%" G_GINT64_MODIFIER "x"

static GPtrArray *distinct_constants(const Kernel *kernel)
{
    g_autoptr(GPtrArray) bindings = kernel_bindings(kernel);
    GPtrArray *constants = g_ptr_array_new();
    for (unsigned i = 0; i < bindings->len; i++) {
        Binding *binding = bindings->pdata[i];
        bool is_new = binding->kind == BIND_SPECIALIZED;
        for (unsigned k = 0; is_new && k < constants->len; k++) {
            const Binding *known = constants->pdata[k];
            is_new = known->type != binding->type || known->bits != binding->bits;
        }
        if (is_new)
            g_ptr_array_add(constants, binding);
    }
    return constants;
}

/* Each default differs from the value, so that a driver which ignores the value is seen. */
static void append_constants(GString *source, const GPtrArray *constants)
{
    for (unsigned i = 0; i < constants->len; i++) {
        const Binding *constant = constants->pdata[i];
        const char *type = source_scalar_name(constant->type);
        g_string_append_printf(
            source, "layout(constant_id = %u) const %s " CONSTANT_NAME " = %s(%d);\n", i, type,
            type, constant->bits, type, dtype_decode(constant->type, constant->bits) == 1 ? 2 : 1);
    }
}

bool vulkan_define(Context *context, const Binding *binding, GString *source, GError **error)
{
    Dtype type = binding->type;
    if (binding->lanes > 4)
        return skip_set(error, SKIP_LANES,
                        (char[]){ binding->lanes > 9 ? '1' : (char)('0' + binding->lanes),
                                  binding->lanes > 9 ? '6' : 0, 0 },
                        "v%u: Vulkan's vectors have at most 4 lanes", binding->lanes);
    g_autofree char *name = type_name(type, binding->lanes);
    const char *suffix = suffixes[type] ? suffixes[type] : "";

    switch (binding->kind) {
    case BIND_TYPE:
        define_type(source, binding, name);
        return true;
    case BIND_BUILTIN:
        return define_builtin(context, source, binding, name, error);
    case BIND_SPECIALIZED:
        g_string_append_printf(source, "#define %s " CONSTANT_NAME "\n", binding->macro, name,
                               binding->bits);
        return true;
    case BIND_LITERAL:
        g_string_append_printf(source, "#define %s %s(", binding->macro, name);
        /* GLSL has no hex floats; 17 digits name any double. */
        if (dtype_is_float(type))
            g_string_append_printf(source, "%.16e%s", dtype_decode(type, binding->bits), suffix);
        else
            source_c_literal(source, type, binding->bits, suffix);
        g_string_append(source, ")\n");
        return true;
    case BIND_CONVERSION:
        return vulkan_define_conversion(context, binding, source, error);
    case BIND_LIMIT:
        return skip_set(error, SKIP_LIMIT_NAME, NULL,
                        "%s: GLSL has no names for the limits of types",
                        limit_names[binding->limit]);
    default:
        return skip_lacks(error, "static-assert", "%s",
                          context->info->lacks_feature[FEATURE_STATIC_ASSERT]);
    }
}

/* Any other refusal is the build's to report. */
static bool check_native_support(const Context *context, const Kernel *kernel, GError **error)
{
    CompileUnit unit = { 0 };
    vulkan_list_native(context, kernel, &unit);
    g_autoptr(GError) refusal = unit.refusal;
    g_free(unit.source);
    g_free(unit.length_strides);
    g_bytes_unref(unit.spirv);
    if (!error_is_skip(refusal))
        return true;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

bool vulkan_check_support(Context *context, const Kernel *kernel, GError **error)
{
    const Physical *physical = context->physical;
    bool uniform = kernel->arg_layout.uniform;
    const struct {
        bool present;
        const char *feature;
    } by_bytes[2][2] = {
        { { physical->storage8.storagePushConstant8, "storagePushConstant8" },
          { physical->storage16.storagePushConstant16, "storagePushConstant16" } },
        { { physical->storage8.uniformAndStorageBuffer8BitAccess,
            "uniformAndStorageBuffer8BitAccess" },
          { physical->storage16.uniformAndStorageBuffer16BitAccess,
            "uniformAndStorageBuffer16BitAccess" } },
    };

    unsigned by_value = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        by_value |= param_is_value(param) ? param_types(param) : 0;
    }
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        unsigned bytes = dtype_bytes(type);
        if (dtype_in(type, by_value) && bytes <= 2 && !by_bytes[uniform][bytes - 1].present) {
            g_autofree char *subject = g_strconcat(dtypes[type].name, " argument", NULL);
            return skip_lacks(error, subject, "%s is not supported",
                              by_bytes[uniform][bytes - 1].feature);
        }
    }
    return vulkan_check_buffer_count(context, kernel, error) &&
           (!kernel->native || check_native_support(context, kernel, error));
}

static void append_instructions(GString *source, unsigned types)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (unsigned lanes = 1; dtype_in(type, types & TYPES_FLOAT) && lanes <= 4; lanes++) {
            g_autofree char *name = type_name(type, lanes);
            g_string_append_printf(source, "spirv_instruction(id = 140) %s OpFRem(%s x, %s y);\n",
                                   name, name, name);
        }
        const char *name = dtypes[type].name;
        if (dtype_in(type, types & TYPES_SIGNED))
            g_string_append_printf(source, "spirv_instruction(id = 138) %s OpSRem(%s x, %s y);\n",
                                   name, name, name);
    }
}

static void append_member(GString *source, GString *block, const Kernel *kernel, const Param *param,
                          size_t offset)
{
    g_string_append_printf(block, "    layout(offset = %zu) ", offset);
    if (param->kind == PARAM_SCALAR) {
        g_string_append_printf(block, "%s %s;\n", source_scalar_name(param->type), param->name);
    } else if (param->kind == PARAM_WORDS) {
        /* In a uniform block, every element of an array takes 16 bytes. */
        bool uniform = kernel->arg_layout.uniform;
        g_string_append_printf(block, "%s %s[%u];\n", uniform ? "uvec4" : "uint", param->name,
                               uniform ? param->count / 4 : param->count);
    } else {
        g_string_append_printf(source, "struct %s_type {", param->name);
        for (unsigned m = 0; m < param->count; m++)
            g_string_append_printf(source, " %s m%u;", source_scalar_name(param->members[m]), m);
        g_string_append(source, " };\n");
        g_string_append_printf(block, "%s_type %s;\n", param->name, param->name);
    }
}

static void append_image(GString *source, const Param *param, unsigned binding)
{
    static const char *const formats[TEXELS_COUNT] = { "rgba32f", "rgba16f", "rgba8" };
    const char *name = param->name;
    if (param->kind == PARAM_SAMPLED_IMAGE)
        g_string_append_printf(source,
                               "layout(binding = %u) uniform sampler2D %s;\n"
                               "#define %s_READ(i, j) textureLod(%s, vec2(i, j)%s, 0.0)\n",
                               binding, name, name, name,
                               param->address < ADDRESS_REPEAT ? " + 0.5" : "");
    else if (param->kind == PARAM_LOADED_IMAGE)
        g_string_append_printf(source,
                               "layout(binding = %u, %s) uniform readonly image2D %s;\n"
                               "#define %s_READ(i, j) imageLoad(%s, ivec2(i, j))\n",
                               binding, formats[param->texels], name, name, name);
    else
        g_string_append_printf(source,
                               "layout(binding = %u, %s) uniform writeonly image2D %s;\n"
                               "#define %s_WRITE(i, j, v) imageStore(%s, ivec2(i, j), v)\n",
                               binding, formats[param->texels], name, name, name);
}

static void append_params(GString *source, const Kernel *kernel)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    kernel_layout(kernel, 0, offsets);
    g_autoptr(GString) block = g_string_new(NULL);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        const char *type = source_scalar_name(param->type), *name = param->name;
        if (param_is_value(param))
            append_member(source, block, kernel, param, offsets[i]);
        else if (param_is_image(param))
            append_image(source, param, i);
        else if (param->kind == PARAM_SHARED)
            g_string_append_printf(source, "shared %s %s[%u];\n", type, name, param->count);
        else
            g_string_append_printf(
                source, "layout(std430, binding = %u) %sbuffer %s_block { %s %s[]; };\n", i,
                param->kind == PARAM_INPUT ? "readonly " : "", name, type, name);
    }
    if (!block->len)
        return;
    if (kernel->arg_layout.uniform)
        g_string_append_printf(source,
                               "#define WORD(block, index) block[(index) / 4u][(index) %% 4u]\n"
                               "layout(std140, binding = %u)",
                               kernel->params->len);
    else
        g_string_append(source, "#define WORD(block, index) block[index]\nlayout(push_constant)");
    g_string_append_printf(source, " uniform Arguments {\n%s};\n", block->str);
}

static char *write_source(Context *context, const Kernel *kernel, const GPtrArray *constants)
{
    GString *source = g_string_new(prelude);
    append_instructions(source, source_types(kernel));
    g_string_append_printf(source, "layout(local_size_x = %u) in;\n", kernel->group_size);
    append_params(source, kernel);
    append_constants(source, constants);
    g_string_append(source, "void main()\n");
    source_body(source, "", kernel, context, vulkan_define);
    return g_string_free(source, false);
}

void vulkan_list(Context *context, CompileUnit *unit)
{
    const Kernel *kernel = unit->kernels->pdata[0];
    unit->constants = distinct_constants(kernel);
    g_ptr_array_add(unit->entries, g_strdup(kernel->native ? kernel->native->entry : "main"));
    if (kernel->native) {
        vulkan_list_native(context, kernel, unit);
        return;
    }
    /* Vulkan has no fast-math option: it is what a module without float controls gets. Such a
     * module keeps NoContraction, because it is still judged by the bounds of single operations. */
    bool is_fast = kernel_features(kernel) & FEATURE_BIT(FEATURE_FAST_MATH);
    unit->language = LANGUAGE_GLSL;
    unit->source = write_source(context, kernel, unit->constants);
    unit->spirv =
        vulkan_compile_dialect(is_fast ? NULL : context->info, unit->source, &unit->refusal);
}
