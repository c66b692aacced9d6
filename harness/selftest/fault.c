#include "harness/selftest/fault.h"

#include "suites/lib/suite.h"

static bool has_case(const GPtrArray *cases, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    for (unsigned i = 0; i < cases->len; i++) {
        if (g_regex_match(regex, ((const Case *)cases->pdata[i])->name, 0, NULL))
            return true;
    }
    return false;
}

static void add_to_every_suite(GPtrArray *all)
{
    g_autoptr(GPtrArray) cases = cases_at_depth(DEPTH_QUICK);
    for (const Suite *const *suite = suites; *suite; suite++) {
        for (const Fault *model = faults_of_every_suite; model->name; model++) {
            g_autofree char *name = g_strdup_printf("%s-in-%s", model->name, (*suite)->name);
            g_autofree char *pattern = g_strdup_printf("^%s\\.%s", (*suite)->name, model->cases);
            /* A suite of integers has no place for a NaN. */
            if (*model->cases && !has_case(cases, pattern))
                continue;
            Fault *fault = g_memdup2(model, sizeof *model);
            fault->name = g_intern_string(name);
            fault->cases = g_intern_string(pattern);
            g_ptr_array_add(all, fault);
        }
    }
}

static int compare_kinds(const void *a, const void *b)
{
    return strcmp((*(const Fault *const *)a)->kind, (*(const Fault *const *)b)->kind);
}

const GPtrArray *faults_all(void)
{
    static const Fault *const tables[] = { float_faults,    integer_faults, parallel_faults,
                                           argument_faults, runtime_faults, build_faults };
    static GPtrArray *all;
    if (all)
        return all;
    all = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const Fault *fault = tables[i]; fault->name; fault++)
            g_ptr_array_add(all, (void *)fault);
    }
    add_to_every_suite(all);
    g_ptr_array_sort(all, compare_kinds);
    return all;
}

bool fault_is_legal(const Fault *fault, const json_t *device, const char *contract)
{
    const json_t *floats = json_object_get(device, "float");
    const json_t *f16 = json_object_get(floats, "f16"), *f32 = json_object_get(floats, "f32");
    bool vulkan = strcmp(contract, "vulkan") == 0;
    switch (fault->legality) {
    case LEGAL_NOWHERE:
        return false;
    case LEGAL_EVERYWHERE:
        return true;
    case LEGAL_ON_VULKAN:
        return vulkan;
    case LEGAL_IF_F32_FLUSHES:
        return !json_is_true(json_object_get(f32, "subnormals"));
    case LEGAL_IF_F32_LACKS_SPECIALS:
        return !json_is_true(json_object_get(f32, "specials"));
    case LEGAL_IF_F32_ROUNDS_FREELY:
        return strcmp(record_text(f32, "rounding"), "nearest-even") != 0;
    case LEGAL_ON_VULKAN_IF_F16_FLUSHES:
        return vulkan && !json_is_true(json_object_get(f16, "subnormals"));
    case LEGAL_ON_VULKAN_IF_F16_ROUNDS_FREELY:
        return vulkan && strcmp(record_text(f16, "rounding"), "nearest-even") != 0;
    }
    return false;
}
