#include "suites/limits/kernels.h"

#include "backends/device.h"

static const char value_body[] = {
#include "suites/limits/value.kernel.inc"
};

static const char compare_body[] = {
#include "suites/limits/compare.kernel.inc"
};

uint64_t limits_literal(Dtype type, unsigned index)
{
    const uint64_t literals[LIMITS_LITERALS] = {
        dtype_limit(type, LIMIT_LOWEST),
        dtype_is_float(type) ? dtype_limit(type, LIMIT_MIN_NORMAL) : 1,
        dtype_limit(type, LIMIT_MAX),
    };
    return literals[index];
}

static void bind_value(Kernel *kernel, const LimitsCase *test)
{
    Dtype type = test->type;
    uint64_t bits = dtype_limit(type, test->limit);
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
}

static void bind_comparison(Kernel *kernel, const LimitsCase *test)
{
    static const char *const macros[LIMITS_LITERALS] = { "LOWEST", "SMALL", "HIGHEST" };
    kernel_bind_builtin(kernel, "OP", test->op->name, test->op->arity, test->type, 1);
    kernel_bind_text(kernel, "ARITY", "%u", test->op->arity);
    for (unsigned i = 0; test->route == ROUTE_LITERAL && i < LIMITS_LITERALS; i++)
        kernel_bind(kernel, (Binding){ BIND_LITERAL, macros[i], test->type,
                                       .bits = limits_literal(test->type, i) });
}

void limits_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const LimitsCase *test = spec;
    Dtype type = test->type;
    bool compares = test->op->arity > 1;
    /* A value that arrives at run time needs one kernel for all limits. */
    bool is_compiled_in = !compares && test->route != ROUTE_ARGUMENT && test->route != ROUTE_BUFFER;
    Kernel *kernel = kernel_new(compares ? compare_body : value_body, device_group_size(device, 32),
                                "limits_%s_%s_route%d%s", test->op->name, dtypes[type].name,
                                test->route, is_compiled_in ? limit_names[test->limit] : "");
    kernel->fusable = true;
    kernel_output(kernel, "results", type);
    kernel_input(kernel, "first", type);
    kernel_input(kernel, "second", type);
    kernel_input(kernel, "third", type);
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_scalar(kernel, "form", DTYPE_U32);
    kernel_bind_type(kernel, "T", type, 1);
    (compares ? bind_comparison : bind_value)(kernel, test);
    g_ptr_array_add(kernels, kernel);
}
