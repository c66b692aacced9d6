#include "suites/integer/single.h"

#include "suites/single_value.h"

void single_operation_run(const IntegerOperator *op, Dtype type, Trial *trial)
{
    if (!single_integer_may_run(trial, op, type))
        return;
    g_autofree void *loads = g_malloc_n(op->arity, dtypes[type].bytes);
    for (unsigned k = 0; k < op->arity; k++)
        dtype_store(type, loads, k, trial->only_operands[k]);
    g_autofree void *expected = g_malloc(dtypes[type].bytes);
    dtype_store(type, expected, 0, single_integer_expected(trial, op, type));

    g_autoptr(Tensor) operands = tensor_input(trial, "operands", type, op->arity, loads);
    g_autoptr(Tensor) results = tensor_output(trial, "results", type, 1, expected);
    const Argument arguments[] = { tensor_argument(operands),
                                   tensor_argument(results),
                                   { .bits = 1 } };
    trial_launch(trial, 0, 1, arguments);
    single_integer_judge(trial, op, type, results);
}
