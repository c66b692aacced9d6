#include "suites/args/echo.h"

#include "kernel/parse.h"

#include <math.h>

typedef enum { OUTPUT_INTS, OUTPUT_LONGS, OUTPUT_FLOATS, OUTPUT_DOUBLES, OUTPUT_COUNT } EchoOutput;

static const struct {
    const char *name;
    Dtype type;

    const char *where;
} outputs[OUTPUT_COUNT] = {
    { "ints", DTYPE_U32, "the integers of up to 32 bits, in the order passed" },
    { "longs", DTYPE_U64, "the 64-bit integers, in the order passed" },
    { "floats", DTYPE_F32, "the floats of up to 32 bits, in the order passed" },
    { "doubles", DTYPE_F64, "the 64-bit floats, in the order passed" },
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

static void write_declaration(GString *structs, GString *params, const Param *param, unsigned index)
{
    if (param->kind == PARAM_WORDS) {
        g_string_append_printf(params, ", u32 arg%u[%u]", index, param->count);
    } else if (param->kind == PARAM_SCALAR) {
        g_string_append_printf(params, ", %s arg%u", dtypes[param->type].name, index);
    } else {
        g_string_append_printf(params, ", Members%u arg%u", index, index);
        g_string_append_printf(structs, "struct Members%u {", index);
        for (unsigned field = 0; field < param->count; field++)
            g_string_append_printf(structs, " %s m%u;", dtypes[param->members[field]].name, field);
        g_string_append(structs, " };\n");
    }
}

/* `used` counts the elements of each output that have been written. */
static void write_echoes(GString *body, const Param *param, unsigned index,
                         unsigned used[OUTPUT_COUNT])
{
    if (param->kind == PARAM_WORDS) {
        g_string_append_printf(body,
                               "for (u32 i = 0u; i < %uu; i++) { ints[%uu + i] = arg%u[i]; }\n",
                               param->count, used[OUTPUT_INTS], index);
        used[OUTPUT_INTS] += param->count;
        return;
    }
    for (unsigned field = 0; field < field_count(param); field++) {
        Dtype type = field_type(param, field);
        EchoOutput output = output_for(type);
        g_autofree char *value = param->kind == PARAM_STRUCT
                                     ? g_strdup_printf("arg%u.m%u", index, field)
                                     : g_strdup_printf("arg%u", index);
        g_string_append_printf(body, "%s[%uu] = ", outputs[output].name, used[output]++);
        /* Widening a narrow value in the kernel tests how its sign is extended. */
        if (output == OUTPUT_INTS && dtype_bytes(type) < 4)
            g_string_append_printf(body, "u32(i32(%s));\n", value);
        else if (type != outputs[output].type)
            g_string_append_printf(body, "%s(%s);\n", dtypes[outputs[output].type].name, value);
        else
            g_string_append_printf(body, "%s;\n", value);
    }
}

Kernel *echo_kernel(const char *name, const GArray *values, ArgLayout arg_layout)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) params = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    unsigned used[OUTPUT_COUNT] = { 0 };
    for (unsigned i = 0; i < values->len; i++) {
        write_declaration(text, params, &g_array_index(values, Param, i), i);
        write_echoes(body, &g_array_index(values, Param, i), i, used);
    }
    g_string_append_printf(text, "kernel %s", name);
    for (unsigned output = 0, count = 0; output < OUTPUT_COUNT; output++) {
        if (used[output])
            g_string_append_printf(text, "%sout %s %s[]", count++ ? ", " : "(",
                                   dtypes[outputs[output].type].name, outputs[output].name);
    }
    g_string_append_printf(text, "%s)\n{\nif (GID == 0u) {\n%s}\n}\n", params->str, body->str);

    Kernel *kernel =
        kernel_instantiate(&(KernelFile){ "suites/args/(generated)", text->str }, name, 1, NULL);
    kernel->arg_layout = arg_layout;
    return kernel;
}

/* A case has one launch for each of these. */
typedef enum {
    PATTERN_TOP_SET,
    PATTERN_TOP_CLEAR,
    PATTERN_LOW_HALF, /* the half's top bit is set, and must not be extended */
    PATTERN_HIGH_HALF,
    PATTERN_RANDOM,
    PATTERN_COUNT
} ValuePattern;

/* A value's halves must differ, so that a swap of them shows. A float must be normal, because a
 * device may flush a subnormal or change a NaN. */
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

static void expect_field(Array *const expected[OUTPUT_COUNT], Dtype type, uint64_t bits)
{
    Array *array = expected[output_for(type)];
    array_append(array, dtype_is_float(type) ? bits_of_number(array->type, dtype_decode(type, bits))
                                             : (uint64_t)dtype_extend(type, bits));
}

static LaunchArg draw_argument(CaseRun *run, const Param *param, ValuePattern pattern,
                               Array *const expected[OUTPUT_COUNT])
{
    size_t size = param_size(param);
    uint8_t *bytes = run_own(run, g_malloc(size), g_free);
    /* Noise in the padding shows a member that is read too wide or from the wrong place. */
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(1 + random_below(&run->random, 254));

    uint64_t bits = 0;
    for (unsigned field = 0; field < field_count(param); field++) {
        Dtype type = field_type(param, field);
        size_t offset = param->kind == PARAM_STRUCT ? param_member_offset(param, field)
                                                    : (size_t)field * dtype_bytes(type);
        bits = draw(&run->random, type, pattern);
        dtype_store(type, bytes + offset, 0, bits);
        expect_field(expected, type, bits);
    }
    return param->kind == PARAM_SCALAR ? pass_bits(param->name, param->type, bits)
                                       : pass_bytes(param->name, bytes, size);
}

static void run_pattern(CaseRun *run, ValuePattern pattern)
{
    const Kernel *kernel = listed_kernel(run, 0);
    Array *expected[OUTPUT_COUNT];
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++)
        expected[output] = run_array(run, outputs[output].type, shape_flat(0));
    LaunchArg *arguments = run_own(run, g_new(LaunchArg, kernel->params->len), g_free);
    size_t count = 0;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (param_is_value(kernel_param(kernel, i)))
            arguments[count++] = draw_argument(run, kernel_param(kernel, i), pattern, expected);
    }

    Buffer *buffers[OUTPUT_COUNT] = { 0 };
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++) {
        if (!expected[output]->count)
            continue;
        buffers[output] = run_output_unlike(run, outputs[output].name, expected[output]);
        arguments[count++] = pass_buffer(outputs[output].name, buffers[output]);
    }
    run_launch_list(run, 0, 1, arguments, count);
    for (EchoOutput output = 0; output < OUTPUT_COUNT; output++) {
        if (buffers[output])
            run_check(run, buffers[output],
                      oracle_exact(run, expected[output], outputs[output].where));
    }
    run_end_part(run);
}

void echo_run(CaseRun *run)
{
    for (ValuePattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        run_pattern(run, pattern);
}
