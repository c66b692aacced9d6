/* Checks a case file's arguments against the C++ types of its kernel's parameters. Compiled code
 * does not say whether a parameter is an int or a float. The source is therefore compiled a second
 * time, followed by templates that write each parameter's type into a variable. That second object
 * is only read; the code that runs is the user's own. */
#include "backends/rtc/rtc.h"

static const char templates[] = {
#include "backends/rtc/signature.kernel.inc"
};

typedef enum {
    KIND_POINTER = 'p',
    KIND_INTEGER = 'i', /* or bool, or an enumeration */
    KIND_FLOAT = 'f',
    KIND_BFLOAT = 'b',
    KIND_TEXTURE = 't',
    KIND_OTHER = '?', /* a struct or a vector, of which only the size is known */
} CxxParameterKind;

typedef struct {
    uint32_t kind, bytes;
} CxxParameter;

/* NULL if the compiler left that kernel's variable out. */
static GArray *read_parameters(GBytes *code, uint32_t number)
{
    const struct {
        char marker[16];
        uint32_t number;
    } head = { "gc_signature_of", number };
    size_t size;
    const char *start = g_bytes_get_data(code, &size);
    const char *at = memmem(start, size, &head, sizeof head);
    if (!at)
        return NULL;
    GArray *parameters = g_array_new(false, false, sizeof(CxxParameter));
    for (at += sizeof head; (size_t)(start + size - at) >= sizeof(CxxParameter) && *at;
         at += sizeof(CxxParameter))
        g_array_append_vals(parameters, at, 1);
    return parameters;
}

static bool accepts(CxxParameter parameter, const Param *given)
{
    bool is_null_pointer =
        given->is_zero && dtype_in(given->type, DTYPE_BIT(DTYPE_I64) | DTYPE_BIT(DTYPE_U64));
    /* In CUDA, a texture or surface object is an integer. */
    if (param_arg(given)->image.kind)
        return parameter.bytes == sizeof(uint64_t) &&
               (parameter.kind == KIND_TEXTURE || parameter.kind == KIND_INTEGER);
    if (parameter.kind == KIND_POINTER)
        return param_is_buffer(given) || is_null_pointer;
    if (param_is_buffer(given))
        return parameter.kind == KIND_OTHER && parameter.bytes == sizeof(uint64_t);
    if (parameter.bytes != param_size(given))
        return false;
    if (given->kind == PARAM_BYTES)
        return parameter.kind != KIND_TEXTURE;
    bool is_float = dtype_is_float(given->type);
    switch (parameter.kind) {
    case KIND_INTEGER:
        /* A kernel that includes no header takes the narrow formats as raw bits. */
        return !is_float || parameter.bytes < sizeof(float);
    case KIND_FLOAT:
        return is_float && given->type != DTYPE_BF16;
    case KIND_BFLOAT:
        return given->type == DTYPE_BF16;
    default:
        return parameter.kind == KIND_OTHER;
    }
}

static char *describe_parameter(CxxParameter parameter)
{
    switch (parameter.kind) {
    case KIND_POINTER:
        return g_strdup("a pointer");
    case KIND_INTEGER:
        return g_strdup_printf("an integer of %u bits", 8 * parameter.bytes);
    case KIND_FLOAT:
        return g_strdup_printf("a float of %u bits", 8 * parameter.bytes);
    case KIND_BFLOAT:
        return g_strdup("a bfloat16");
    case KIND_TEXTURE:
        return g_strdup("a texture or surface object");
    default:
        return g_strdup_printf("a value of %u bytes", parameter.bytes);
    }
}

GPtrArray *passed_arguments(const Kernel *kernel)
{
    GPtrArray *arguments = g_ptr_array_new();
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (kernel_param(kernel, i)->kind != PARAM_SHARED)
            g_ptr_array_add(arguments, (void *)kernel_param(kernel, i));
    }
    return arguments;
}

static bool check_kernel(const Kernel *kernel, const GArray *parameters, GError **error)
{
    const char *entry = kernel->native->entry;
    g_autoptr(GPtrArray) arguments = passed_arguments(kernel);
    if (arguments->len != parameters->len)
        return backend_mismatch(error, "the kernel '%s' takes %u arguments, but the case gives %u",
                                entry, parameters->len, arguments->len);
    for (unsigned i = 0; i < arguments->len; i++) {
        const Param *given = arguments->pdata[i];
        CxxParameter parameter = g_array_index(parameters, CxxParameter, i);
        if (accepts(parameter, given))
            continue;
        g_autofree char *wanted = describe_parameter(parameter);
        g_autofree char *passed = param_describe(given, "array");
        return backend_mismatch(error,
                                "argument %u of the kernel '%s' is %s, but the case gives %s",
                                i + 1, entry, wanted, passed);
    }
    return true;
}

bool signature_check(const Context *context, const CompileUnit *unit, GError **error)
{
    g_autoptr(GString) source = g_string_new(unit->source);
    g_string_append_printf(source, "\n%s", templates);
    for (unsigned i = 0; i < unit->entries->len; i++)
        g_string_append_printf(source,
                               "__device__ gc_signature<%u, decltype(%s)> gc_signature_%u = {};\n",
                               i, (const char *)unit->entries->pdata[i], i);
    /* This fails if an entry point is given by its symbol, and that is not its name in C++.
     * object_check still checks the number and the sizes of its arguments. */
    const Kernel *first = unit->kernels->pdata[0];
    g_autoptr(GBytes) code =
        compiler_run(context, source->str, unit->options, first->native, NULL, NULL);
    for (unsigned i = 0; code && i < unit->kernels->len; i++) {
        g_autoptr(GArray) parameters = read_parameters(code, i);
        if (parameters && !check_kernel(unit->kernels->pdata[i], parameters, error))
            return false;
    }
    return true;
}
