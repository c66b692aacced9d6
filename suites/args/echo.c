#include "suites/args/echo.h"

#include <math.h>

static const char body[] = {
#include "suites/args/echo.kernel.inc"
};

typedef enum { OUTPUT_INTS, OUTPUT_LONGS, OUTPUT_FLOATS, OUTPUT_DOUBLES, OUTPUT_COUNT } EchoOutput;

static const struct {
    const char *name;
    Dtype type;
    const char *macro;
    const char *where;
} outputs[OUTPUT_COUNT] = {
    { "ints", DTYPE_U32, "ECHO_INT", "the integers of up to 32 bits, in the order passed" },
    { "longs", DTYPE_U64, "ECHO_LONG", "the 64-bit integers, in the order passed" },
    { "floats", DTYPE_F32, "ECHO_FLOAT", "the floats of up to 32 bits, in the order passed" },
    { "doubles", DTYPE_F64, "ECHO_DOUBLE", "the 64-bit floats, in the order passed" },
};

static EchoOutput output_for(Dtype type)
{
    return (dtype_is_float(type) ? OUTPUT_FLOATS : OUTPUT_INTS) + (dtype_bytes(type) == 8);
}

/* The scalars that a by-value parameter holds are its fields. */
static unsigned field_count(const Param *param)
{
    return param->kind == PARAM_SCALAR ? 1 : param->count;
}

static Dtype field_type(const Param *param, unsigned field)
{
    return param->kind == PARAM_STRUCT ? param->members[field] : param->type;
}

static void append_echoes(GString *echoes, const Param *param, unsigned index,
                          unsigned used[OUTPUT_COUNT])
{
    if (param->kind == PARAM_WORDS) {
        g_string_append_printf(echoes, " ECHO_WORDS(%uu, arg%u, %uu)", used[OUTPUT_INTS], index,
                               param->count);
        used[OUTPUT_INTS] += param->count;
        return;
    }
    for (unsigned field = 0; field < field_count(param); field++) {
        Dtype type = field_type(param, field);
        EchoOutput output = output_for(type);
        bool is_narrow = output == OUTPUT_INTS && dtype_bytes(type) < 4;
        g_string_append_printf(echoes, " %s(%uu, arg%u",
                               is_narrow ? "ECHO_NARROW" : outputs[output].macro, used[output]++,
                               index);
        if (param->kind == PARAM_STRUCT)
            g_string_append_printf(echoes, ".m%u", field);
        g_string_append_c(echoes, ')');
    }
}

Kernel *echo_kernel(const char *name, const GArray *values, ArgLayout arg_layout)
{
    g_autoptr(GString) echoes = g_string_new(NULL);
    unsigned used[OUTPUT_COUNT] = { 0 };
    for (unsigned i = 0; i < values->len; i++)
        append_echoes(echoes, &g_array_index(values, Param, i), i, used);

    Kernel *kernel = kernel_new(body, 1, "args_%s", name);
    kernel->arg_layout = arg_layout;
    kernel_bind_text(kernel, "ECHOES", "%s", echoes->str);
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++) {
        if (used[output])
            kernel_output(kernel, outputs[output].name, outputs[output].type);
    }
    for (unsigned i = 0; i < values->len; i++) {
        Param param = g_array_index(values, Param, i);
        g_autofree char *param_name = g_strdup_printf("arg%u", i);
        param.name = param_name;
        kernel_add_param(kernel, param);
    }
    return kernel;
}

/* One launch each. */
typedef enum {
    PATTERN_TOP_SET,
    PATTERN_TOP_CLEAR,
    PATTERN_LOW_HALF, /* with its own top bit set, which must not spread */
    PATTERN_HIGH_HALF,
    PATTERN_RANDOM,
    PATTERN_COUNT
} ValuePattern;

/* Floats are normal, because a device may flush the others or change a NaN. */
static bool is_telling(Dtype type, uint64_t bits)
{
    unsigned half = dtype_width(type) / 2;
    if (bits >> half == (bits & dtype_mask(type) >> half))
        return false;
    double magnitude = fabs(dtype_decode(type, bits));
    return !dtype_is_float(type) || (isfinite(magnitude) && magnitude >= dtypes[type].min_normal);
}

static uint64_t draw(Random *random, Dtype type, ValuePattern pattern)
{
    uint64_t top = dtype_sign_bit(type), low = dtype_mask(type) >> dtype_width(type) / 2, bits;
    do {
        bits = random_bits(random) & dtype_mask(type);
        if (pattern == PATTERN_TOP_SET)
            bits |= top;
        else if (pattern == PATTERN_TOP_CLEAR)
            bits &= ~top;
        else if (pattern == PATTERN_LOW_HALF && !dtype_is_float(type))
            bits = (bits & low) | (low ^ low >> 1);
        else if (pattern == PATTERN_HIGH_HALF)
            bits &= ~low;
    } while (!is_telling(type, bits));
    return bits;
}

static void expect_field(GArray *const expected[OUTPUT_COUNT], Dtype type, uint64_t bits)
{
    EchoOutput output = output_for(type);
    Dtype wide = outputs[output].type;
    GArray *array = g_array_set_size(expected[output], expected[output]->len + 1);
    dtype_store(wide, array->data, array->len - 1,
                dtype_is_float(type)
                    ? dtype_encode(wide, dtype_decode(type, bits), ROUND_NEAREST_EVEN)
                    : (uint64_t)dtype_extend(type, bits));
}

/* `owned` takes the argument's bytes. */
static Argument draw_argument(Random *random, const Param *param, ValuePattern pattern,
                              GArray *const expected[OUTPUT_COUNT], GPtrArray *owned)
{
    size_t size = param_size(param);
    uint8_t *bytes = g_malloc(size);
    g_ptr_array_add(owned, bytes);
    /* Noise in the padding shows a member that is read too wide or from the wrong place. */
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(1 + random_below(random, 254));

    uint64_t bits = 0;
    for (unsigned field = 0; field < field_count(param); field++) {
        Dtype type = field_type(param, field);
        size_t offset = param->kind == PARAM_STRUCT ? param_member_offset(param, field)
                                                    : (size_t)field * dtype_bytes(type);
        bits = draw(random, type, pattern);
        dtype_store(type, bytes + offset, 0, bits);
        expect_field(expected, type, bits);
    }
    return (Argument){ .bits = bits, .bytes = bytes };
}

static void run_pattern(CaseRun *run, ValuePattern pattern)
{
    const Kernel *kernel = run->kernels->pdata[0];
    GArray *expected[OUTPUT_COUNT];
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++)
        expected[output] = g_array_new(false, false, dtype_bytes(outputs[output].type));
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree Argument *arguments = g_new0(Argument, kernel->params->len);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param_is_value(param))
            arguments[i] = draw_argument(&run->random, param, pattern, expected, owned);
    }

    Buffer *tensors[OUTPUT_COUNT] = { 0 };
    for (unsigned output = 0, i = 0; output < OUTPUT_COUNT; output++) {
        if (!expected[output]->len)
            continue;
        tensors[output] = run_output(run, outputs[output].name, outputs[output].type,
                                     expected[output]->len, expected[output]->data);
        arguments[i++] = buffer_argument(tensors[output]);
    }
    run_launch(run, 0, 1, arguments);
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++) {
        if (tensors[output]) {
            run_expect(run, tensors[output], expected[output]->data, outputs[output].where);
            buffer_free(tensors[output]);
        }
        g_array_unref(expected[output]);
    }
}

void echo_run(CaseRun *run)
{
    for (ValuePattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        run_pattern(run, pattern);
}
