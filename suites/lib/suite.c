#include "suites/lib/suite.h"

const char *const depth_names[DEPTH_COUNT] = { "quick", "full", "exhaustive" };

void case_list_add(CaseList *list, const void *spec, size_t spec_size, const char *batch,
                   const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    g_autofree char *tail = g_strdup_vprintf(name, arguments);
    va_end(arguments);

    Case test = {
        .suite = list->suite,
        .name = g_strjoin(".", list->suite->name, tail, NULL),
        .batch = g_strjoin(".", list->suite->name, batch, NULL),
        .spec = memcpy(g_rc_box_alloc(spec_size), spec, spec_size),
    };
    g_ptr_array_add(list->cases, g_memdup2(&test, sizeof test));
}

void case_list_vary(CaseList *list, Feature feature, const char *quick, const char *full)
{
    const char *word = feature == FEATURE_MEMORY_MODEL ? "memory_model" : "addresses";
    g_autofree char *pattern = g_strdup_printf("^%s\\.(%s)$", list->suite->name,
                                               list->depth == DEPTH_QUICK ? quick : full);
    g_autoptr(GRegex) names = g_regex_new(pattern, 0, 0, NULL);
    for (unsigned i = 0, count = list->cases->len; i < count; i++) {
        Case test = *(Case *)list->cases->pdata[i];
        if (test.suite != list->suite || !g_regex_match(names, test.name, 0, NULL))
            continue;
        test.name = g_strjoin(".", test.name, word, NULL);
        test.batch = g_strjoin(".", test.batch, word, NULL);
        test.features |= FEATURE_BIT(feature);
        g_rc_box_acquire(test.spec);
        g_ptr_array_add(list->cases, g_memdup2(&test, sizeof test));
    }
}

const char *case_types(Dtype from, Dtype to)
{
    g_autofree char *both = g_strconcat(dtypes[from].name, ".to", dtypes[to].name, NULL);
    return from == to ? dtypes[from].name : g_intern_string(both);
}

void case_list_sweeps(CaseList *list, uint64_t inputs)
{
    ((Case *)list->cases->pdata[list->cases->len - 1])->sweep_inputs = inputs;
}

GPtrArray *case_kernels(const Case *test, const DeviceInfo *device)
{
    GPtrArray *kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    test->suite->kernels(test->spec, device, kernels);
    for (unsigned i = 0; test->is_il && i < kernels->len; i++)
        ((Kernel *)kernels->pdata[i])->features |= FEATURE_BIT(FEATURE_IL_PROGRAM);
    for (unsigned i = 0; i < kernels->len; i++)
        ((Kernel *)kernels->pdata[i])->features |= test->features;
    return kernels;
}
