/* The limits of every type, by each way that a value can reach a kernel. */
#include "suites/limits/check.h"
#include "suites/limits/compare.h"

static const char body[] = {
#include "suites/limits/value.kernel.inc"
};

typedef enum {
    ROUTE_NAMED,
    ROUTE_LITERAL,
    ROUTE_ARGUMENT,
    ROUTE_BUFFER,
    ROUTE_ASSERT,
    ROUTE_COUNT
} Route;

static const char *const route_names[ROUTE_COUNT] = {
    "named", "literal", "argument", "buffer", "assert",
};

static const char *const comparisons[] = { "min", "max", "clamp" };

typedef struct {
    Dtype type;
    Limit limit;
    Route route;
    LimitsComparison comparison; /* stands for the rest where it has an operator */
} LimitsCase;

static void list_values(CaseList *list, Dtype type, const char *batch)
{
    for (Limit limit = 0; limit < LIMIT_COUNT && dtype_has_limit(type, limit); limit++) {
        for (Route route = 0; route < ROUTE_COUNT; route++) {
            /* No language compares fp8 values. */
            if (route == ROUTE_ASSERT && dtype_in(type, TYPES_FP8))
                continue;
            LimitsCase spec = { type, limit, route };
            case_list_add(list, &spec, sizeof spec, batch, "%s.%s.%s", limit_names[limit],
                          dtypes[type].name, route_names[route]);
        }
    }
}

static void list_comparisons(CaseList *list, Dtype type, const char *batch)
{
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        for (int literals = 0; literals < 2; literals++) {
            LimitsCase spec = { .comparison = { comparisons[i], type, literals } };
            case_list_add(list, &spec, sizeof spec, batch, "%s.%s.of_%s", comparisons[i],
                          dtypes[type].name, literals ? "literals" : "buffers");
        }
    }
}

static void list_cases(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        const char *batch = dtype_is_float(type) ? "float" : "integer";
        list_values(list, type, batch);
        if (dtype_in(type, TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT))
            list_comparisons(list, type, batch);
    }
}

static Kernel *value_kernel(const LimitsCase *test, const DeviceInfo *device)
{
    Dtype type = test->type;
    uint64_t bits = dtype_limit(type, test->limit);
    /* A value that arrives at run time needs one kernel for all limits. */
    bool is_compiled_in = test->route != ROUTE_ARGUMENT && test->route != ROUTE_BUFFER;
    g_autofree char *name = g_strjoin("_", route_names[test->route],
                                      is_compiled_in ? limit_names[test->limit] : NULL, NULL);
    Kernel *kernel = check_kernel(body, name, type, device);

    if (test->route == ROUTE_ARGUMENT) {
        kernel_scalar(kernel, "given", type);
        kernel_bind_text(kernel, "VALUE", "given");
    } else if (test->route == ROUTE_BUFFER) {
        kernel_bind_text(kernel, "VALUE", "T_LOAD(first, GID)");
    } else if (test->route == ROUTE_LITERAL) {
        kernel_bind(kernel, (Binding){ BIND_LITERAL, "VALUE", type, .bits = bits });
    } else {
        kernel_bind(kernel, (Binding){ BIND_LIMIT, "VALUE", type, .limit = test->limit });
    }
    if (test->route == ROUTE_ASSERT) {
        kernel->features |= FEATURE_BIT(FEATURE_STATIC_ASSERT);
        kernel_bind(kernel, (Binding){ BIND_ASSERT, "ASSERT", type });
        kernel_bind(kernel, (Binding){ BIND_LITERAL, "LITERAL", type, .bits = bits });
        kernel_bind(kernel, (Binding){ BIND_LITERAL, "ZERO", type, .bits = 0 });
    }
    return kernel;
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const LimitsCase *test = spec;
    g_ptr_array_add(kernels, test->comparison.op ? compare_kernel(&test->comparison, device)
                                                 : value_kernel(test, device));
}

static void run_case(const void *spec, CaseRun *run)
{
    const LimitsCase *test = spec;
    if (test->comparison.op && run->only_operands) {
        check_only(run, test->comparison.op, test->comparison.type);
        return;
    }
    if (test->comparison.op) {
        compare_run(&test->comparison, run);
        return;
    }
    uint64_t bits = dtype_limit(test->type, test->limit);
    check_all(run, &(LimitsCheck){ "copy", test->type, &bits, 1 }, 1);
}

const Suite suite_limits = { "limits", list_cases, add_kernels, run_case };
