#include "suites/lib/sums.h"

#include "suites/lib/draw.h"

#include <math.h>

typedef struct {
    const Scan *scan;
    Rows rows;
    TermKind kind;
    Random *random;
    Array *elements, *sums;
} TermSource;

static uint64_t integer_element(const TermSource *source)
{
    Dtype type = source->scan->element, sum = source->scan->sum;
    if (source->kind == TERMS_ONES)
        return 1;
    if (source->kind == TERMS_NEAR_MAX)
        return dtype_mask(type) - random_below(source->random, 4);
    if (type == DTYPE_BOOL)
        return random_below(source->random, 2);
    /* OpenCL does not say that a subgroup's signed sum wraps. */
    if (source->scan->method != SCAN_BY_GROUP && dtype_in(type, TYPES_SIGNED)) {
        uint64_t room = dtype_limit(dtype_is_float(sum) ? type : sum, LIMIT_MAX);
        uint64_t largest = MIN(dtype_limit(type, LIMIT_MAX), MAX(room / source->rows.extent, 1));
        uint64_t magnitude = 1 + random_below(source->random, largest);
        return random_below(source->random, 2) ? magnitude : -magnitude;
    }
    /* Never zero, which could be dropped unseen. */
    return 1 + random_below(source->random, dtype_mask(type));
}

static void build_integer_row(const TermSource *source, size_t place)
{
    const Scan *scan = source->scan;
    uint64_t sum = 0;
    for (size_t i = 0; i < source->rows.extent; i++, place += source->rows.stride) {
        uint64_t element = integer_element(source), before = sum;
        sum += (uint64_t)dtype_extend(scan->element, element);
        array_set(source->elements, place, element);
        array_set(source->sums, place, scan->exclusive ? before : sum);
    }
}

/* Elements are whole numbers of quarters, and their magnitudes add up to at most 2^precision of
 * them, so every subset's sum is representable and normal. Where the row is longer than that,
 * each stretch of it has one element that is not zero. */
static void build_float_row(const TermSource *source, size_t place)
{
    const Scan *scan = source->scan;
    size_t budget = (size_t)1 << portable_precision(scan->sum);
    size_t extent = source->rows.extent, stretch = (extent + budget - 1) / budget, chosen = 0;
    uint64_t largest = (uint64_t)fmin(MAX(budget / extent, 1), 4 * dtypes[scan->element].max);
    g_assert(source->kind == TERMS_VARIED || (source->kind == TERMS_ONES && stretch == 1));

    double sum = 0;
    for (size_t i = 0; i < extent; i++, place += source->rows.stride) {
        if (stretch == 1 || i % stretch == 0)
            chosen = i + (stretch > 1 ? random_below(source->random, MIN(stretch, extent - i)) : 0);
        double value = source->kind == TERMS_ONES ? 1 : 0, before = sum;
        if (source->kind == TERMS_VARIED && i == chosen) {
            /* Mostly positive, so that a tile's total is seldom zero. */
            double quarter = random_below(source->random, 4) ? 0.25 : -0.25;
            value = quarter * (double)(1 + random_below(source->random, largest));
        }
        uint64_t element = dtype_encode(scan->element, value, ROUND_TOWARD_ZERO);
        sum += dtype_decode(scan->element, element);
        array_set(source->elements, place, element);
        array_set(source->sums, place,
                  dtype_encode(scan->sum, scan->exclusive ? before : sum, ROUND_TOWARD_ZERO));
    }
}

void draw_exact_rows(Random *random, const Scan *scan, Rows rows, TermKind kind, Array *elements,
                     Array *sums)
{
    TermSource source = { scan, rows, kind, random, elements, sums };
    for (size_t row = 0; rows.extent && row < rows.rows; row++) {
        size_t first = rows_place(rows, row, 0);
        (dtype_is_float(scan->sum) ? build_float_row : build_integer_row)(&source, first);
    }
}

double draw_exact_term(Random *random, Dtype element, Dtype sum, size_t count)
{
    uint64_t limit = MIN((UINT64_C(1) << portable_precision(sum)) / count,
                         UINT64_C(1) << portable_precision(element));
    return draw_whole(random, limit, 4);
}

bool mean_is_decisive(Dtype type, size_t count)
{
    return 32 * count <= (size_t)1 << portable_precision(type);
}
