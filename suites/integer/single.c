#include "suites/integer/single.h"

#include "suites/lib/single_value.h"

void single_operation_run(const Operation *op, Dtype type, CaseRun *run)
{
    if (!single_integer_may_run(run, op, type))
        return;
    g_autofree void *loads = g_malloc_n(op->arity, dtype_bytes(type));
    for (unsigned k = 0; k < op->arity; k++)
        dtype_store(type, loads, k, run->only_operands[k]);
    g_autofree void *expected = g_malloc(dtype_bytes(type));
    dtype_store(type, expected, 0, single_integer_expected(run, op, type));

    g_autoptr(Buffer) operands = run_input(run, "operands", type, op->arity, loads);
    g_autoptr(Buffer) results = run_output(run, "results", type, 1, expected);
    const Argument arguments[] = { buffer_argument(operands),
                                   buffer_argument(results),
                                   { .bits = 1 } };
    run_launch(run, 0, 1, arguments);
    single_integer_judge(run, op, type, results);
}
