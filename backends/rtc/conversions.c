/* The dialect's conversions in CUDA C++ and HIP: casts, and intrinsics such as __float2int_rd. */
#include "backends/rtc/rtc.h"

enum {
    INTEGER8 = DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U8),
    WIDE_INTEGERS = TYPES_INTEGER32 | TYPES_INTEGER64,
    BYTES = INTEGER8 | DTYPE_BIT(DTYPE_BOOL),
};

typedef struct {
    unsigned from, to;
    bool nvidia_only;
} Pairs;

/* These have an intrinsic for each of the four modes. */
static const Pairs rounded[] = {
    { TYPES_F32 | TYPES_F64, WIDE_INTEGERS },
    { WIDE_INTEGERS | TYPES_F64, TYPES_F32 },
    { TYPES_INTEGER64, TYPES_F64 },
    { TYPES_F16, TYPES_INTEGER & ~INTEGER8 },
    { TYPES_F32 | (TYPES_INTEGER & ~INTEGER8), TYPES_F16 },
    { TYPES_BF16, TYPES_INTEGER & ~INTEGER8, true },
    { TYPES_F32 | (TYPES_INTEGER & ~INTEGER8), TYPES_BF16, true },
    { 0 },
};

/* These are documented to clamp. The hardware clamps others too, but nothing promises it. */
static const Pairs clamped[] = {
    { TYPES_F16 | TYPES_FP8, TYPES_INTEGER, true },
    { TYPES_BF16, INTEGER8 | DTYPE_BIT(DTYPE_I16) | DTYPE_BIT(DTYPE_I32), true },
    { TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT, TYPES_FP8, true },
    { 0 },
};

/* NVIDIA's headers have these casts from CUDA 12.2 on. */
static const Pairs recent[] = {
    { TYPES_HALVES, INTEGER8, true },
    { TYPES_F16, TYPES_BF16, true },
    { TYPES_BF16, TYPES_F16, true },
    { 0 },
};

static const char *const words[DTYPE_COUNT] = {
    [DTYPE_I16] = "short", [DTYPE_I32] = "int",    [DTYPE_I64] = "ll",   [DTYPE_U16] = "ushort",
    [DTYPE_U32] = "uint",  [DTYPE_U64] = "ull",    [DTYPE_F16] = "half", [DTYPE_BF16] = "bfloat16",
    [DTYPE_F32] = "float", [DTYPE_F64] = "double",
};

static const char *const modes[] = {
    [ROUND_NEAREST_EVEN] = "rn",
    [ROUND_TOWARD_ZERO] = "rz",
    [ROUND_UP] = "ru",
    [ROUND_DOWN] = "rd",
};

static bool lists(const Pairs *pairs, const Context *context, const Binding *binding)
{
    for (; pairs->from; pairs++) {
        if (dtype_in(binding->from, pairs->from) && dtype_in(binding->type, pairs->to) &&
            (!pairs->nvidia_only || context->vendor == VENDOR_NVIDIA))
            return true;
    }
    return false;
}

static bool rounds_as_cast(const Binding *binding)
{
    if (binding->rounding == ROUND_EITHER)
        return true;
    if (dtype_is_float(binding->type))
        return binding->rounding == ROUND_NEAREST_EVEN;
    return binding->rounding == ROUND_TOWARD_ZERO && dtype_is_float(binding->from);
}

/* Casts to fp8 saturate. That makes no difference to a byte, which is always in range. */
static bool must_avoid_saturation(const Binding *binding)
{
    return dtype_in(binding->type, TYPES_FP8) && !binding->saturates &&
           !dtype_in(binding->from, BYTES);
}

static bool is_offered(const Context *context, const Binding *binding, GError **error)
{
    const char *language = context->vendor == VENDOR_NVIDIA ? "CUDA C++" : "HIP";
    const char *from = dtypes[binding->from].name, *to = dtypes[binding->type].name;
    const Compiler *compiler = context->compiler;
    if (binding->text)
        return skip_lacks(error, "storage", "%s converts f16 only as a type", language);
    unsigned both = DTYPE_BIT(binding->from) | DTYPE_BIT(binding->type);
    if (!(both & ~TYPES_FP8) || (both == TYPES_HALVES && context->vendor == VENDOR_AMD))
        return skip_set(error, SKIP_CONVERSION, NULL, "conversion: %s has none from %s to %s",
                        language, from, to);
    if (lists(recent, context, binding) && compiler->major * 100 + compiler->minor < 1202)
        return skip_set(error, SKIP_CONVERSION, NULL, "conversion: from %s to %s needs CUDA 12.2",
                        from, to);
    if (binding->saturates && !lists(clamped, context, binding))
        return skip_set(error, SKIP_SATURATION, NULL,
                        "sat: %s promises no saturation from %s to %s", language, from, to);
    if (must_avoid_saturation(binding) && !dtype_is_float(binding->from))
        return skip_set(error, SKIP_CONVERSION, NULL,
                        "conversion: %s always saturates from %s to %s", language, from, to);
    return rounds_as_cast(binding) || lists(rounded, context, binding) ||
           skip_set(error, SKIP_ROUNDING, NULL,
                    "rounding mode: %s has no _%s conversion from %s to %s", language,
                    modes[binding->rounding], from, to);
}

/* On AMD the dialect's f16 is the compiler's own type, and the intrinsics use __half. */
static void append_intrinsic(const Context *context, const Binding *binding, GString *source)
{
    bool amd = context->vendor == VENDOR_AMD;
    g_autofree char *call = g_strdup_printf(
        "__%s2%s_%s(%s)", words[binding->from], words[binding->type], modes[binding->rounding],
        amd && binding->from == DTYPE_F16 ? "__ushort_as_half(__builtin_bit_cast(u16, a))" : "a");
    if (amd && binding->type == DTYPE_F16)
        g_string_append_printf(source, "r = __builtin_bit_cast(f16, __half_as_ushort(%s))\n", call);
    else
        g_string_append_printf(source, "r = %s\n", call);
}

bool rtc_define_conversion(Context *context, const Binding *binding, GString *source,
                           GError **error)
{
    if (!is_offered(context, binding, error))
        return false;
    Dtype from = binding->from, to = binding->type;

    g_string_append_printf(source, "#define %s(r, a) ", binding->macro);
    if (must_avoid_saturation(binding))
        g_string_append_printf(source, "r.__x = __nv_cvt_%s%s_to_fp8(a, __NV_NOSAT, __NV_%s)\n",
                               words[from], dtype_in(from, TYPES_HALVES) ? "raw" : "",
                               to == DTYPE_F8E5M2 ? "E5M2" : "E4M3");
    else if (binding->rounding != ROUND_EITHER && lists(rounded, context, binding))
        append_intrinsic(context, binding, source);
    else
        g_string_append_printf(source, "r = (%s)%s(a)\n", source_scalar_name(to),
                               from == DTYPE_BOOL || to == DTYPE_BOOL ? "(bool)" : "");
    return true;
}
