/* Classifies a strip of f32 results by their distance from approximate exact values, in vector
 * code. Results that the error margins leave open go to the judge. */
#pragma once

#include "references/sweep/approximate.h"

/* A value is surely within a bound below `inner`, and surely outside it above `outer`. Both are
 * in ulps, on top of `absolute`. */
typedef struct {
    double inner, outer, absolute;
    double counts_steps;  /* 1 if the bound counts steps, whose size changes between binades */
    double flushed_below; /* the size of result under which a zero may be excused */
} UlpLimits;

typedef struct {
    UlpLimits own, portable;
    double margin;
    bool undefined;     /* throughout */
    bool finite_result; /* undefined where the exact result is NaN or overflows */
    bool advisory;
} StripRule;

typedef enum {
    LANE_CLEAN,
    LANE_DEVIATES,
    LANE_FORBIDDEN,
    LANE_UNDEFINED,
    LANE_UNDEFINED_DEVIATES,
    LANE_UNSURE,
    LANE_KINDS
} LaneKind;

typedef struct {
    unsigned counts[LANE_KINDS];
    /* The largest finite error among the checked lanes, and the largest distance among the
     * forbidden and the deviating ones. -1 where there is none. */
    double largest, worst_forbidden, worst_deviating;
    double errors[RANGE_STRIP]; /* in ulps, rounded up */
    /* The same for forbidden and deviating lanes, but not 0 where flushing excuses the value. */
    double distances[RANGE_STRIP];
    bool is_uniform;           /* all lanes are clean, or all undefined */
    double kinds[RANGE_STRIP]; /* read through strip_kind */
} StripVerdicts;

/* `verdicts` starts as zeros, and is used again for the next strip. */
void strip_classify(const StripRule *rule, const double *exact, const float *got,
                    StripVerdicts *verdicts);
LaneKind strip_kind(const StripVerdicts *verdicts, unsigned lane);

/* Whether every result of a block has the first one's bits, or all are NaN. */
bool block_is_constant(const uint32_t *results, bool are_floats);
bool block_holds(const uint32_t *results, size_t count, uint32_t bits);
