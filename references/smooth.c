#include "references/smooth.h"

#include "references/vectorize.h"

#include <math.h>
#include <string.h>

bool smooth_prepare(SmoothBlock *block, const StripRule *rule, const Approximation *approximation)
{
    if (approximation->method != BY_CUBIC)
        return false;
    const double *terms = approximation->terms;
    double size = fabs(terms[0]), swing = fabs(terms[1]) + fabs(terms[2]) + fabs(terms[3]);
    double doubt = rule->margin + (size + swing) * SCREEN_MARGIN, ulp = dtype_gap(DTYPE_F32, size);
    /* A count of steps is a distance only while it stays in the binade. */
    double room = swing + 2 * doubt + (rule->own.counts_steps ? (rule->own.outer + 1) * ulp : 0);
    if (!(size > 0x1p-120 && size - room > 0x1p23 * ulp && size + room < 0x1p24 * ulp &&
          size + room < 0x1.ffp127))
        return false;

    const Reach own = rule->undefined ? (Reach){ INFINITY, INFINITY } : rule->own;
    const bool own_is_looser =
        own.absolute + own.inner * ulp >= rule->portable.absolute + rule->portable.inner * ulp;
    const Reach *tight = own_is_looser ? &rule->portable : &own;
    const Reach *loose = own_is_looser ? &own : &rule->portable;
    *block = (SmoothBlock){
        { terms[0], terms[1], terms[2], terms[3] },
        doubt,
        1 / ulp,
        { tight->absolute + tight->inner * ulp - doubt,
          tight->absolute + tight->outer * ulp + doubt },
        { loose->absolute + loose->inner * ulp - doubt,
          loose->absolute + loose->outer * ulp + doubt },
        rule->undefined ? LANE_UNDEFINED : LANE_CLEAN,
        rule->undefined                   ? LANE_UNDEFINED_DEVIATES
        : own_is_looser || rule->advisory ? LANE_DEVIATES
                                          : LANE_FORBIDDEN,
        LANE_FORBIDDEN,
    };
    return true;
}

/* `largest` is NaN if any result is not finite. */
VECTOR_BODY void find_distances_body(const double *terms, int first,
                                     const uint32_t *restrict results, double *restrict distances,
                                     double *largest)
{
    const double c0 = terms[0], c1 = terms[1], c2 = terms[2], c3 = terms[3];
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
           (const double *terms, int first, const uint32_t *results, double *distances,
            double *largest),
           (terms, first, results, distances, largest))

typedef struct {
    double within_both, between, past_both;
    double largest_between;
} Shares;

VECTOR_BODY void share_out_body(const SmoothBlock *block, const double *distances, Shares *shares)
{
    const double tight_in = block->tight.inside, tight_out = block->tight.outside;
    const double loose_in = block->loose.inside, loose_out = block->loose.outside;
    const double both_out = tight_out > loose_out ? tight_out : loose_out;
    double within = 0, between = 0, past = 0, largest = -1;
#pragma omp simd reduction(max : largest) reduction(+ : within, between, past)
    for (int i = 0; i < RANGE_STRIP; i++) {
        double distance = distances[i], inside_loose = distance < loose_in ? distance : -1;
        within += distance < tight_in ? 1.0 : 0.0;
        between += inside_loose > tight_out ? 1.0 : 0.0;
        past += distance > both_out ? 1.0 : 0.0;
        largest = largest > inside_loose ? largest : inside_loose;
    }
    *shares = (Shares){ within, between, past, largest };
}
VECTORIZED(share_out, (const SmoothBlock *block, const double *distances, Shares *shares),
           (block, distances, shares))

bool smooth_sort(const SmoothBlock *block, unsigned strip, const uint32_t *results,
                 StripVerdicts *verdicts)
{
    double largest;
    find_distances(block->terms, (int)strip * RANGE_STRIP, results, verdicts->errors, &largest);
    Shares shares = { .within_both = RANGE_STRIP };
    if (isnan(largest))
        return false;
    if (largest >= block->tight.inside)
        share_out(block, verdicts->errors, &shares);
    if (shares.within_both + shares.between + shares.past_both != RANGE_STRIP)
        return false;

    unsigned *counts = verdicts->counts;
    memset(counts, 0, sizeof verdicts->counts);
    counts[block->within_both] += (unsigned)shares.within_both;
    counts[block->between] += (unsigned)shares.between;
    counts[block->past_both] += (unsigned)shares.past_both;
    double error = (largest + block->doubt) * block->per_ulp;
    verdicts->largest = block->within_both == LANE_CLEAN ? error : -1;
    verdicts->worst_forbidden = counts[LANE_FORBIDDEN] ? error : -1;
    verdicts->worst_deviating = counts[LANE_DEVIATES] + counts[LANE_UNDEFINED_DEVIATES]
                                    ? (shares.largest_between + block->doubt) * block->per_ulp
                                    : -1;
    return true;
}
