#include "kernel/native.h"

void literal_free(Literal *literal)
{
    g_free(literal->name);
    g_free(literal->text);
    g_free(literal->converted);
    g_clear_pointer(&literal->parts, g_ptr_array_unref);
    g_free(literal);
}

/* A vector of three lanes is as large as one of four in OpenCL C, and is a plain struct in CUDA and
 * HIP. CUDA aligns nothing to more than 16 bytes. */
static unsigned vector_alignment(unsigned lanes, unsigned lane_bytes, Language language)
{
    if (language == LANGUAGE_OPENCL_C || language == LANGUAGE_OPENCL_SPIRV)
        return (lanes == 3 ? 4 : lanes) * lane_bytes;
    return lanes == 3 ? lane_bytes : MIN(lanes * lane_bytes, language == LANGUAGE_HIP ? 32 : 16);
}

/* `alignment` is a power of two. */
static void pad_to(GByteArray *bytes, unsigned alignment)
{
    while (bytes->len & (alignment - 1))
        g_byte_array_append(bytes, &(uint8_t){ 0 }, 1);
}

GBytes *literal_pack(const Literal *literal, Language language, unsigned *alignment)
{
    if (literal->kind == LITERAL_NUMBER) {
        *alignment = literal->text ? sizeof(uint32_t) : dtype_bytes(literal->type);
        return g_bytes_new(&literal->bits, *alignment);
    }
    GByteArray *bytes = g_byte_array_new();
    *alignment = 1;
    for (unsigned i = 0, own; i < literal->parts->len; i++) {
        g_autoptr(GBytes) part = literal_pack(literal->parts->pdata[i], language, &own);
        pad_to(bytes, own);
        g_byte_array_append(bytes, g_bytes_get_data(part, NULL), (unsigned)g_bytes_get_size(part));
        *alignment = MAX(*alignment, own);
    }
    if (literal->kind == LITERAL_VECTOR)
        *alignment = vector_alignment(literal->parts->len, *alignment, language);
    pad_to(bytes, *alignment);
    return g_byte_array_free_to_bytes(bytes);
}

void native_arg_free(NativeArg *arg)
{
    g_clear_pointer(&arg->literal, literal_free);
    g_bytes_unref(arg->bytes);
    g_free(arg);
}

const NativeArg *param_arg(const Param *param)
{
    static const NativeArg plain;
    return param->arg ? param->arg : &plain;
}

char *param_describe(const Param *param, const char *buffer)
{
    static const char *const images[] = { [IMAGE_1D] = "1D image",
                                          [IMAGE_2D] = "2D image",
                                          [IMAGE_3D] = "3D image",
                                          [IMAGE_TEXELS] = "texel buffer" };
    const NativeArg *arg = param_arg(param);
    if (param->kind == PARAM_SAMPLER)
        return g_strdup("a sampler");
    if (param->kind == PARAM_BYTES)
        return g_strdup_printf("a value of %u bytes", param->count);
    if (arg->literal)
        return g_strdup_printf("a number of type %s", dtypes[param->type].name);
    return g_strdup_printf("the %s %s '%s'", dtypes[param->type].name,
                           arg->image.kind               ? images[arg->image.kind]
                           : param_is_buffer(param)      ? buffer
                           : param->kind == PARAM_SHARED ? "shared array"
                                                         : "scalar",
                           param->name);
}

void native_setup_free(NativeSetup *setup)
{
    g_clear_pointer(&setup->constants, literal_free);
    g_free(setup->devices.device_pattern);
    g_free(setup->devices.platform_pattern);
    g_free(setup->devices.platform_extensions);
    g_clear_pointer(&setup->push_constants, literal_free);
    g_clear_pointer(&setup->blocks, g_ptr_array_unref);
    g_free(setup->target_env);
    g_free(setup);
}

const NativeSetup *kernel_setup(const Kernel *kernel)
{
    static const NativeSetup plain;
    return kernel->native && kernel->native->setup ? kernel->native->setup : &plain;
}
