/* The dialect in CUDA C++ and HIP. Their math functions take scalars, apart from NVIDIA's for
 * pairs of halves, so on the language's vector types they are called lane by lane. */
#include "backends/rtc/rtc.h"

static const char prelude[] = {
#include "backends/rtc/prelude.kernel.inc"
};

static const char image_functions[] = {
#include "backends/rtc/images.kernel.inc"
};

static const char subgroup_functions[] = {
#include "backends/rtc/subgroups.kernel.inc"
};

static const struct {
    const char *vector; /* NVIDIA's vector types are this and the number of lanes */
    const char *suffix;
    const char *nvidia, *header;
    int capability;               /* that NVIDIA's type needs for its arithmetic */
    const char *amd[LIMIT_COUNT]; /* Clang's names, since hiprtc has no <limits> */
} types[DTYPE_COUNT] = {
#define FLOAT_LIMITS(T)                                                                            \
    {                                                                                              \
        "__" T "_MAX__", "-__" T "_MAX__", "__" T "_MIN__", "__" T "_DENORM_MIN__",                \
            "__" T "_EPSILON__"                                                                    \
    }
    [DTYPE_BOOL] = { "uchar", "" },
    [DTYPE_I8] = { "char", "", .amd = { "__INT8_MAX__" } },
    [DTYPE_I16] = { "short", "", .amd = { "__INT16_MAX__" } },
    [DTYPE_I32] = { "int", "", .amd = { "__INT32_MAX__" } },
    [DTYPE_I64] = { "longlong", "LL", .amd = { "__INT64_MAX__" } },
    [DTYPE_U8] = { "uchar", "", .amd = { "__UINT8_MAX__" } },
    [DTYPE_U16] = { "ushort", "", .amd = { "__UINT16_MAX__" } },
    [DTYPE_U32] = { "uint", "U", .amd = { "__UINT32_MAX__" } },
    [DTYPE_U64] = { "ulonglong", "ULL", .amd = { "__UINT64_MAX__" } },
    [DTYPE_F16] = { "half", "f", "__half", "cuda_fp16.h", 53, FLOAT_LIMITS("FLT16") },
    [DTYPE_BF16] = { "bfloat16", "f", "__nv_bfloat16", "cuda_bf16.h", 80 },
    [DTYPE_F32] = { "float", "f", .amd = FLOAT_LIMITS("FLT") },
    [DTYPE_F64] = { "double", "", .amd = FLOAT_LIMITS("DBL") },
    [DTYPE_F8E4M3FN] = { NULL, "f", "__nv_fp8_e4m3", "cuda_fp8.h" },
    [DTYPE_F8E5M2] = { NULL, "f", "__nv_fp8_e5m2", "cuda_fp8.h" },
#undef FLOAT_LIMITS
};

static const char *language_of(const Context *context)
{
    return context->vendor == VENDOR_NVIDIA ? "CUDA C++" : "HIP";
}

static bool is_at_least(const Compiler *compiler, int major, int minor)
{
    return compiler->major > major || (compiler->major == major && compiler->minor >= minor);
}

void rtc_describe_types(DeviceInfo *info, const Context *context, unsigned optional_types)
{
    device_info_set_types(info, TYPES_INTEGER | TYPES_F16 | TYPES_F64, NULL);
    const Feature features[] = { FEATURE_STATIC_ASSERT, FEATURE_IMAGES,           FEATURE_SUBGROUPS,
                                 FEATURE_UNOPTIMIZED,   FEATURE_SIGNED_REMAINDER, FEATURE_FAST_MATH,
                                 FEATURE_HEADERS };
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        device_info_set_feature(info, features[i], NULL);
    device_info_set_feature(info, FEATURE_WRAPPING_SHIFTS,
                            "C++ leaves a shift by the width or more undefined");
    if (context->vendor == VENDOR_AMD) {
        device_info_set_types(info, TYPES_BF16, "this hiprtc has no built-in type for it");
        device_info_set_types(info, TYPES_FP8,
                              "hiprtc has no built-in type for it, and gpuconform does not use "
                              "<hip/hip_fp8.h>");
        device_info_set_types(info, optional_types, NULL);
        /* Clang flushes for the GPUs before gfx9, whose names have three digits too. */
        const char *name = context->device.architecture;
        info->traits[DTYPE_F32].keeps_subnormals = strcspn(name, ":") > 6 || name[3] == '9';
        return;
    }
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        g_autofree char *reason = NULL;
        if (!types[type].header)
            continue;
        if (dtype_in(type, TYPES_FP8) && !is_at_least(context->compiler, 11, 8))
            reason = g_strdup("it needs CUDA 11.8");
        else if (context->device.capability < types[type].capability)
            reason = g_strdup_printf("it needs sm_%d", types[type].capability);
        device_info_set_types(info, DTYPE_BIT(type), reason);
    }
}

static bool has_lanes(const Context *context, const Binding *binding, GError **error)
{
    unsigned lanes = binding->lanes;
    if (lanes == 1 || context->vendor == VENDOR_AMD ||
        (types[binding->type].vector && lanes <= (dtype_in(binding->type, TYPES_HALVES) ? 2U : 4U)))
        return true;
    return skip_set(error, SKIP_LANES,
                    (char[]){ binding->lanes > 9 ? '1' : (char)('0' + binding->lanes),
                              binding->lanes > 9 ? '6' : 0, 0 },
                    "v%u: CUDA C++ has no vectors of %u lanes of %s", lanes, lanes,
                    dtypes[binding->type].name);
}

static char *vector_name(const Context *context, Dtype type, unsigned lanes)
{
    if (context->vendor == VENDOR_AMD)
        return g_strdup_printf("gc_vector<%s, %u>", source_scalar_name(type), lanes);
    return g_strdup_printf("%s%u", types[type].nvidia ? types[type].nvidia : types[type].vector,
                           lanes);
}

static char *lane_of(const Context *context, const char *vector, unsigned lane)
{
    return context->vendor == VENDOR_AMD ? g_strdup_printf("(%s)[%u]", vector, lane)
                                         : g_strdup_printf("(%s).%c", vector, "xyzw"[lane]);
}

static void define_type(const Context *context, GString *source, const Binding *binding)
{
    const char *macro = binding->macro;
    unsigned lanes = binding->lanes;
    if (lanes == 1) {
        source_define_scalar_type(source, macro, source_scalar_name(binding->type));
        return;
    }
    g_autofree char *name = vector_name(context, binding->type, lanes);
    g_string_append_printf(source, "#define %s %s\n#define %s_LOAD(buffer, i) (%s{ ", macro, name,
                           macro, name);
    for (unsigned lane = 0; lane < lanes; lane++)
        g_string_append_printf(source, "buffer[(i) * %u + %u], ", lanes, lane);
    g_string_append_printf(source, "})\n#define %s_STORE(buffer, i, v) (", macro);
    for (unsigned lane = 0; lane < lanes; lane++) {
        g_autofree char *element = lane_of(context, "v", lane);
        g_string_append_printf(source, "%sbuffer[(i) * %u + %u] = %s", lane ? ", " : "", lanes,
                               lane, element);
    }
    g_string_append(source, ")\n");
}

static char *lane_by_lane(const Context *context, const Binding *binding, const char *scalar_macro)
{
    const char *template = rtc_mapping(context->vendor, binding);
    bool gives_integer = g_str_has_prefix(template, "(int)") || g_str_has_suffix(template, "$Y");
    Dtype result = gives_integer ? DTYPE_I32 : binding->type;
    g_autofree char *name = vector_name(context, result, binding->lanes);
    bool spreads = strcmp(template, "a") == 0;
    GString *text = g_string_new(name);
    g_string_append(text, "{ ");
    for (unsigned lane = 0; lane < binding->lanes; lane++) {
        g_string_append(text, scalar_macro);
        for (unsigned k = 0; k < binding->arity; k++) {
            g_autofree char *element = lane_of(context, (char[]){ (char)('a' + k), '\0' }, lane);
            g_string_append_printf(text, "%s%s", k ? ", " : "(", spreads ? "a" : element);
        }
        g_string_append(text, "), ");
    }
    return g_string_free(g_string_append_c(text, '}'), false);
}

static bool define_builtin(const Context *context, GString *source, const Binding *binding,
                           GError **error)
{
    const char *template = rtc_mapping(context->vendor, binding);
    bool too_new = dtype_in(binding->type, TYPES_HALVES) && strcmp(binding->text, "tanh") == 0 &&
                   !is_at_least(context->compiler, 12, 8);
    if (!template || too_new)
        return skip_set(error, SKIP_OPERATION, dtypes[binding->type].name,
                        "%s: %s has no such function for %s", binding->text, language_of(context),
                        dtypes[binding->type].name);
    if (context->vendor == VENDOR_NVIDIA && compiler_capability(context) < 60 &&
        binding->type == DTYPE_F64 && strstr(template, "atomicAdd"))
        return skip_lacks(error, binding->text, "it needs sm_60 for f64");

    g_autofree char *spare =
        binding_declare_spare(binding, source, template, source_scalar_name(binding->type), "i32");
    const char *replacements[] = {
        "$X", spare,
        "$Y", spare,
        "$T", source_scalar_name(binding->type),
        "$U", source_scalar_name(dtype_integer(dtype_bytes(binding->type), false)),
        "$W", dtype_bytes(binding->type) == 8 ? "u64" : "u32",
        NULL,
    };
    const char *whole =
        binding->lanes == 1 ? template : rtc_vector_mapping(context->vendor, binding);
    if (whole) {
        source_define_builtin(source, binding, whole, replacements);
        return true;
    }
    Binding scalar = *binding;
    g_autofree char *scalar_macro = g_strconcat(binding->macro, "_LANE", NULL);
    g_autofree char *lanes = lane_by_lane(context, binding, scalar_macro);
    scalar.macro = scalar_macro;
    source_define_builtin(source, &scalar, template, replacements);
    source_define_builtin(source, binding, lanes, NULL);
    return true;
}

static bool define_limit(const Context *context, GString *source, const Binding *binding,
                         GError **error)
{
    static const char *const functions[LIMIT_COUNT] = { "max", "lowest", "min", "denorm_min",
                                                        "epsilon" };
    const char *limit = limit_names[binding->limit], *type = dtypes[binding->type].name;
    const char *amd_name = types[binding->type].amd[binding->limit];
    bool nvidia = context->vendor == VENDOR_NVIDIA;
    if (nvidia && !compiler_require_header(context->compiler, "cuda/std/limits", error))
        return false;
    /* Before CUDA 13, numeric_limits may answer 0 for NVIDIA's own types. */
    if (nvidia ? types[binding->type].header && !is_at_least(context->compiler, 13, 0) : !amd_name)
        return skip_set(error, SKIP_LIMIT_NAME, NULL, "%s: %s has no name for this limit of %s",
                        limit, language_of(context), type);
    if (nvidia)
        g_string_append_printf(source, "#define %s (cuda::std::numeric_limits<%s>::%s())\n",
                               binding->macro, binding->type == DTYPE_BOOL ? "bool" : type,
                               functions[binding->limit]);
    else
        g_string_append_printf(source, "#define %s (%s)\n", binding->macro, amd_name);
    return true;
}

bool rtc_define(Context *context, const Binding *binding, GString *source, GError **error)
{
    if (!has_lanes(context, binding, error))
        return false;
    switch (binding->kind) {
    case BIND_TYPE:
        define_type(context, source, binding);
        return true;
    case BIND_BUILTIN:
        return define_builtin(context, source, binding, error);
    case BIND_LITERAL:
        source_define_c_literal(source, binding, source_scalar_name(binding->type),
                                types[binding->type].suffix);
        return true;
    case BIND_CONVERSION:
        return rtc_define_conversion(context, binding, source, error);
    case BIND_LIMIT:
        return define_limit(context, source, binding, error);
    default:
        if (context->vendor == VENDOR_NVIDIA && types[binding->type].header)
            return skip_lacks(error, "static-assert", "CUDA C++ cannot compare %s at compile time",
                              dtypes[binding->type].name);
        g_string_append_printf(
            source, "#define %s(condition) static_assert(condition, #condition)\n", binding->macro);
        return true;
    }
}

bool rtc_check_support(Context *context, const Kernel *kernel, GError **error)
{
    unsigned included =
        context->vendor == VENDOR_NVIDIA && !kernel->native ? source_types(kernel) : 0;
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (dtype_in(type, included) && types[type].header &&
            !compiler_require_header(context->compiler, types[type].header, error))
            return false;
    }
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (!param_is_image(param) || param->kind == PARAM_SAMPLED_IMAGE)
            continue;
        if (!context->has_surfaces)
            return skip_lacks(error, "images", "surface objects need ROCm 6 or later");
        if (param->texels == TEXELS_UNORM8)
            return skip_lacks(error, "unorm8", "%s's surfaces do not convert texels",
                              language_of(context));
        if (param->texels == TEXELS_F16 && context->vendor == VENDOR_AMD)
            return skip_lacks(error, "images", "HIP has no surface functions for f16 texels");
    }
    return true;
}

/* A surface holds raw bytes, so f16 texels are converted on the way. */
static void declare_image(GString *source, GString *opening, const Param *param)
{
    const char *name = param->name, *texels = param->texels == TEXELS_F16 ? "f16" : "f32";
    bool sampled = param->kind == PARAM_SAMPLED_IMAGE;
    const char *centre = param->address < ADDRESS_REPEAT ? " + 0.5f" : "";
    g_string_append_printf(source, "%s %s", sampled ? "GcTexture" : "GcSurface", name);
    if (sampled)
        g_string_append_printf(opening, "#define %s_READ(i, j) tex2D<float4>(%s, (i)%s, (j)%s)\n",
                               name, name, centre, centre);
    else if (param->kind == PARAM_LOADED_IMAGE)
        g_string_append_printf(opening, "#define %s_READ(i, j) gc_load_%s(%s, i, j)\n", name,
                               texels, name);
    else
        g_string_append_printf(opening, "#define %s_WRITE(i, j, v) gc_store_%s(%s, i, j, v)\n",
                               name, texels, name);
}

static void append_entry(GString *source, Context *context, const Kernel *kernel)
{
    g_autofree char *entry = source_entry_name(kernel);
    g_autoptr(GString) opening = g_string_new(NULL);
    source_c_argument_types(source, kernel);
    g_string_append_printf(source, "extern \"C\" __global__ void __launch_bounds__(%u) %s(",
                           kernel->group_size, entry);
    source_c_params(source, opening, kernel, &(CSyntax){ "", "__shared__ ", false, declare_image });
    g_string_append(source, ")\n");
    source_body(source, opening->str, kernel, context, rtc_define);
}

static char *write_source(Context *context, const GPtrArray *kernels)
{
    unsigned used = 0;
    g_autoptr(GString) entries = g_string_new(NULL);
    for (unsigned i = 0; i < kernels->len; i++) {
        used |= source_types(kernels->pdata[i]);
        append_entry(entries, context, kernels->pdata[i]);
    }

    GString *source = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    if (context->vendor == VENDOR_AMD) {
        g_string_append(names, "#define f16 _Float16\n#define bf16 __bf16\n"
                               "template <typename S, int N> using gc_vector "
                               "= S __attribute__((ext_vector_type(N)));\n");
    } else {
        for (Dtype type = 0; type < DTYPE_COUNT; type++) {
            if (dtype_in(type, used) && types[type].header) {
                g_string_append_printf(source, "#include <%s>\n", types[type].header);
                g_string_append_printf(names, "#define %s %s\n", dtypes[type].name,
                                       types[type].nvidia);
            }
        }
        if (strstr(entries->str, "cuda::std::"))
            g_string_append(source, "#include <cuda/std/limits>\n");
    }
    /* Headers come first: they use names such as f16 that the dialect defines. */
    unsigned features = source_features(kernels);
    g_string_append_printf(source, "%s%s%s%s\n%s", names->str, prelude,
                           features & FEATURE_BIT(FEATURE_SUBGROUPS) ? subgroup_functions : "",
                           features & FEATURE_BIT(FEATURE_IMAGES) ? image_functions : "",
                           entries->str);
    return g_string_free(source, false);
}

void rtc_list(Context *context, CompileUnit *unit)
{
    compiler_add_options(context, source_features(unit->kernels), unit->options);
    unit->language = context->language;
    source_list(unit, context, write_source);
}
