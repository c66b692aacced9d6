#include "suites/user/piglit/parameters.h"

#include "suites/user/kernel_reader.h"
#include "suites/user/piglit/argument.h"

/* What a test says about one parameter. */
typedef struct {
    PiglitArgument in, out;
} ArgumentPair;

static void pair_clear(void *data)
{
    ArgumentPair *pair = data;
    piglit_argument_clear(&pair->in);
    piglit_argument_clear(&pair->out);
}

static bool read_into_pair(CaseReader *reader, const PiglitSetting *setting, GArray *pairs)
{
    g_auto(PiglitArgument) argument = { 0 };
    if (!piglit_read_argument(reader, setting, &argument))
        return false;
    g_array_set_size(pairs, MAX(pairs->len, argument.index + 1));
    ArgumentPair *pair = &g_array_index(pairs, ArgumentPair, argument.index);
    PiglitArgument *place = strcmp(setting->key, "arg_in") == 0 ? &pair->in : &pair->out;
    if (place->line)
        return refuse(reader, setting->line, "duplicate '%s' %u; it is also on line %u",
                      setting->key, argument.index, place->line);
    *place = argument;
    argument.pattern = NULL;
    return !pair->in.line || !pair->out.line ||
           (pair->in.kind == PIGLIT_BUFFER && pair->out.kind == PIGLIT_BUFFER &&
            !pair->in.is_null &&
            piglit_argument_bytes(&pair->in) == piglit_argument_bytes(&pair->out)) ||
           refuse(reader, setting->line,
                  "'arg_in' and 'arg_out' %u must be buffers of the same size", argument.index);
}

/* The array has a type of its own, since an input may be checked as another type. */
static void fill_array(ArraySpec *values, const CaseArgument *array, const PiglitArgument *given)
{
    *values = (ArraySpec){ array->type, array->shape };
    ArrayPart *part = array_spec_add_part(values, given->is_random ? PART_BITS : PART_STORED,
                                          argument_length(array));
    part->stored = given->pattern ? g_bytes_ref(given->pattern) : NULL;
}

/* A kernel may write to any of piglit's buffers, so one that is not checked is scratch. */
static const CaseArgument *add_array(UserCase *test, const ArgumentPair *pair, const char *name)
{
    const PiglitArgument *given = pair->out.line ? &pair->out : &pair->in;
    ArgumentRole role = pair->out.line                ? ROLE_OUTPUT
                        : given->kind == PIGLIT_IMAGE ? ROLE_INPUT
                                                      : ROLE_SCRATCH;
    CaseArgument *array = g_memdup2(
        &(CaseArgument){ g_strdup(name), given->line, role, given->type, shape_flat(given->count) },
        sizeof *array);
    g_ptr_array_add(test->arguments, array);
    if (pair->in.line) {
        fill_array(&array->values, array, &pair->in);
        g_ptr_array_add(test->sources, array);
    }
    if (pair->out.line) {
        fill_array(&array->expected, array, given);
        array->tolerance = given->tolerance;
        array->has_three_lanes = given->lanes == 3;
    }
    return array;
}

static void add_parameter(UserCase *test, UserKernel *kernel, const ArgumentPair *pair)
{
    const PiglitArgument *given = pair->out.line ? &pair->out : &pair->in;
    g_autofree char *name = g_strdup_printf("arg%u", given->index);
    NativeArg *arg = user_kernel_new_arg(kernel);
    Param param = { PARAM_BYTES, name, DTYPE_U8, (unsigned)piglit_argument_bytes(given) };
    if (given->kind == PIGLIT_SAMPLER) {
        param.kind = PARAM_SAMPLER;
        arg->has_sampler = true;
        arg->sampler = given->sampler;
    } else if (given->is_null) {
        /* For a __local pointer, piglit gives as many bytes as a cl_mem has. */
        param.kind = PARAM_SHARED;
        param.count = MAX(param.count, (unsigned)sizeof(void *));
        arg->is_null = true;
    } else if (given->kind == PIGLIT_VALUE && given->lanes == 1) {
        Literal number = { .type = given->type,
                           .bits =
                               dtype_load(given->type, g_bytes_get_data(given->pattern, NULL), 0) };
        param = param_for_literal(name, g_memdup2(&number, sizeof number), LANGUAGE_OPENCL_C, arg);
    } else if (given->kind == PIGLIT_VALUE) {
        arg->bytes = g_bytes_ref(given->pattern);
        arg->alignment = param.count;
    } else {
        param = param_for(add_array(test, pair, name));
        arg->image = given->image;
    }
    /* A test says itself which extensions its types need. */
    arg->is_untyped = true;
    param.arg = arg;
    kernel_add_param(kernel->kernel, param);
}

bool piglit_read_parameters(CaseReader *reader, const PiglitSection *section, UserCase *test,
                            UserKernel *kernel)
{
    g_autoptr(GArray) pairs = g_array_new(false, true, sizeof(ArgumentPair));
    g_array_set_clear_func(pairs, pair_clear);
    for (unsigned i = 0; i < section->settings->len; i++) {
        const PiglitSetting *setting = &g_array_index(section->settings, PiglitSetting, i);
        if (g_str_has_prefix(setting->key, "arg_") && !read_into_pair(reader, setting, pairs))
            return false;
    }
    uint64_t bytes = 0;
    for (unsigned i = 0; i < pairs->len; i++) {
        const ArgumentPair *pair = &g_array_index(pairs, ArgumentPair, i);
        if (!pair->in.line && !pair->out.line)
            return refuse(reader, section->line, "the test has no argument %u", i);
        const PiglitArgument *given = pair->out.line ? &pair->out : &pair->in;
        if (given->lack)
            user_case_skip(test, given->line, given->lack);
        bytes += piglit_argument_bytes(given);
        add_parameter(test, kernel, pair);
    }
    return bytes <= CASE_MAX_TOTAL_BYTES ||
           refuse(reader, section->line, "the case's arrays pass the limit of %u GiB in all",
                  (unsigned)(CASE_MAX_TOTAL_BYTES >> 30));
}
