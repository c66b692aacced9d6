#include "suites/slice/check.h"

enum { CHUNK = 1024 };

static Array *draw_operand(CaseRun *run, const Movement *movement, size_t count)
{
    Dtype type = movement->type;
    Array *values = run_array(run, type, shape_flat(count));
    for (size_t i = 0; i < count; i++) {
        if (movement->op->move != MOVE_BROADCAST || !dtype_is_float(type)) {
            array_set(values, i, draw_bits(&run->random, type));
            continue;
        }
        /* These are whole numbers whose products are exact. */
        uint64_t limit = UINT64_C(1) << portable_precision(type) / 2;
        double magnitude = (double)(1 + random_below(&run->random, limit));
        array_set_number(values, i, random_below(&run->random, 2) ? magnitude : -magnitude);
    }
    return values;
}

static uint64_t combine(const Operation *op, Dtype type, uint64_t a, uint64_t b)
{
    uint64_t bits = 0;
    if (!dtype_is_float(type)) {
        operation_evaluate(op, type, (uint64_t[]){ a, b }, &bits);
        return bits;
    }
    /* Nothing rounds, so the fast reference is exact. */
    double x = dtype_decode(type, a), y = dtype_decode(type, b), result;
    operation_fast(op, type, &result, (const double *[MAX_OPERANDS]){ &x, &y }, 1);
    return bits_of_number(type, result);
}

static void move_on_host(const SliceOperator *op, const SliceLayout *layout, const Array *first,
                         const Array *second, Array *expected)
{
    for (size_t start = 0; start < layout->count; start += CHUNK) {
        size_t count = MIN(CHUNK, layout->count - start);
        int64_t origins[OPERANDS][CHUNK];
        for (unsigned operand = 0; operand < OPERANDS; operand++)
            layout_origins(layout, operand, start, count, origins[operand]);
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = origins[0][i] < 0 ? array_get(second, origins[1][i])
                                              : array_get(first, origins[0][i]);
            if (op->move == MOVE_BROADCAST)
                bits = combine(&operations[op->combine], first->type, bits,
                               array_get(second, origins[1][i]));
            array_set(expected, start + i, bits);
        }
    }
}

void slice_check(CaseRun *run, const Movement *movement, const SliceLayout *layout,
                 const char *where)
{
    const Array *firsts = draw_operand(run, movement, layout->operand_counts[0]);
    const Array *seconds = draw_operand(run, movement, layout->operand_counts[1]);
    Array *expected = run_array(run, movement->type, shape_flat(layout->count));
    move_on_host(movement->op, layout, firsts, seconds, expected);

    Buffer *first = run_input(run, "first", firsts), *second = run_input(run, "second", seconds);
    Buffer *results = run_output_unlike(run, "results", expected);
    if (move_run(run, movement, layout, first, second, results, where))
        run_check(run, results, oracle_exact(run, expected, where));
}
