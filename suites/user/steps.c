#include "suites/user/steps.h"

#include "suites/user/native.h"
#include "suites/user/portable.h"

static bool read_kernels(CaseReader *reader, const StepNodes *nodes, UserCase *test)
{
    static const struct {
        const char *key;
        Language language;
    } keys[] = {
        { "opencl", LANGUAGE_OPENCL_C }, { "glsl", LANGUAGE_GLSL }, { "spirv", LANGUAGE_SPIRV },
        { "cuda", LANGUAGE_CUDA },       { "hip", LANGUAGE_HIP },   { "ptx", LANGUAGE_PTX },
    };
    const YamlNode *natives = node_get(nodes->step, "native");
    bool is_portable = node_get(nodes->step, "kernel") != NULL;
    if (natives && !node_has_only(reader, natives, "'native'", "opencl glsl spirv cuda hip ptx"))
        return false;
    if (!is_portable && !node_length(natives))
        return refuse(reader, nodes->step->line,
                      "the %s has no 'kernel' and nothing under 'native'",
                      nodes->step == nodes->root ? "case" : "step");
    if (test->steps->len == CASE_MAX_STEPS)
        return refuse(reader, nodes->step->line, "more than the limit of %d steps", CASE_MAX_STEPS);
    UserStep *step = user_case_add_step(test, nodes->step->line);
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && !reader->error; i++) {
        const YamlNode *node = node_get(natives, keys[i].key);
        if (node)
            read_native(reader, nodes, node, keys[i].language, test, step);
    }
    return !reader->error && (!is_portable || read_portable(reader, nodes, test, step));
}

static bool read_list(CaseReader *reader, const YamlNode *root, const YamlNode *list,
                      UserCase *test);

static bool read_step(CaseReader *reader, const YamlNode *root, const YamlNode *node,
                      UserCase *test)
{
    const YamlNode *inner = node_get(node, "steps"), *repeat = node_get(node, "repeat");
    unsigned first = test->sequence->len;
    uint64_t times = 1;
    return node_has_only(reader, node, "a step",
                         inner ? "steps repeat" : "kernel native launch repeat steps") &&
           (!repeat || read_count(reader, repeat, "'repeat'", 1, CASE_MAX_LAUNCHES, &times)) &&
           (inner ? read_list(reader, root, inner, test)
                  : read_kernels(reader, &(StepNodes){ root, node }, test)) &&
           user_case_repeat(reader, node->line, test, first, times);
}

static bool read_list(CaseReader *reader, const YamlNode *root, const YamlNode *list,
                      UserCase *test)
{
    if (node_is(reader, list, NODE_LIST, "'steps'") && !node_length(list))
        refuse(reader, list->line, "'steps' is empty");
    for (unsigned i = 0; i < node_length(list) && !reader->error; i++)
        read_step(reader, root, node_at(list, i), test);
    return !reader->error;
}

/* Only the steps together need write an output, so no one kernel is held to it. Returns whether the
 * kernel takes the output. */
static bool release_from(UserKernel *kernel, const CaseArgument *output)
{
    bool takes = false;
    for (unsigned i = 0; kernel->kernel && i < kernel->kernel->params->len; i++) {
        Param *param = &g_array_index(kernel->kernel->params, Param, i);
        param->must_be_written = false;
        takes |= strcmp(param->name, output->name) == 0;
    }
    return takes;
}

static bool check_outputs(CaseReader *reader, const UserCase *test)
{
    for (unsigned i = 0; i < test->arguments->len; i++) {
        const CaseArgument *output = argument_at(test->arguments, i);
        bool is_taken = output->role != ROLE_OUTPUT;
        for (unsigned k = 0; output->role == ROLE_OUTPUT && k < test->steps->len; k++) {
            UserStep *step = test->steps->pdata[k];
            is_taken |= release_from(&step->portable, output);
            for (Language language = 0; language < LANGUAGE_COUNT; language++)
                is_taken |= release_from(&step->natives[language], output);
        }
        if (!is_taken)
            return refuse(reader, output->line, "no step takes the output '%s'", output->name);
    }
    return true;
}

bool read_steps(CaseReader *reader, const YamlNode *root, UserCase *test)
{
    const YamlNode *list = node_get(root, "steps"), *ignored;
    if (!list)
        return read_kernels(reader, &(StepNodes){ root, root }, test);
    return node_which(reader, root, "steps kernel", &ignored) == 0 &&
           node_which(reader, root, "steps native", &ignored) == 0 &&
           read_list(reader, root, list, test) && check_outputs(reader, test);
}
