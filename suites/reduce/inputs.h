/* Rows whose reductions are the same in any order. Terms are those of suites/lib/sums.h, integer
 * factors are odd, and all but a few float factors are 1 or -1. No float is subnormal. */
#pragma once

#include "suites/reduce/levels.h"

typedef enum {
    DATA_VARIED,
    DATA_ONES,
    DATA_ONE_SIGN, /* -1, -2, ... in even rows, and 1, 2, ... in odd ones */
    DATA_AT_LIMIT, /* the lowest value in even rows, and the highest in odd ones */
    DATA_ALL_INFINITE,
    DATA_ALL_NAN,
    /* In the rest one element decides, and its place moves from row to row. */
    DATA_ONE_WINNER,
    DATA_TIES, /* elements equal to it come later */
    DATA_ONE_INFINITE,
    DATA_FIRST_NAN, /* other NaNs may come later */
} RowData;

void draw_rows(Random *random, const RowReduction *reduction, Rows rows, RowData data,
               Array *elements);
