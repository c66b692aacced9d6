#include "suites/cumsum/exact.h"

#include <math.h>

typedef struct {
    const Scan *scan;
    Rows rows;
    Fill fill;
    Random *random;
    void *elements, *sums;
} Builder;

static uint64_t integer_element(const Builder *builder)
{
    Dtype type = builder->scan->element, sum = builder->scan->sum;
    if (builder->fill == FILL_ONES)
        return 1;
    if (builder->fill == FILL_NEAR_MAX)
        return dtype_mask(type) - random_below(builder->random, 4);
    if (type == DTYPE_BOOL)
        return random_below(builder->random, 2);
    /* OpenCL does not say that a subgroup's signed sum wraps. */
    if (builder->scan->team != TEAM_GROUP && dtype_in(type, TYPES_SIGNED)) {
        uint64_t room = dtype_limit(dtype_is_float(sum) ? type : sum, LIMIT_MAX);
        uint64_t largest = MIN(dtype_limit(type, LIMIT_MAX), MAX(room / builder->rows.extent, 1));
        uint64_t magnitude = 1 + random_below(builder->random, largest);
        return random_below(builder->random, 2) ? magnitude : -magnitude;
    }
    /* Never zero, which could be dropped unseen. */
    return 1 + random_below(builder->random, dtype_mask(type));
}

static void build_integer_row(const Builder *builder, size_t place)
{
    const Scan *scan = builder->scan;
    uint64_t sum = 0;
    for (size_t i = 0; i < builder->rows.extent; i++, place += builder->rows.stride) {
        uint64_t element = integer_element(builder), before = sum;
        sum += (uint64_t)dtype_extend(scan->element, element);
        dtype_store(scan->element, builder->elements, place, element);
        dtype_store(scan->sum, builder->sums, place, scan->exclusive ? before : sum);
    }
}

/* Elements are whole numbers of quarters, and their magnitudes add up to at most 2^precision of
 * them, so every subset's sum is representable and normal. Where the row is longer than that,
 * each stretch of it has one element that is not zero. */
static void build_float_row(const Builder *builder, size_t place)
{
    const Scan *scan = builder->scan;
    /* Vulkan promises f64 no more than f32's precision. */
    size_t budget = (size_t)1 << MIN(dtypes[scan->sum].precision, dtypes[DTYPE_F32].precision);
    size_t extent = builder->rows.extent, stretch = (extent + budget - 1) / budget, chosen = 0;
    uint64_t largest = (uint64_t)fmin(MAX(budget / extent, 1), 4 * dtypes[scan->element].max);
    g_assert(builder->fill == FILL_VARIED || (builder->fill == FILL_ONES && stretch == 1));

    double sum = 0;
    for (size_t i = 0; i < extent; i++, place += builder->rows.stride) {
        if (stretch == 1 || i % stretch == 0)
            chosen =
                i + (stretch > 1 ? random_below(builder->random, MIN(stretch, extent - i)) : 0);
        double value = builder->fill == FILL_ONES ? 1 : 0, before = sum;
        if (builder->fill == FILL_VARIED && i == chosen) {
            /* Mostly positive, so that a tile's total is seldom zero. */
            double quarter = random_below(builder->random, 4) ? 0.25 : -0.25;
            value = quarter * (double)(1 + random_below(builder->random, largest));
        }
        uint64_t element = dtype_encode(scan->element, value, ROUND_TOWARD_ZERO);
        sum += dtype_decode(scan->element, element);
        dtype_store(scan->element, builder->elements, place, element);
        dtype_store(scan->sum, builder->sums, place,
                    dtype_encode(scan->sum, scan->exclusive ? before : sum, ROUND_TOWARD_ZERO));
    }
}

void exact_build(const Scan *scan, Rows rows, Fill fill, Random *random, void *elements, void *sums)
{
    Builder builder = { scan, rows, fill, random, elements, sums };
    for (size_t row = 0; rows.extent && row < rows.rows; row++) {
        size_t first = rows_place(rows, row, 0);
        (dtype_is_float(scan->sum) ? build_float_row : build_integer_row)(&builder, first);
    }
}

void exact_check(CaseRun *run, const Scan *scan, Rows rows, Fill fill, const char *where)
{
    size_t count = rows_count(rows);
    g_autofree void *expected = g_malloc_n(count, dtype_bytes(scan->sum));
    void *values = g_malloc_n(count, dtype_bytes(scan->element));
    exact_build(scan, rows, fill, &run->random, values, expected);

    g_autoptr(Buffer) elements = run_input(run, "elements", scan->element, count, values);
    g_free(values);
    g_autoptr(Buffer) sums = run_output(run, "sums", scan->sum, count, expected);
    scan_run(run, scan, rows, elements, sums);
    run_expect(run, sums, expected, where);
}

uint64_t exact_any_value(Dtype type, Random *random)
{
    if (!dtype_is_float(type))
        return random_bits(random) & (type == DTYPE_BOOL ? 1 : dtype_mask(type));
    uint64_t normal = UINT64_C(1) << (dtypes[type].precision - 1);
    uint64_t magnitude = normal + random_below(random, dtypes[type].max_bits - normal + 1);
    return magnitude | (random_bits(random) & dtype_sign_bit(type));
}
