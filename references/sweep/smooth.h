/* The sweep's fastest path. Where a cubic gives the exact results, far from both ends of the
 * range, a verdict depends on nothing but the distance, and most strips need only their largest. */
#pragma once

#include "references/sweep/simd_classify.h"

/* A distance below `inside` is surely within a bound, and one above `outside` surely not. */
typedef struct {
    double inside, outside;
} DistanceLimits;

typedef struct {
    double coefficients[4];
    double error_margin, per_ulp;
    DistanceLimits tight, loose; /* the limits of the two contracts, in order */
    LaneKind within_both, between;
} SmoothBlock;

/* Returns false if this path does not apply to the approximation's current block. */
bool smooth_prepare(SmoothBlock *block, const StripRule *rule, const Approximation *approximation);

/* Sets the counts and the three largest errors. False if any lane is left open. */
bool smooth_classify(const SmoothBlock *block, unsigned strip, const uint32_t *results,
                     StripVerdicts *verdicts);
