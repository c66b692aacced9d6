/* Terms whose sums are the same in any order of addition, so that they can be compared exactly. */
#pragma once

#include "suites/lib/scan.h"

typedef enum {
    TERMS_VARIED,
    TERMS_ONES,     /* a row must have no more of them than a float sum can count */
    TERMS_NEAR_MAX, /* for unsigned types: nearly every addition wraps */
} TermKind;

/* Fills the rows of `elements` with such terms, and `sums` with their prefix sums. */
void draw_exact_rows(Random *random, const Scan *scan, Rows rows, TermKind kind, Array *elements,
                     Array *sums);

/* One of `count` whole numbers of type `element`, whose sum is exact in `sum`. Their magnitudes lie
 * within a factor of two, and most are positive. */
double draw_exact_term(Random *random, Dtype element, Dtype sum, size_t count);

/* Whether the error that a contract allows to a division cannot hide a term that is dropped from
 * the mean of `count` of those. Dropping one moves the mean by more than 1 / (2 * count) of itself,
 * which is then at least 8 ulp. */
bool mean_is_decisive(Dtype type, size_t count);
