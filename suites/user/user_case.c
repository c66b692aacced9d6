#include "suites/user/user_case.h"

static void user_kernel_clear(UserKernel *kernel)
{
    g_clear_pointer(&kernel->kernel, kernel_free);
    g_free(kernel->body);
    g_free(kernel->file);
}

void user_case_free(UserCase *test)
{
    user_kernel_clear(&test->portable);
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        user_kernel_clear(&test->natives[language]);
    g_ptr_array_unref(test->sources);
    g_ptr_array_unref(test->arguments);
    g_free(test->name);
    g_free(test->path);
    g_free(test);
}

void argument_free(CaseArgument *argument)
{
    g_free(argument->name);
    array_spec_clear(&argument->values);
    array_spec_clear(&argument->expected);
    g_clear_pointer(&argument->formula, user_formula_free);
    g_free(argument);
}

CaseArgument *argument_find(const UserCase *test, const char *name)
{
    for (unsigned i = 0; i < test->arguments->len; i++) {
        if (strcmp(argument_at(test->arguments, i)->name, name) == 0)
            return test->arguments->pdata[i];
    }
    return NULL;
}

size_t agreeing_bytes(const UserCase *test)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < test->arguments->len; i++)
        bytes += argument_at(test->arguments, i)->agrees
                     ? argument_bytes(argument_at(test->arguments, i))
                     : 0;
    return bytes;
}

GPtrArray *generate_sources(const UserCase *test, uint64_t state)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < test->sources->len; i++) {
        const CaseArgument *argument = argument_at(test->sources, i);
        g_ptr_array_add(values,
                        array_spec_generate(&argument->values, random_for(state, argument->name)));
    }
    return values;
}

uint64_t axes_product(const uint32_t axes[3])
{
    uint64_t all = 1;
    for (int axis = 0; axis < 3; axis++)
        all = MIN(all * MAX(axes[axis], 1), UINT32_MAX);
    return all;
}
