#include "references/sweep/smooth.h"

#include "base/vectorize.h"

#include <math.h>
#include <string.h>

static const double largest_plain = 0x1.ffp127;

/* Stands for the distance of an infinity or a NaN. */
static const double boundless = 0x1p200;

/* The exact results and their bounds lie among ulps from `low` to `high`. */
static DistanceLimits limits_of(const UlpLimits *limits, double size, double low, double high,
                                double error_margin)
{
    double outside = limits->absolute + limits->outer * high + error_margin;
    /* A bound that reaches the end of the range may admit an infinity. */
    return (DistanceLimits){ limits->absolute + limits->inner * low - error_margin,
                             size + outside < largest_plain ? outside : INFINITY };
}

bool smooth_prepare(SmoothBlock *block, const StripRule *rule, const Approximation *approximation)
{
    if (approximation->method != BY_CUBIC)
        return false;
    const double *coefficients = approximation->coefficients;
    double size = fabs(coefficients[0]),
           swing = fabs(coefficients[1]) + fabs(coefficients[2]) + fabs(coefficients[3]);
    double error_margin = rule->margin + (size + swing) * FAST_MARGIN,
           spread = swing + 2 * error_margin;
    /* Steps are counted in the gaps of the binades that they pass through. */
    double steps = rule->own.counts_steps
                       ? 2 * (rule->own.outer + 1) * dtype_gap(DTYPE_F32, size + spread)
                       : 0;
    double least = size - spread - steps, most = size + spread + steps;
    if (!(least > 0x1p-120 && most < largest_plain))
        return false;

    double low = dtype_gap(DTYPE_F32, least), high = dtype_gap(DTYPE_F32, most);
    DistanceLimits own = rule->undefined ? (DistanceLimits){ INFINITY, INFINITY }
                                         : limits_of(&rule->own, most, low, high, error_margin);
    DistanceLimits portable = limits_of(&rule->portable, most, low, high, error_margin);
    bool own_is_looser = own.inside >= portable.inside;
    *block = (SmoothBlock){
        { coefficients[0], coefficients[1], coefficients[2], coefficients[3] },
        error_margin,
        1 / dtype_gap(DTYPE_F32, size - spread),
        own_is_looser ? portable : own,
        own_is_looser ? own : portable,
        rule->undefined ? LANE_UNDEFINED : LANE_CLEAN,
        rule->undefined                   ? LANE_UNDEFINED_DEVIATES
        : own_is_looser || rule->advisory ? LANE_DEVIATES
                                          : LANE_FORBIDDEN,
    };
    return true;
}

/* `largest` is NaN if any result is not finite. */
VECTOR_BODY void find_distances_body(const double *coefficients, int first,
                                     const uint32_t *restrict results, double *restrict distances,
                                     double *largest)
{
    const double c0 = coefficients[0], c1 = coefficients[1], c2 = coefficients[2],
                 c3 = coefficients[3];
    float got[RANGE_STRIP];
    memcpy(got, results, sizeof got);
    double most = 0, sum = 0;
#pragma omp simd reduction(max : most) reduction(+ : sum)
    for (int i = 0; i < RANGE_STRIP; i++) {
        double t = (first + i) * (2.0 / RANGE_BLOCK) - 1;
        double distance = fabs(got[i] - ((c0 + t * c1) + t * t * (c2 + t * c3)));
        distances[i] = distance;
        most = most > distance ? most : distance;
        sum += distance;
    }
    *largest = sum < INFINITY ? most : NAN;
}
VECTORIZED(find_distances,
           (const double *coefficients, int first, const uint32_t *results, double *distances,
            double *largest),
           (coefficients, first, results, distances, largest))

typedef struct {
    double within_both, between, past_both;
    double largest_between, largest_finite;
} Shares;

VECTOR_BODY void share_out_body(const SmoothBlock *block, const double *distances, Shares *shares)
{
    const double tight_in = block->tight.inside, tight_out = block->tight.outside;
    const double loose_in = block->loose.inside, loose_out = block->loose.outside;
    const double both_out = tight_out > loose_out ? tight_out : loose_out;
    double within = 0, between = 0, past = 0, largest = -1, finite = -1;
#pragma omp simd reduction(max : largest, finite) reduction(+ : within, between, past)
    for (int i = 0; i < RANGE_STRIP; i++) {
        double distance = distances[i] < boundless ? distances[i] : boundless;
        double if_finite = distance < boundless ? distance : -1;
        finite = finite > if_finite ? finite : if_finite;
        double inside_loose = distance < loose_in ? distance : -1;
        within += distance < tight_in ? 1.0 : 0.0;
        between += inside_loose > tight_out ? 1.0 : 0.0;
        past += distance > both_out ? 1.0 : 0.0;
        largest = largest > inside_loose ? largest : inside_loose;
    }
    *shares = (Shares){ within, between, past, largest, finite };
}
VECTORIZED(share_out, (const SmoothBlock *block, const double *distances, Shares *shares),
           (block, distances, shares))

static double error_at(const SmoothBlock *block, double distance)
{
    return distance < 0           ? -1
           : distance < boundless ? (distance + block->error_margin) * block->per_ulp
                                  : INFINITY;
}

bool smooth_classify(const SmoothBlock *block, unsigned strip, const uint32_t *results,
                     StripVerdicts *verdicts)
{
    double largest;
    find_distances(block->coefficients, (int)strip * RANGE_STRIP, results, verdicts->errors,
                   &largest);
    Shares shares = { .within_both = RANGE_STRIP, .largest_finite = largest };
    if (!(largest < block->tight.inside))
        share_out(block, verdicts->errors, &shares);
    if (shares.within_both + shares.between + shares.past_both != RANGE_STRIP)
        return false;

    unsigned *counts = verdicts->counts;
    memset(counts, 0, sizeof verdicts->counts);
    counts[block->within_both] += (unsigned)shares.within_both;
    counts[block->between] += (unsigned)shares.between;
    counts[LANE_FORBIDDEN] += (unsigned)shares.past_both;
    bool deviates = counts[LANE_DEVIATES] + counts[LANE_UNDEFINED_DEVIATES];
    verdicts->largest =
        block->within_both == LANE_CLEAN ? error_at(block, shares.largest_finite) : -1;
    verdicts->worst_forbidden =
        counts[LANE_FORBIDDEN] ? error_at(block, isnan(largest) ? boundless : largest) : -1;
    verdicts->worst_deviating = deviates ? error_at(block, shares.largest_between) : -1;
    return true;
}
