#include "suites/user/shader_reader.h"

#include "suites/user/glsl_includes.h"
#include "suites/user/literal_reader.h"
#include "suites/user/number.h"

/* The options are glslc's. Only -D reaches the compiler. */
static bool apply_options(CaseReader *reader, const YamlNode *node, UserKernel *kernel)
{
    Native *native = kernel->kernel->native;
    const YamlNode *given = node_get(node, "options");
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    for (const char *const *option = native->options; *option; option++) {
        bool is_define = g_str_has_prefix(*option, "-D");
        if (is_define || g_str_has_prefix(*option, "-I")) {
            const char *value = (*option)[2] || !option[1] ? *option + 2 : *++option;
            g_autofree char *define = g_strconcat("-D", value, NULL);
            if (is_define)
                g_strv_builder_add(defines, define);
            else
                g_ptr_array_add(folders, reader_locate(reader, value));
        } else if (g_regex_match_simple("^--target-(env=vulkan1\\.[0-4]|spv=spv1\\.[0-6])$",
                                        *option, G_REGEX_RAW, 0)) {
            g_free(kernel->setup->target_env);
            kernel->setup->target_env = g_strdup(strchr(*option, '=') + 1);
        } else {
            return refuse(reader, given->line,
                          "GLSL takes only -DNAME[=VALUE], -IFOLDER, --target-env=vulkan1.N and "
                          "--target-spv=spv1.N, not '%.80s'",
                          *option);
        }
    }
    GString *code = glsl_with_includes(reader, node->line, native->code, kernel->file,
                                       kernel->kernel->origin.line, folders);
    if (!code)
        return false;
    g_strfreev((char **)native->options);
    native->options = (const char *const *)g_strv_builder_end(defines);
    g_free((char *)native->code);
    native->bytes = code->len;
    native->code = g_string_free(code, false);
    return true;
}

static bool read_bindings(CaseReader *reader, const YamlNode *list, Kernel *kernel)
{
    unsigned needed = kernel_descriptor(kernel, kernel->params->len) + kernel->arg_layout.uniform;
    if (node_many(list) != needed)
        return refuse(
            reader, list->line,
            "wrong length: 'bindings' needs %u numbers, one for each buffer among the arguments%s",
            needed, kernel->arg_layout.uniform ? " and then one for the uniform block" : "");
    /* The last is the uniform block's, whether or not there is one. */
    kernel->descriptors = g_array_set_size(g_array_new(false, true, sizeof(unsigned)), needed + 1);
    unsigned *numbers = &g_array_index(kernel->descriptors, unsigned, 0);
    for (unsigned i = 0; i < needed; i++) {
        uint64_t number;
        if (!read_count(reader, node_one_of_many(list, i), "a binding", 0, CASE_MAX_BINDING,
                        &number))
            return false;
        numbers[i] = (unsigned)number;
        for (unsigned k = 0; k < i; k++) {
            if (numbers[k] == number)
                return refuse(reader, list->line, "duplicate binding %u", numbers[k]);
        }
    }
    return true;
}

/* Text is rounded once to each type. A number that has a type goes into another only if it stays
 * the same, since a formula may use it too. */
static bool convert(const Literal *number, Dtype type, uint64_t *bits)
{
    *bits = number->bits;
    if (number->text)
        return number_parse(type, number->text, bits);
    if (type == number->type)
        return true;
    MPFR_DECL_INIT(given, NUMBER_BITS);
    MPFR_DECL_INIT(held, NUMBER_BITS);
    number_load(given, number->type, number->bits);
    if (!number_fit(type, given, bits))
        return false;
    number_load(held, type, *bits);
    return mpfr_equal_p(given, held);
}

/* Only the module knows which type each number needs, so it is made ready in all of them. */
static bool convert_all(CaseReader *reader, unsigned line, Literal *value)
{
    for (unsigned i = 0; value->parts && i < value->parts->len; i++) {
        if (!convert_all(reader, line, value->parts->pdata[i]))
            return false;
    }
    if (value->parts)
        return true;
    value->converted = g_new(uint64_t, DTYPE_COUNT);
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        value->holders |= convert(value, type, &value->converted[type]) ? DTYPE_BIT(type) : 0;
    return reader_hold(reader, line, DTYPE_COUNT * sizeof(uint64_t));
}

/* Removes a parameter that is passed by value, and returns its value. */
static Literal *take_value(CaseReader *reader, unsigned line, const UserCase *test, Kernel *kernel,
                           unsigned index)
{
    const Param *param = kernel_param(kernel, index);
    g_autoptr(Literal) value = NULL;
    if (param_arg(param)->literal)
        value = g_steal_pointer(&((NativeArg *)param->arg)->literal);
    else if (param->kind == PARAM_SCALAR)
        value = g_memdup2(&(Literal){ .type = param->type,
                                      .bits = scalar_bits(argument_find(test, param->name)) },
                          sizeof(Literal));
    else
        refuse(reader, line,
               "'bytes' are passed as they are, so they take no 'binding', and the other values "
               "must be scalars");
    g_array_remove_index(kernel->params, index);
    return value && convert_all(reader, line, value) ? g_steal_pointer(&value) : NULL;
}

static void add_block(NativeSetup *setup, NativeArg *block, Literal *members)
{
    block->literal = members;
    if (!setup->blocks)
        setup->blocks = g_ptr_array_new();
    g_ptr_array_add(setup->blocks, block);
}

/* A value that has a binding is a block of its own. */
static bool take_blocks(CaseReader *reader, unsigned line, const UserCase *test, UserKernel *kernel)
{
    for (unsigned i = kernel->kernel->params->len; i-- > 0;) {
        const Param *param = kernel_param(kernel->kernel, i);
        NativeArg *arg = (NativeArg *)param_arg(param);
        if (param_is_value(param) && arg->has_binding)
            add_block(kernel->setup, arg, take_value(reader, line, test, kernel->kernel, i));
    }
    return !reader->error;
}

/* Scalars alone lie one after another. With anything more, the module says where each value lies.
 */
static bool take_arguments(CaseReader *reader, unsigned line, const UserCase *test,
                           UserKernel *user)
{
    Kernel *kernel = user->kernel;
    bool needs_layout = false, has_descriptors = false;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        needs_layout |= param->kind == PARAM_BYTES && param->arg->literal;
        has_descriptors |= param_is_buffer(param) &&
                           (param_arg(param)->has_binding || param_arg(param)->image.kind);
    }
    if (kernel->features & FEATURE_BIT(FEATURE_BUFFER_ADDRESSES))
        return !(needs_layout || has_descriptors) ||
               refuse(reader, line,
                      "with 'passing: addresses', no array is an image or has a 'binding', and "
                      "each value without a 'binding' is a scalar with a type");
    if (!needs_layout)
        return true;
    Literal all = { LITERAL_ARRAY,
                    .parts = g_ptr_array_new_with_free_func((GDestroyNotify)literal_free) };
    Literal *values = g_memdup2(&all, sizeof all);
    if (kernel->arg_layout.uniform) {
        NativeArg *block = user_kernel_new_arg(user);
        block->binding = kernel_descriptor(kernel, kernel->params->len);
        add_block(user->setup, block, values);
        kernel->arg_layout.uniform = false;
    } else {
        user->setup->push_constants = values;
    }
    for (unsigned i = kernel->params->len; i-- > 0;) {
        Literal *value = param_is_value(kernel_param(kernel, i))
                             ? take_value(reader, line, test, kernel, i)
                             : NULL;
        if (value)
            g_ptr_array_insert(values->parts, 0, value);
    }
    return !reader->error;
}

bool read_shader(CaseReader *reader, const YamlNode *node, const UserCase *test, UserKernel *user)
{
    Kernel *kernel = user->kernel;
    const YamlNode *passing = node_get(node, "passing"), *bindings = node_get(node, "bindings");
    const YamlNode *constants = node_get(node, "constants"), *list = node_get(node, "arguments");
    for (unsigned i = 0; i < node_many(passing); i++) {
        int way = node_choose(reader, node_one_of_many(passing, i), "way of passing",
                              "slots uniform addresses");
        kernel->arg_layout.slots |= way == 0;
        kernel->arg_layout.uniform |= way == 1;
        kernel->features |= way == 2 ? FEATURE_BIT(FEATURE_BUFFER_ADDRESSES) : 0;
    }
    if (constants)
        user->setup->constants = read_literal_members(reader, constants, test, false);
    unsigned line = list ? list->line : node->line;
    return !reader->error &&
           (kernel->native->language != LANGUAGE_GLSL || apply_options(reader, node, user)) &&
           (!constants || convert_all(reader, constants->line, user->setup->constants)) &&
           (!bindings || read_bindings(reader, bindings, kernel)) &&
           take_blocks(reader, line, test, user) && take_arguments(reader, line, test, user);
}
