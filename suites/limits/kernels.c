#include "suites/limits/kernels.h"

#include "backends/device.h"
#include "kernel/parse.h"

static const char source[] = {
#include "suites/limits/limits.kernel.inc"
};
static const KernelFile file = { "suites/limits/limits.kernel", source };

uint64_t limits_literal(Dtype type, unsigned index)
{
    const uint64_t literals[LIMITS_LITERALS] = {
        dtype_limit(type, LIMIT_LOWEST),
        dtype_is_float(type) ? dtype_limit(type, LIMIT_MIN_NORMAL) : 1,
        dtype_limit(type, LIMIT_MAX),
    };
    return literals[index];
}

static Kernel *value_kernel(const LimitsCase *test, unsigned group_size)
{
    Dtype type = test->type;
    uint64_t bits = dtype_limit(type, test->limit);
    bool asserts = test->route == ROUTE_ASSERT;
    bool is_compiled_in = test->route != ROUTE_ARGUMENT && test->route != ROUTE_BUFFER;
    TemplateArg value = test->route == ROUTE_LITERAL ? arg_literal("VALUE", type, bits)
                                                     : arg_limit("VALUE", type, test->limit);
    return kernel_instantiate(&file, "value", group_size,
                              TEMPLATE_ARGS(arg_type("T", type), arg_if(is_compiled_in, value),
                                            arg_truth("BY_ARGUMENT", test->route == ROUTE_ARGUMENT),
                                            arg_if(asserts, arg_literal("LITERAL", type, bits)),
                                            arg_if(asserts, arg_literal("ZERO", type, 0))));
}

static Kernel *compare_kernel(const LimitsCase *test, unsigned group_size)
{
    Dtype type = test->type;
    bool has_literals = test->route == ROUTE_LITERAL;
    return kernel_instantiate(
        &file, "compare", group_size,
        TEMPLATE_ARGS(arg_operation("OP", operation_id(test->op), type, 1), arg_type("T", type),
                      arg_integer("ARITY", test->op->arity),
                      arg_if(has_literals, arg_literal("LOWEST", type, limits_literal(type, 0))),
                      arg_if(has_literals, arg_literal("SMALL", type, limits_literal(type, 1))),
                      arg_if(has_literals, arg_literal("HIGHEST", type, limits_literal(type, 2)))));
}

void limits_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const LimitsCase *test = spec;
    unsigned group_size = device_group_size(device, 32);
    Kernel *kernel =
        test->op->arity == 1 ? value_kernel(test, group_size) : compare_kernel(test, group_size);
    kernel->fusable = true;
    g_ptr_array_add(kernels, kernel);
}
