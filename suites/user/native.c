#include "suites/user/native.h"

#include "suites/user/array_reader.h"
#include "suites/user/headers.h"
#include "suites/user/native_arguments.h"
#include "suites/user/requirement_reader.h"
#include "suites/user/shader_reader.h"

/* A folder after -I may be in quotes. */
#define SPACE_BETWEEN_OPTIONS "(?<!\\S)-I\\s*(?:\"[^\"]*\"|'[^']*')(*SKIP)(*FAIL)|\\s+"
#define COMMON_KEYS "file entry arguments launch requires"

static bool is_c_family(Language language)
{
    return language == LANGUAGE_OPENCL_C || language == LANGUAGE_CUDA || language == LANGUAGE_HIP;
}

static bool size_native(CaseReader *reader, unsigned line, const LaunchSize *launch, Native *native)
{
    bool has_offset = launch->first_thread[0] || launch->first_thread[1] || launch->first_thread[2];
    if (has_offset && !language_is_opencls(native->language))
        return refuse(reader, line, "only a kernel for OpenCL can be launched at an 'offset'");
    if (launch->subgroup_size && !language_is_vulkans(native->language))
        return refuse(reader, line, "a kernel in %s cannot be given a 'subgroup_size'",
                      language_names[native->language]);
    if (launch->has_any_group && !launch->groups[0] && language_is_opencls(native->language)) {
        memcpy(native->grid, launch->threads, sizeof native->grid);
        return true;
    }
    memcpy(native->group, launch->group_size, sizeof native->group);
    memcpy(native->grid, launch->groups, sizeof native->grid);
    if (launch->groups[0])
        return native->group[0] || language_is_vulkans(native->language) ||
               refuse(reader, line, "'groups' needs a 'group_size'");
    if (!native->group[0] && language_is_vulkans(native->language))
        memcpy(native->threads, launch->threads, sizeof native->threads);
    /* If the group size divides the number of threads, the kernel need not test its index. */
    if (!native->group[0])
        native->group[0] = MIN(launch->threads[0] & -launch->threads[0], DEFAULT_GROUP_SIZE);
    for (int axis = 0; axis < 3 && launch->threads[axis]; axis++)
        native->grid[axis] = (launch->threads[axis] - 1) / MAX(native->group[axis], 1) + 1;
    return true;
}

static bool takes_every_output(CaseReader *reader, const YamlNode *list, const UserCase *test,
                               const Kernel *kernel)
{
    for (unsigned i = 0; i < test->arguments->len; i++) {
        const CaseArgument *argument = argument_at(test->arguments, i);
        bool is_taken = argument->role != ROLE_OUTPUT;
        for (unsigned k = 0; !is_taken && k < kernel->params->len; k++)
            is_taken = strcmp(kernel_param(kernel, k)->name, argument->name) == 0;
        if (!is_taken)
            return refuse(reader, list->line, "the output '%s' is not among the arguments",
                          argument->name);
    }
    return true;
}

static GStrv read_options(CaseReader *reader, const YamlNode *list, Dtype type)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (unsigned i = 0; i < node_many(list); i++) {
        const YamlNode *node = node_one_of_many(list, i);
        if (!node_is(reader, node, NODE_SCALAR, "an option"))
            return NULL;
        g_autofree char *text = expand_type(node->text, type);
        g_auto(GStrv) words =
            list == node ? g_regex_split_simple(SPACE_BETWEEN_OPTIONS, text, G_REGEX_RAW, 0)
                         : g_strdupv((char *[]){ text, NULL });
        for (char **word = words; *word; word++) {
            g_autofree char *unquoted = g_regex_match_simple("^-I\\s*[\"']", *word, G_REGEX_RAW, 0)
                                            ? g_shell_unquote(g_strchug(*word + strlen("-I")), NULL)
                                            : NULL;
            g_autofree char *folder = unquoted ? g_strconcat("-I", unquoted, NULL) : NULL;
            if (**word)
                g_strv_builder_add(options, folder ? folder : *word);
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
                            const UserStep *step, Language *language)
{
    Language own = module_language(code);
    if (own != LANGUAGE_COUNT && *language != LANGUAGE_SPIRV &&
        (*language != LANGUAGE_OPENCL_C || own != LANGUAGE_OPENCL_SPIRV))
        return refuse(reader, node->line,
                      "the file is a SPIR-V module for %s; give it under 'spirv'",
                      own == LANGUAGE_SPIRV ? "Vulkan" : "OpenCL");
    *language = own == LANGUAGE_COUNT ? *language : own;
    if (own == LANGUAGE_SPIRV && step->natives[LANGUAGE_GLSL].kernel)
        return refuse(reader, node->line, "give 'glsl' or 'spirv', not both");
    if (own == LANGUAGE_OPENCL_SPIRV &&
        (step->natives[LANGUAGE_OPENCL_C].kernel || step->natives[own].kernel))
        return refuse(reader, node->line,
                      "the module is for OpenCL, and so is the kernel under 'opencl'; give each a "
                      "case of its own");
    return true;
}

/* Returns the code, and says where it is in `place`. */
static GString *read_code(CaseReader *reader, const YamlNode *node, const UserCase *test,
                          const UserStep *step, Language *language, UserKernel *place,
                          unsigned *line)
{
    static const char *const keys[LANGUAGE_COUNT] = {
        [LANGUAGE_OPENCL_C] = COMMON_KEYS " source options",
        [LANGUAGE_GLSL] = COMMON_KEYS " source options" SHADER_KEYS,
        [LANGUAGE_SPIRV] = COMMON_KEYS SHADER_KEYS,
        [LANGUAGE_CUDA] = COMMON_KEYS " source options compiler",
        [LANGUAGE_HIP] = COMMON_KEYS " source options",
        [LANGUAGE_OPENCL_SPIRV] = COMMON_KEYS " options",
        [LANGUAGE_PTX] = COMMON_KEYS " source",
    };
    bool is_module = *language == LANGUAGE_SPIRV;
    if (!node_has_only(reader, node, "a native kernel",
                       is_module ? COMMON_KEYS " options" SHADER_KEYS : keys[*language]))
        return NULL;
    g_autoptr(GString) code = is_c_family(*language)
                                  ? read_c_code(reader, node, test, *language, place, line)
                                  : read_kernel_code(reader, node, test, is_module, place, line);
    return code && settle_language(reader, node, code, step, language) &&
                   node_has_only(reader, node,
                                 *language == LANGUAGE_SPIRV ? "a module for Vulkan"
                                                             : "a module for OpenCL",
                                 keys[*language])
               ? g_steal_pointer(&code)
               : NULL;
}

static bool read_own_requirements(CaseReader *reader, const StepNodes *nodes, const YamlNode *node,
                                  UserKernel *kernel)
{
    const YamlNode *own = node_get(node, "requires");
    kernel->required.is_own = own != NULL;
    return !own ||
           (read_requirements(reader, node_get(nodes->root, "requires"), &kernel->required) &&
            read_requirements(reader, own, &kernel->required));
}

bool read_native(CaseReader *reader, const StepNodes *nodes, const YamlNode *node,
                 Language language, const UserCase *test, UserStep *step)
{
    const YamlNode *root = nodes->root, *list = node_get(node, "arguments");
    UserKernel place = { 0 };
    unsigned line;
    g_autoptr(GString) code = read_code(reader, node, test, step, &language, &place, &line);
    g_autofree char *file = place.file;
    if (!code)
        return false;
    const YamlNode *entry = language_is_vulkans(language)
                                ? node_get(node, "entry")
                                : node_require(reader, node, "the kernel", "entry");
    if (reader->error || (entry && !node_is(reader, entry, NODE_SCALAR, "'entry'")))
        return false;
    if (entry && language == LANGUAGE_GLSL && strcmp(entry->text, "main") != 0)
        return refuse(reader, entry->line, "GLSL's entry point is always 'main'");
    if (language == LANGUAGE_PTX && step->natives[LANGUAGE_CUDA].kernel)
        return refuse(reader, node->line, "give 'cuda' or 'ptx', not both");
    /* The same native code cannot be right for buffers of several types. A step may have none. */
    if (nodes->step == root &&
        node_many(node_get(root, "dtypes")) + node_many(node_get(root, "dtype")) > 1 &&
        !mentions_type(entry) && !mentions_type(node_get(node, "file")) &&
        !mentions_type(node_get(node, "options")))
        return refuse(reader, node->line,
                      "the case has several types, so put $T in the kernel's 'entry', 'file' or "
                      "'options'");

    const YamlNode *given =
        node_get(node, "launch") ? node_get(node, "launch") : step_launch(nodes);
    LaunchSize launch;
    g_auto(GStrv) options = read_options(reader, node_get(node, "options"), test->type);
    if (!options || !read_launch(reader, given, test, &launch))
        return false;
    if (is_c_family(language)) {
        g_auto(GStrv) written = options;
        options =
            options_with_headers(reader, node->line, code->str, file, (const char *const *)written);
    }
    const YamlNode *compiler = node_get(node, "compiler");
    bool uses_nvcc = compiler && node_choose(reader, compiler, "compiler", "nvrtc nvcc") == 1;
    if (reader->error)
        return false;
    g_autofree char *entry_name = expand_type(entry ? entry->text : "main", test->type);
    Native native = { language, code->str, code->len, entry_name, (const char *const *)options };
    if (!size_native(reader, given ? given->line : node->line, &launch, &native))
        return false;
    UserKernel *kernel = user_step_add_native(test, step, native, file, line);
    kernel->kernel->subgroup_size = launch.subgroup_size;
    kernel->setup->uses_nvcc = uses_nvcc;
    kernel->setup->has_any_group = launch.has_any_group && language_is_opencls(language);
    memcpy(kernel->setup->first_thread, launch.first_thread, sizeof launch.first_thread);
    return read_own_requirements(reader, nodes, node, kernel) &&
           read_native_arguments(reader, list, test, kernel) &&
           (nodes->step != root || takes_every_output(reader, list, test, kernel->kernel)) &&
           (!language_is_vulkans(language) || read_shader(reader, node, test, kernel));
}
