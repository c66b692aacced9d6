#include "suites/reduce/check.h"

#include "suites/lib/single_value.h"

#include <math.h>

static bool is_nan(Dtype type, uint64_t bits)
{
    return dtype_is_float(type) && isnan(dtype_decode(type, bits));
}

static void reduce_on_host(const Reduction *reduction, Rows rows, const void *elements,
                           void *results, uint32_t *indices)
{
    for (size_t i = 0; i < rows.rows; i++) {
        ReducedRow row = { reduction->element, elements, rows_place(rows, i, 0), rows.stride,
                           rows.extent };
        dtype_store(reduction->result, results, i,
                    reducer_apply(reduction->reducer, &row, reduction->result, &indices[i]));
    }
}

/* A NaN's sign and payload are free. The poison in its place is a finite number. */
static void accept_any_nan(Dtype type, Buffer *results, void *expected, size_t count)
{
    const void *got = buffer_fetch(results);
    for (size_t i = 0; got && i < count; i++) {
        uint64_t bits = dtype_load(type, got, i);
        if (is_nan(type, bits) && is_nan(type, dtype_load(type, expected, i)))
            dtype_store(type, expected, i, bits);
    }
}

/* Takes the values. */
static void check_values(CaseRun *run, const Reduction *reduction, Rows rows, void *values,
                         const char *shape)
{
    Dtype type = reduction->result;
    g_autofree void *expected = g_malloc_n(rows.rows, dtype_bytes(type));
    g_autofree uint32_t *winners = g_new(uint32_t, rows.rows);
    reduce_on_host(reduction, rows, values, expected, winners);

    g_autoptr(Buffer) elements =
        run_input(run, "elements", reduction->element, rows_count(rows), values);
    g_free(values);
    g_autoptr(Buffer) results = run_output(run, "results", type, rows.rows, expected);
    g_autoptr(Buffer) indices =
        run_output(run, "indices", DTYPE_U32, reduction->reducer->indexed ? rows.rows : 0, winners);
    levels_run(run, reduction, rows, elements, results, indices);

    g_autofree char *of_results = g_strdup_printf("the results for shape [%s]", shape);
    g_autofree char *of_indices = g_strdup_printf("the indices for shape [%s]", shape);
    accept_any_nan(type, results, expected, rows.rows);
    run_expect(run, results, expected, of_results);
    run_expect(run, indices, winners, of_indices);

    const Reducer *reducer = reduction->reducer;
    const void *got =
        run->only_operands ? buffer_fetch(reducer->indexed ? indices : results) : NULL;
    if (got)
        single_value_show(
            run, explain_reduction(reducer, type, run->only_operands, rows.extent,
                                   dtype_load(reducer_result_type(reducer, type), got, 0)));
}

void reduction_check(CaseRun *run, const Reduction *reduction, Rows rows, Data data,
                     const char *shape)
{
    check_values(run, reduction, rows, inputs_new(reduction, rows, data, &run->random), shape);
}

void reduction_check_only(CaseRun *run, const Reduction *reduction)
{
    size_t count = run->only_count;
    void *values = g_malloc_n(count, dtype_bytes(reduction->element));
    for (size_t i = 0; i < count; i++)
        dtype_store(reduction->element, values, i, run->only_operands[i]);
    g_autofree char *shape = g_strdup_printf("%zu", count);
    check_values(run, reduction, (Rows){ 1, count, 1 }, values, shape);
}
