#include "suites/limits/check.h"

#include "base/value_text.h"
#include "suites/lib/single_value.h"

static const char *const operand_names[MAX_OPERANDS] = { "first", "second", "third" };

Kernel *check_kernel(const char *body, const char *name, Dtype type, const DeviceInfo *device)
{
    Kernel *kernel =
        kernel_new(body, device_group_size(device, 32), "limits_%s_%s", name, dtypes[type].name);
    kernel->fusable = true;
    kernel_output(kernel, "results", type);
    for (unsigned k = 0; k < MAX_OPERANDS; k++)
        kernel_input(kernel, operand_names[k], type);
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_scalar(kernel, "form", DTYPE_U32);
    kernel_bind_type(kernel, "T", type, 1);
    return kernel;
}

typedef struct {
    const LimitsCheck *check;
    Buffer *operands[MAX_OPERANDS];
} LimitsLaunch;

static void launch_into(CaseRun *run, Buffer *results, void *context)
{
    const LimitsLaunch *launch = context;
    const LimitsCheck *check = launch->check;
    const Argument arguments[] = {
        buffer_argument(results),
        buffer_argument(launch->operands[0]),
        buffer_argument(launch->operands[1]),
        buffer_argument(launch->operands[2]),
        { .bits = check->count },
        { .bits = check->form },
        { .bits = check->firsts[0] },
    };
    run_launch(run, 0, check->count, arguments);
}

static void append_values(GString *text, Dtype type, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *value = value_format(type, values[i]);
        g_string_append_printf(text, "%s%s", i ? ", " : "", value);
    }
}

/* Such as "min([-128, 0, 127], 127)". */
static char *describe(const LimitsCheck *check)
{
    unsigned later = operation_find(check->op)->arity - 1;
    GString *text = g_string_new(check->op);
    g_string_append(text, "([");
    append_values(text, check->type, check->firsts, check->count);
    g_string_append(text, later ? "], " : "]");
    append_values(text, check->type, check->later, later);
    return g_string_free(g_string_append_c(text, ')'), false);
}

static void expect_integers(CaseRun *run, LimitsLaunch *launch)
{
    const LimitsCheck *check = launch->check;
    g_autofree void *expected = g_malloc_n(check->count, dtype_bytes(check->type));
    const Operation *op = operation_find(check->op);
    for (size_t i = 0; i < check->count; i++) {
        uint64_t operands[] = { check->firsts[i], check->later[0], check->later[1] }, result = 0;
        operation_evaluate(op, check->type, operands, &result);
        dtype_store(check->type, expected, i, result);
    }
    g_autoptr(Buffer) results = run_output(run, "results", check->type, check->count, expected);
    launch_into(run, results, launch);
    if (run->only_operands) {
        single_integer_judge(run, op, check->type, results);
        return;
    }
    g_autofree char *where = describe(check);
    run_expect(run, results, expected, where);
}

/* `judge` is NULL for integers. */
static void check_one(CaseRun *run, const LimitsCheck *check, const Judge *judge, ErrorStats *stats)
{
    LimitsLaunch launch = { check };
    void *operands[MAX_OPERANDS];
    for (unsigned k = 0; k < MAX_OPERANDS; k++) {
        operands[k] = g_malloc_n(check->count, dtype_bytes(check->type));
        for (size_t i = 0; i < check->count; i++)
            dtype_store(check->type, operands[k], i, k ? check->later[k - 1] : check->firsts[i]);
        launch.operands[k] =
            run_input(run, operand_names[k], check->type, check->count, operands[k]);
    }
    if (judge)
        run_judge(run, judge, (const void *const *)operands, check->count, launch_into, &launch,
                  stats);
    else
        expect_integers(run, &launch);
    for (unsigned k = 0; k < MAX_OPERANDS; k++) {
        buffer_free(launch.operands[k]);
        g_free(operands[k]);
    }
}

void check_all(CaseRun *run, const LimitsCheck *checks, size_t count)
{
    /* Only the contract knows whether a subnormal may come back as zero. */
    bool is_float = dtype_is_float(checks->type);
    Judge judge;
    ErrorStats stats = { 0 };
    if (is_float)
        run_init_judge(run, &judge, checks->op, checks->type, 1);
    for (size_t i = 0; i < count; i++) {
        LimitsCheck check = checks[i];
        ShrinkAxis threads = { check.count, 1 };
        run_narrow(run, &threads, 1);
        check.firsts += threads.first;
        check.count = threads.count;
        check_one(run, &check, is_float ? &judge : NULL, &stats);
    }
    if (is_float)
        case_result_add_stats(&run->result, &judge, &stats);
}

void check_only(CaseRun *run, const char *op, Dtype type)
{
    const uint64_t *x = run->only_operands;
    if (dtype_is_float(type) || single_integer_may_run(run, operation_find(op), type))
        check_all(run, &(LimitsCheck){ op, type, x, 1, { x[1], x[2] } }, 1);
}
