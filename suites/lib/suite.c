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
        .spec = g_memdup2(spec, spec_size),
    };
    g_ptr_array_add(list->cases, g_memdup2(&test, sizeof test));
}

void case_list_sweeps(CaseList *list, uint64_t inputs)
{
    ((Case *)list->cases->pdata[list->cases->len - 1])->sweep_inputs = inputs;
}

static void case_free(void *data)
{
    Case *test = data;
    g_free(test->name);
    g_free(test->batch);
    g_free(test->spec);
    g_free(test);
}

static int compare_batches(const void *a, const void *b)
{
    return strcmp((*(Case *const *)a)->batch, (*(Case *const *)b)->batch);
}

GPtrArray *cases_at_depth(Depth depth)
{
    CaseList list = { .depth = depth, .cases = g_ptr_array_new_with_free_func(case_free) };
    for (const Suite *const *suite = suites; *suite; suite++) {
        list.suite = *suite;
        list.suite->list(&list);
    }
    /* GLib's sort is stable, so a batch keeps its suite's order. */
    g_ptr_array_sort(list.cases, compare_batches);
    return list.cases;
}

GPtrArray *case_kernels(const Case *test, const DeviceInfo *device)
{
    GPtrArray *kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    test->suite->kernels(test->spec, device, kernels);
    return kernels;
}
