/* The reductions of a row to one value, for rows whose result is the same in any order. */
#pragma once

#include "references/judge/explain.h"

typedef enum { FOLD_SUM, FOLD_PRODUCT, FOLD_MIN, FOLD_MAX } Fold;

typedef struct {
    const char *name;
    Fold fold;
    bool indexed; /* it also gives the first index at which its result occurs */
} Reducer;

enum { REDUCER_COUNT = 6 };

extern const Reducer reducers[REDUCER_COUNT]; /* the sum comes first */

/* A row of `extent` elements within an array. */
typedef struct {
    Dtype type;
    const void *elements;
    size_t first, stride, extent;
} ReducedRow;

/* The row's result as a `result`, which must be exact. A minimum or maximum also sets `index`. */
uint64_t reducer_apply(const Reducer *reducer, const ReducedRow *row, Dtype result,
                       uint32_t *index);

/* Whether every device gives these values one result, in whatever order it combines them. Floats
 * must be zero or normal for that, and no partial sum or product may need rounding. */
bool reducer_is_exact(const Reducer *reducer, Dtype type, const uint64_t *values, size_t count);

/* The type of the result that explain_reduction judges: for argmin and argmax, the index. */
static inline Dtype reducer_result_type(const Reducer *reducer, Dtype type)
{
    return reducer->indexed ? DTYPE_U32 : type;
}

/* The values must meet reducer_is_exact. */
Explanation explain_reduction(const Reducer *reducer, Dtype type, const uint64_t *values,
                              size_t count, uint64_t got);
