#include "suites/reduce/inputs.h"

#include <math.h>

/* 3^5 fits bf16's precision. */
enum { MAX_FACTORS = 5 };

typedef struct {
    const RowReduction *reduction;
    RowData data;
    Random *random;
    size_t row, extent;
    unsigned factors; /* so far in this row, other than 1 and -1 */
} RowSource;

/* The last place, the first 16, and then both sides of each multiple of 16. */
static size_t deciding_place(size_t row, size_t extent)
{
    if (row <= 16)
        return (row + extent - 1) % extent;
    return ((row - 14) / 2 * 16 - (row + 1) % 2) % extent;
}

static uint64_t float_bits(const RowSource *source, double value)
{
    return bits_of_number(source->reduction->element, value);
}

static uint64_t factor(RowSource *source)
{
    static const double magnitudes[] = { 0.5, 2, 3 };
    /* Even factors would soon make every product zero. */
    if (!dtype_is_float(source->reduction->element))
        return random_bits(source->random) | 1;
    double value = random_below(source->random, 2) ? 1 : -1;
    if (source->factors < MAX_FACTORS &&
        random_below(source->random, source->extent) < MAX_FACTORS) {
        source->factors++;
        value *= magnitudes[random_below(source->random, G_N_ELEMENTS(magnitudes))];
    }
    return float_bits(source, value);
}

static uint64_t planted(const RowSource *source, size_t along)
{
    Dtype type = source->reduction->element;
    Fold fold = source->reduction->reducer->fold;
    Random *random = source->random;
    size_t place = deciding_place(source->row, source->extent);
    bool repeats =
        source->data == DATA_TIES || (source->data == DATA_FIRST_NAN && source->row % 3 == 2);
    bool decides = along == place || (repeats && along > place && !random_below(random, 4));
    if (decides && source->data == DATA_FIRST_NAN)
        return float_bits(source, NAN) | (random_bits(random) & dtype_sign_bit(type));
    if (decides && source->data == DATA_ONE_INFINITE)
        return float_bits(source, fold == FOLD_MIN ? -INFINITY : INFINITY);
    if (!reduction_compares(source->reduction))
        return bits_of_number(type, decides ? 3 : fold == FOLD_PRODUCT);

    /* The winner lies where a comparison of the wrong signedness, or of bits, goes astray. */
    if (decides && dtype_is_float(type))
        return random_bits(random) & dtype_sign_bit(type);
    int behind = decides ? 0 : 1 + (int)random_below(random, 100);
    uint64_t bits = bits_of_number(type, fold == FOLD_MIN ? behind : -behind);
    if (dtype_is_float(type))
        return bits;
    return bits - (fold == FOLD_MIN) + (dtype_in(type, TYPES_UNSIGNED) ? dtype_sign_bit(type) : 0);
}

static uint64_t element(RowSource *source, size_t along)
{
    Dtype type = source->reduction->element;
    int sign = source->row % 2 ? 1 : -1;
    switch (source->data) {
    case DATA_VARIED:
        return reduction_compares(source->reduction) ? draw_bits(source->random, type)
                                                     : factor(source);
    case DATA_ONES:
        return bits_of_number(type, 1);
    case DATA_ONE_SIGN:
        return bits_of_number(type, sign * (double)(1 + along % 100));
    case DATA_AT_LIMIT:
        return dtype_limit(type, sign > 0 ? LIMIT_MAX : LIMIT_LOWEST);
    case DATA_ALL_INFINITE:
        return float_bits(source, sign * (double)INFINITY);
    case DATA_ALL_NAN:
        return float_bits(source, NAN);
    default:
        return planted(source, along);
    }
}

static void draw_terms(Random *random, const RowReduction *reduction, Rows rows, Array *elements)
{
    /* The sum must be exact in a float result too. */
    Dtype narrowest =
        dtype_is_float(reduction->result) ? reduction->result : reduction->accumulator;
    Scan scan = { reduction->element, narrowest, .method = reduction->method->threads };
    g_autoptr(Array) prefixes = array_new(narrowest, elements->shape);
    draw_exact_rows(random, &scan, rows, TERMS_VARIED, elements, prefixes);
}

void draw_rows(Random *random, const RowReduction *reduction, Rows rows, RowData data,
               Array *elements)
{
    if (data == DATA_VARIED && reduction->reducer->fold == FOLD_SUM) {
        draw_terms(random, reduction, rows, elements);
        return;
    }
    for (size_t row = 0; row < rows.rows; row++) {
        RowSource source = { reduction, data, random, row, rows.extent };
        size_t place = rows_place(rows, row, 0);
        for (size_t i = 0; i < rows.extent; i++, place += rows.stride)
            array_set(elements, place, element(&source, i));
    }
}
