#include "references/reducers.h"

#include "base/order.h"
#include "references/judge/explain_exact.h"

#include <math.h>

const Reducer reducers[REDUCER_COUNT] = {
    { "sum", FOLD_SUM }, { "product", FOLD_PRODUCT },  { "min", FOLD_MIN },
    { "max", FOLD_MAX }, { "argmin", FOLD_MIN, true }, { "argmax", FOLD_MAX, true },
};

static uint64_t row_at(const ReducedRow *row, size_t along)
{
    return dtype_load(row->type, row->elements, row->first + along * row->stride);
}

static size_t find_winner(const ReducedRow *row, Fold fold)
{
    size_t winner = 0;
    for (size_t i = 0; i < row->extent; i++) {
        uint64_t best = row_at(row, winner), bits = row_at(row, i);
        if (dtype_is_nan(row->type, bits))
            return i;
        if (fold == FOLD_MIN ? value_is_less(row->type, bits, best)
                             : value_is_less(row->type, best, bits))
            winner = i;
    }
    return winner;
}

static uint64_t fold_integers(const ReducedRow *row, Fold fold)
{
    uint64_t total = fold == FOLD_PRODUCT;
    for (size_t i = 0; i < row->extent; i++) {
        uint64_t value = (uint64_t)dtype_extend(row->type, row_at(row, i));
        total = fold == FOLD_PRODUCT ? total * value : total + value;
    }
    return total;
}

/* The inputs are such that nothing here rounds. */
static uint64_t fold_floats(const ReducedRow *row, Fold fold, Dtype result)
{
    /* -0 is the identity of addition, because -0 + -0 is -0. An empty sum is +0. */
    double total = fold == FOLD_PRODUCT ? 1 : row->extent ? -0.0 : 0.0;
    for (size_t i = 0; i < row->extent; i++) {
        double value = dtype_decode(row->type, row_at(row, i));
        total = fold == FOLD_PRODUCT ? total * value : total + value;
    }
    if (!dtype_is_float(result))
        return (uint64_t)(int64_t)total;
    g_assert(isnan(total) || dtype_round(result, total, ROUND_TOWARD_ZERO) == total);
    return dtype_encode(result, total, ROUND_TOWARD_ZERO);
}

uint64_t reducer_apply(const Reducer *reducer, const ReducedRow *row, Dtype result, uint32_t *index)
{
    if (reducer->fold >= FOLD_MIN) {
        *index = (uint32_t)find_winner(row, reducer->fold);
        return row_at(row, *index);
    }
    return dtype_is_float(row->type) ? fold_floats(row, reducer->fold, result)
                                     : fold_integers(row, reducer->fold) & dtype_mask(result);
}

/* The greatest power of two that divides a normal value. */
static double lowest_bit(double value)
{
    int exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
    return ldexp(1, exponent - 53 + __builtin_ctzll(digits));
}

bool reducer_is_exact(const Reducer *reducer, Dtype type, const uint64_t *values, size_t count)
{
    if (!dtype_is_float(type))
        return true;
    const DtypeInfo *info = &dtypes[type];
    /* Every partial sum is a multiple of `unit`, and at most `sum` in size. Every partial product
     * lies between `least` and `greatest`, and its significand is at most `digits`. */
    double unit = info->max, sum = 0, least = 1, greatest = 1, digits = 1;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(dtype_decode(type, values[i]));
        if (!(values[i] & ~dtype_sign_bit(type)) && size == 0)
            continue;
        if (!isfinite(size) || size < info->min_normal)
            return false;
        unit = fmin(unit, lowest_bit(size));
        sum += size;
        least *= fmin(size, 1);
        greatest *= fmax(size, 1);
        digits *= size / lowest_bit(size);
    }
    /* Vulkan promises f64 no more than f32's precision. */
    double most_digits = ldexp(1, MIN(info->precision, dtypes[DTYPE_F32].precision));
    if (reducer->fold == FOLD_SUM)
        return unit >= info->min_normal && sum <= info->max && sum / unit <= most_digits;
    if (reducer->fold == FOLD_PRODUCT)
        return least >= info->min_normal && greatest <= info->max && digits <= most_digits;
    return true;
}

Explanation explain_reduction(const Reducer *reducer, Dtype type, const uint64_t *values,
                              size_t count, uint64_t got)
{
    g_autofree void *elements = g_malloc(dtype_array_bytes(type, count));
    for (size_t i = 0; i < count; i++)
        dtype_store(type, elements, i, values[i]);
    uint32_t index = 0;
    uint64_t exact =
        reducer_apply(reducer, &(ReducedRow){ type, elements, 0, 1, count }, type, &index);
    if (reducer->indexed)
        exact = index;
    g_autofree char *name = g_strconcat("reduce.", reducer->name, NULL);
    return explain_exact(explain_call(name, type, values, count),
                         reducer_result_type(reducer, type), &exact, got,
                         "the rules of the reduce suite: nothing rounds, integers wrap, a zero may "
                         "have either sign, and the first of equal elements wins");
}
