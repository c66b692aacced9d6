#include "suites/limits/check.h"

#include "references/value_text.h"
#include "suites/single_value.h"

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
    const Check *check;
    Tensor *operands[MAX_OPERANDS];
} Launch;

static void launch_into(Trial *trial, Tensor *results, void *context)
{
    const Launch *launch = context;
    const Check *check = launch->check;
    const Argument arguments[] = {
        tensor_argument(results),
        tensor_argument(launch->operands[0]),
        tensor_argument(launch->operands[1]),
        tensor_argument(launch->operands[2]),
        { .bits = check->count },
        { .bits = check->form },
        { .bits = check->firsts[0] },
    };
    trial_launch(trial, 0, check->count, arguments);
}

static void append_values(GString *text, Dtype type, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *value = value_format(type, values[i]);
        g_string_append_printf(text, "%s%s", i ? ", " : "", value);
    }
}

/* Such as "min([-128, 0, 127], 127)". */
static char *describe(const Check *check)
{
    unsigned later = operator_arity(operator_find(check->op)) - 1;
    GString *text = g_string_new(check->op);
    g_string_append(text, "([");
    append_values(text, check->type, check->firsts, check->count);
    g_string_append(text, later ? "], " : "]");
    append_values(text, check->type, check->later, later);
    return g_string_free(g_string_append_c(text, ')'), false);
}

static void expect_integers(Trial *trial, Launch *launch)
{
    const Check *check = launch->check;
    g_autofree void *expected = g_malloc_n(check->count, dtypes[check->type].bytes);
    const IntegerOperator *op = integer_operator_find(check->op);
    for (size_t i = 0; i < check->count; i++) {
        uint64_t operands[] = { check->firsts[i], check->later[0], check->later[1] }, result = 0;
        integer_result(op, check->type, operands, &result);
        dtype_store(check->type, expected, i, result);
    }
    g_autoptr(Tensor) results =
        tensor_output(trial, "results", check->type, check->count, expected);
    launch_into(trial, results, launch);
    if (trial->only_operands) {
        single_integer_judge(trial, op, check->type, results);
        return;
    }
    g_autofree char *where = describe(check);
    trial_expect(trial, results, expected, where);
}

/* `judge` is NULL for integers. */
static void check_one(Trial *trial, const Check *check, const Judge *judge, Tally *tally)
{
    Launch launch = { check };
    void *operands[MAX_OPERANDS];
    for (unsigned k = 0; k < MAX_OPERANDS; k++) {
        operands[k] = g_malloc_n(check->count, dtypes[check->type].bytes);
        for (size_t i = 0; i < check->count; i++)
            dtype_store(check->type, operands[k], i, k ? check->later[k - 1] : check->firsts[i]);
        launch.operands[k] =
            tensor_input(trial, operand_names[k], check->type, check->count, operands[k]);
    }
    if (judge)
        trial_judge(trial, judge, (const void *const *)operands, check->count, launch_into, &launch,
                    tally);
    else
        expect_integers(trial, &launch);
    for (unsigned k = 0; k < MAX_OPERANDS; k++) {
        tensor_free(launch.operands[k]);
        g_free(operands[k]);
    }
}

void check_all(Trial *trial, const Check *checks, size_t count)
{
    /* Only the contract knows whether a subnormal may come back as zero. */
    bool is_float = dtype_is_float(checks->type);
    Judge judge;
    Tally tally = { 0 };
    if (is_float)
        trial_init_judge(trial, &judge, checks->op, checks->type, 1);
    for (size_t i = 0; i < count; i++) {
        Check check = checks[i];
        TrialAxis threads = { check.count, 1 };
        trial_narrow(trial, &threads, 1);
        check.firsts += threads.first;
        check.count = threads.count;
        check_one(trial, &check, is_float ? &judge : NULL, &tally);
    }
    if (is_float)
        outcome_add_tally(&trial->outcome, &judge, &tally);
}

void check_only(Trial *trial, const char *op, Dtype type)
{
    const uint64_t *x = trial->only_operands;
    if (dtype_is_float(type) || single_integer_may_run(trial, integer_operator_find(op), type))
        check_all(trial, &(Check){ op, type, x, 1, { x[1], x[2] } }, 1);
}
