/* The sweep's shortest path. Where a cubic gives the exact results, far from both ends of the
 * range, a verdict depends on nothing but the distance, and most strips need only their largest. */
#pragma once

#include "references/sweep/simd_classify.h"

/* A distance below `inside` is surely within a bound, and one above `outside` surely not. */
typedef struct {
    double inside, outside;
} Limits;

typedef struct {
    double terms[4];
    double doubt, per_ulp;
    Limits tight, loose; /* the contract and portable, whichever is which */
    LaneKind within_both, between;
} SmoothBlock;

/* False if the approximation's current block is not of this kind. */
bool smooth_prepare(SmoothBlock *block, const StripRule *rule, const Approximation *approximation);

/* Sets the counts and the three largest errors. False if any lane is left open. */
bool smooth_sort(const SmoothBlock *block, unsigned strip, const uint32_t *results,
                 StripVerdicts *verdicts);
