#include "suites/slice/check.h"

#include "suites/cumsum/exact.h"

enum { CHUNK = 1024 };

static uint64_t combine_floats(Combine combine, Dtype type, double a, double b)
{
    const double results[] = {
        [COMBINE_ADD] = a + b,
        [COMBINE_SUB] = a - b,
        [COMBINE_MUL] = a * b,
        [COMBINE_MAX] = MAX(a, b),
    };
    return dtype_encode(type, results[combine], ROUND_NEAREST_EVEN);
}

uint64_t slice_combine(Combine combine, Dtype type, uint64_t a, uint64_t b)
{
    if (dtype_is_float(type))
        return combine_floats(combine, type, dtype_decode(type, a), dtype_decode(type, b));
    uint64_t bias = dtype_in(type, TYPES_SIGNED) ? dtype_sign_bit(type) : 0;
    const uint64_t results[] = {
        [COMBINE_ADD] = a + b,
        [COMBINE_SUB] = a - b,
        [COMBINE_MUL] = a * b,
        [COMBINE_MAX] = (a ^ bias) < (b ^ bias) ? b : a,
    };
    return results[combine];
}

static uint64_t operand_value(const Movement *movement, Random *random)
{
    Dtype type = movement->type;
    if (movement->mover->combine == COMBINE_NONE || !dtype_is_float(type))
        return exact_any_value(type, random);
    /* Whole numbers with exact products. Vulkan promises f64 no more than f32's precision. */
    int digits = MIN(dtypes[type].precision, dtypes[DTYPE_F32].precision) / 2;
    double magnitude = (double)(1 + random_below(random, UINT64_C(1) << digits));
    return dtype_encode(type, random_below(random, 2) ? magnitude : -magnitude, ROUND_NEAREST_EVEN);
}

static void *operand_new(const Movement *movement, size_t count, Random *random)
{
    void *values = g_malloc_n(count, dtype_bytes(movement->type));
    for (size_t i = 0; i < count; i++)
        dtype_store(movement->type, values, i, operand_value(movement, random));
    return values;
}

static void *expected_new(const Movement *movement, const Layout *layout, const void *first,
                          const void *second)
{
    Dtype type = movement->type;
    Combine combine = movement->mover->combine;
    void *expected = g_malloc_n(layout->count, dtype_bytes(type));
    for (size_t start = 0; start < layout->count; start += CHUNK) {
        size_t count = MIN(CHUNK, layout->count - start);
        int64_t origins[OPERANDS][CHUNK];
        for (unsigned operand = 0; operand < OPERANDS; operand++)
            layout_origins(layout, operand, start, count, origins[operand]);
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = origins[0][i] < 0 ? dtype_load(type, second, origins[1][i])
                                              : dtype_load(type, first, origins[0][i]);
            if (combine != COMBINE_NONE)
                bits = slice_combine(combine, type, bits, dtype_load(type, second, origins[1][i]));
            dtype_store(type, expected, start + i, bits);
        }
    }
    return expected;
}

void slice_check(CaseRun *run, const Movement *movement, const char *problem)
{
    Dtype type = movement->type;
    g_autoptr(Layout) layout = layout_new(movement->mover->move, problem_parse(problem));
    const uint64_t *counts = layout->operand_counts;
    void *firsts = operand_new(movement, counts[0], &run->random);
    void *seconds = operand_new(movement, counts[1], &run->random);
    g_autofree void *expected = expected_new(movement, layout, firsts, seconds);

    g_autoptr(Buffer) first = run_input(run, "first", type, counts[0], firsts);
    g_autoptr(Buffer) second = run_input(run, "second", type, counts[1], seconds);
    g_free(firsts);
    g_free(seconds);
    g_autoptr(Buffer) results = run_output(run, "results", type, layout->count, expected);
    g_autofree char *where = g_strdup_printf("%s [%s]", movement->mover->name, problem);
    const Argument operands[] = { buffer_argument(first), buffer_argument(second) };
    if (move_run(run, movement, layout, operands, buffer_argument(results), where))
        run_expect(run, results, expected, where);
}
