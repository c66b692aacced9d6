/* Rows whose prefix sums are the same in any order of addition. */
#pragma once

#include "suites/cumsum/scan.h"

typedef enum {
    FILL_VARIED,
    FILL_ONES,     /* no more of them than a float sum can count */
    FILL_NEAR_MAX, /* for unsigned types: nearly every addition wraps */
} Fill;

/* Makes such rows, and their prefix sums. */
void exact_build(const Scan *scan, Rows rows, Fill fill, Random *random, void *elements,
                 void *sums);

/* Scans such rows and compares every sum. `where` describes the tensor. */
void exact_check(CaseRun *run, const Scan *scan, Rows rows, Fill fill, const char *where);

/* Random bits that every device loads, compares and stores unchanged: a float is normal. */
uint64_t exact_any_value(Dtype type, Random *random);
