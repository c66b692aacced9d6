#include "suites/reduce/inputs.h"

#include "suites/cumsum/exact.h"

#include <math.h>

/* 3^5 fits bf16's precision. */
enum { MAX_FACTORS = 5 };

typedef struct {
    const Reduction *reduction;
    Data data;
    Random *random;
    size_t row, extent;
    unsigned factors; /* so far in this row, other than 1 and -1 */
} Builder;

/* The last place, the first 16, and then both sides of each multiple of 16. */
static size_t deciding_place(size_t row, size_t extent)
{
    if (row <= 16)
        return (row + extent - 1) % extent;
    return ((row - 14) / 2 * 16 - (row + 1) % 2) % extent;
}

static uint64_t float_bits(const Builder *builder, double value)
{
    return dtype_encode(builder->reduction->element, value, ROUND_NEAREST_EVEN);
}

static uint64_t factor(Builder *builder)
{
    static const double magnitudes[] = { 0.5, 2, 3 };
    /* Even factors would soon make every product zero. */
    if (!dtype_is_float(builder->reduction->element))
        return random_bits(builder->random) | 1;
    double value = random_below(builder->random, 2) ? 1 : -1;
    if (builder->factors < MAX_FACTORS &&
        random_below(builder->random, builder->extent) < MAX_FACTORS) {
        builder->factors++;
        value *= magnitudes[random_below(builder->random, G_N_ELEMENTS(magnitudes))];
    }
    return float_bits(builder, value);
}

static uint64_t planted(const Builder *builder, size_t along)
{
    Dtype type = builder->reduction->element;
    Fold fold = builder->reduction->reducer->fold;
    Random *random = builder->random;
    size_t place = deciding_place(builder->row, builder->extent);
    bool repeats =
        builder->data == DATA_TIES || (builder->data == DATA_FIRST_NAN && builder->row % 3 == 2);
    bool decides = along == place || (repeats && along > place && !random_below(random, 4));
    if (decides && builder->data == DATA_FIRST_NAN)
        return float_bits(builder, NAN) | (random_bits(random) & dtype_sign_bit(type));
    if (decides && builder->data == DATA_ONE_INFINITE)
        return float_bits(builder, fold == FOLD_MIN ? -INFINITY : INFINITY);
    if (!reduction_compares(builder->reduction))
        return reduction_number(type, decides ? 3 : fold == FOLD_PRODUCT);

    /* The winner lies where a comparison of the wrong signedness, or of bits, goes astray. */
    if (decides && dtype_is_float(type))
        return random_bits(random) & dtype_sign_bit(type);
    int64_t behind = decides ? 0 : 1 + (int64_t)random_below(random, 100);
    uint64_t bits = reduction_number(type, fold == FOLD_MIN ? behind : -behind);
    if (dtype_is_float(type))
        return bits;
    return bits - (fold == FOLD_MIN) + (dtype_in(type, TYPES_UNSIGNED) ? dtype_sign_bit(type) : 0);
}

static uint64_t element(Builder *builder, size_t along)
{
    Dtype type = builder->reduction->element;
    int sign = builder->row % 2 ? 1 : -1;
    switch (builder->data) {
    case DATA_VARIED:
        return reduction_compares(builder->reduction) ? exact_any_value(type, builder->random)
                                                      : factor(builder);
    case DATA_ONES:
        return reduction_number(type, 1);
    case DATA_ONE_SIGN:
        return reduction_number(type, sign * (int64_t)(1 + along % 100));
    case DATA_AT_LIMIT:
        return dtype_limit(type, sign > 0 ? LIMIT_MAX : LIMIT_LOWEST);
    case DATA_ALL_INFINITE:
        return float_bits(builder, sign * (double)INFINITY);
    case DATA_ALL_NAN:
        return float_bits(builder, NAN);
    default:
        return planted(builder, along);
    }
}

static void build_terms(const Reduction *reduction, Rows rows, Random *random, void *elements)
{
    /* The sum must be exact in a float result too. */
    Dtype narrowest =
        dtype_is_float(reduction->result) ? reduction->result : reduction->accumulator;
    Scan scan = { reduction->element, narrowest, .team = reduction->method->team };
    g_autofree void *prefixes = g_malloc_n(rows_count(rows), dtype_bytes(narrowest));
    exact_build(&scan, rows, FILL_VARIED, random, elements, prefixes);
}

void *inputs_new(const Reduction *reduction, Rows rows, Data data, Random *random)
{
    void *elements = g_malloc_n(rows_count(rows), dtype_bytes(reduction->element));
    if (data == DATA_VARIED && reduction->reducer->fold == FOLD_SUM) {
        build_terms(reduction, rows, random, elements);
        return elements;
    }
    for (size_t row = 0; row < rows.rows; row++) {
        Builder builder = { reduction, data, random, row, rows.extent };
        for (size_t i = 0, place = rows_place(rows, row, 0); i < rows.extent;
             i++, place += rows.stride)
            dtype_store(reduction->element, elements, place, element(&builder, i));
    }
    return elements;
}
