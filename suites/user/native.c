#include "suites/user/native.h"

#include "suites/user/array_reader.h"
#include "suites/user/kernel_reader.h"

static bool is_for_vulkan(Language language)
{
    return language == LANGUAGE_GLSL || language == LANGUAGE_SPIRV;
}

static bool size_native(CaseReader *reader, unsigned line, const LaunchSize *launch, Native *native)
{
    memcpy(native->group, launch->group_size, sizeof native->group);
    memcpy(native->grid, launch->groups, sizeof native->grid);
    if (launch->groups[0])
        return native->group[0] || is_for_vulkan(native->language) ||
               refuse(reader, line, "'groups' needs a 'group_size'");
    if (!native->group[0] && is_for_vulkan(native->language))
        memcpy(native->threads, launch->threads, sizeof native->threads);
    /* If the group size divides the number of threads, the kernel need not test its index. */
    if (!native->group[0])
        native->group[0] = MIN(launch->threads[0] & -launch->threads[0], DEFAULT_GROUP_SIZE);
    for (int axis = 0; axis < 3 && launch->threads[axis]; axis++)
        native->grid[axis] = (launch->threads[axis] - 1) / MAX(native->group[axis], 1) + 1;
    return true;
}

static bool read_argument_order(CaseReader *reader, const YamlNode *list, const UserCase *test,
                                Kernel *kernel)
{
    const GPtrArray *arguments = test->arguments;
    g_autofree const char **names = g_new0(const char *, arguments->len + 1);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    for (unsigned i = 0; i < arguments->len; i++) {
        names[i] = argument_at(arguments, i)->name;
        if (!list && argument_at(arguments, i)->role != ROLE_SHARED)
            add_param_for(kernel, argument_at(arguments, i));
    }
    if (list && node_many(list) > CASE_MAX_KEYS)
        return refuse(reader, list->line, "more than the limit of %d arguments", CASE_MAX_KEYS);
    for (unsigned i = 0; i < node_many(list); i++) {
        const YamlNode *name = node_one_of_many(list, i);
        if (!node_is(reader, name, NODE_SCALAR, "an argument"))
            return false;
        const CaseArgument *argument = argument_find(test, name->text);
        if (!argument)
            return refuse_word(reader, name->line, "argument", name->text, names);
        if (argument->role == ROLE_SHARED && is_for_vulkan(kernel->native->language))
            return refuse(reader, name->line, "a shader declares its own shared arrays");
        add_param_for(kernel, argument);
        g_ptr_array_add(passed, (void *)argument);
    }
    for (unsigned i = 0; list && i < arguments->len; i++) {
        if (argument_at(arguments, i)->role == ROLE_OUTPUT &&
            !g_ptr_array_find(passed, arguments->pdata[i], NULL))
            return refuse(reader, list->line, "the output '%s' is not among the arguments",
                          names[i]);
    }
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

static GStrv read_options(CaseReader *reader, const YamlNode *list, Language language, Dtype type)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (unsigned i = 0; i < node_many(list); i++) {
        const YamlNode *node = node_one_of_many(list, i);
        if (!node_is(reader, node, NODE_SCALAR, "an option"))
            return NULL;
        g_autofree char *text = expand_type(node->text, type);
        g_auto(GStrv) words = g_strsplit_set(text, list == node ? " \t\n" : "", -1);
        for (char **word = words; *word; word++) {
            if (**word && language == LANGUAGE_GLSL && !g_str_has_prefix(*word, "-D"))
                refuse(reader, node->line, "GLSL takes only -DNAME[=VALUE], not '%.80s'", *word);
            if (**word)
                g_strv_builder_add(options, *word);
        }
    }
    return reader->error ? NULL : g_strv_builder_end(options);
}

static bool mentions_type(const YamlNode *node)
{
    for (unsigned i = 0; i < node_many(node); i++) {
        const char *text = node_one_of_many(node, i)->text;
        if (text && strstr(text, "$T"))
            return true;
    }
    return false;
}

/* A module says itself which API it is for. It stands under `spirv`, or under `opencl` if it is for
 * OpenCL. */
static bool settle_language(CaseReader *reader, const YamlNode *node, const GString *code,
                            const UserCase *test, Language *language)
{
    Language own = module_language(code);
    if (own != LANGUAGE_COUNT && *language != LANGUAGE_SPIRV &&
        (*language != LANGUAGE_OPENCL_C || own != LANGUAGE_OPENCL_SPIRV))
        return refuse(reader, node->line,
                      "the file is a SPIR-V module for %s; give it under 'spirv'",
                      own == LANGUAGE_SPIRV ? "Vulkan" : "OpenCL");
    *language = own == LANGUAGE_COUNT ? *language : own;
    if (own == LANGUAGE_SPIRV && test->natives[LANGUAGE_GLSL].kernel)
        return refuse(reader, node->line, "give 'glsl' or 'spirv', not both");
    if (own == LANGUAGE_OPENCL_SPIRV &&
        (test->natives[LANGUAGE_OPENCL_C].kernel || test->natives[own].kernel))
        return refuse(reader, node->line,
                      "the module is for OpenCL, and so is the kernel under 'opencl'; give each a "
                      "case of its own");
    return true;
}

/* Returns the code, and says where it is in `place`. */
static GString *read_code(CaseReader *reader, const YamlNode *node, const UserCase *test,
                          Language *language, UserKernel *place, unsigned *line)
{
    static const char *const keys[LANGUAGE_COUNT] = {
        [LANGUAGE_OPENCL_C] = "source file entry arguments launch options",
        [LANGUAGE_GLSL] = "source file entry arguments launch options passing bindings",
        [LANGUAGE_SPIRV] = "file entry arguments launch passing bindings",
        [LANGUAGE_CUDA] = "source file entry arguments launch options",
        [LANGUAGE_HIP] = "source file entry arguments launch options",
        [LANGUAGE_OPENCL_SPIRV] = "file entry arguments launch options",
    };
    bool is_module = *language == LANGUAGE_SPIRV;
    if (!node_has_only(reader, node, "a native kernel",
                       is_module ? "file entry arguments launch options passing bindings"
                                 : keys[*language]))
        return NULL;
    g_autoptr(GString) code = read_kernel_code(reader, node, test, is_module, place, line);
    return code && settle_language(reader, node, code, test, language) &&
                   node_has_only(reader, node,
                                 *language == LANGUAGE_SPIRV ? "a module for Vulkan"
                                                             : "a module for OpenCL",
                                 keys[*language])
               ? g_steal_pointer(&code)
               : NULL;
}

bool read_native(CaseReader *reader, const YamlNode *root, const YamlNode *node, Language language,
                 UserCase *test)
{
    UserKernel place = { 0 };
    unsigned line;
    g_autoptr(GString) code = read_code(reader, node, test, &language, &place, &line);
    g_autofree char *file = place.file;
    if (!code)
        return false;
    const YamlNode *entry = is_for_vulkan(language)
                                ? node_get(node, "entry")
                                : node_require(reader, node, "the kernel", "entry");
    if (reader->error || (entry && !node_is(reader, entry, NODE_SCALAR, "'entry'")))
        return false;
    if (entry && language == LANGUAGE_GLSL && strcmp(entry->text, "main") != 0)
        return refuse(reader, entry->line, "GLSL's entry point is always 'main'");
    /* The same native code cannot be right for buffers of several types. */
    if (node_many(node_get(root, "dtypes")) + node_many(node_get(root, "dtype")) > 1 &&
        !mentions_type(entry) && !mentions_type(node_get(node, "file")) &&
        !mentions_type(node_get(node, "options")))
        return refuse(reader, node->line,
                      "the case has several types, so put $T in the kernel's 'entry', 'file' or "
                      "'options'");

    UserKernel *kernel = &test->natives[language];
    const YamlNode *given = node_get(node_get(node, "launch") ? node : root, "launch");
    const YamlNode *arg_layout = node_get(node, "passing");
    LaunchSize launch;
    kernel->file = g_steal_pointer(&file);
    g_auto(GStrv) options = read_options(reader, node_get(node, "options"), language, test->type);
    if (!options || !read_launch(reader, given, test, &launch))
        return false;
    g_autofree char *entry_name = expand_type(entry ? entry->text : "main", test->type);
    Native native = { language, code->str, code->len, entry_name, (const char *const *)options };
    if (!size_native(reader, given ? given->line : node->line, &launch, &native))
        return false;
    kernel->kernel = kernel_new_native(&native, "user_%s", test->name);
    kernel->kernel->origin = (SourceLocation){ kernel->file, line };
    for (unsigned i = 0; i < node_many(arg_layout); i++) {
        int way = node_choose(reader, node_one_of_many(arg_layout, i), "way of passing",
                              "slots uniform addresses");
        kernel->kernel->arg_layout.slots |= way == 0;
        kernel->kernel->arg_layout.uniform |= way == 1;
        kernel->kernel->features |= way == 2 ? FEATURE_BIT(FEATURE_BUFFER_ADDRESSES) : 0;
    }
    const YamlNode *bindings = node_get(node, "bindings");
    return !reader->error &&
           read_argument_order(reader, node_get(node, "arguments"), test, kernel->kernel) &&
           (!bindings || read_bindings(reader, bindings, kernel->kernel));
}
