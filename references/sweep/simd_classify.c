#include "references/sweep/simd_classify.h"

#include "base/vectorize.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Conditions are joined with & and |, since a branch would keep a loop from being vectorised. */

/* Between these sizes of result, no rule about zeros or overflow applies. Above the third, every
 * bound has overflowed. */
static const double smallest_plain = 0x1p-145, largest_plain = 0x1.ffp127, overflowed = 0x1p129;

VECTOR_BODY double smaller(double a, double b)
{
    return a < b ? a : b;
}

VECTOR_BODY double larger(double a, double b)
{
    return a > b ? a : b;
}

/* The power of two at or below a size, or the smallest normal f32. */
VECTOR_BODY double binade_of(double size)
{
    uint64_t bits;
    size = larger(size, FLT_MIN);
    memcpy(&bits, &size, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&size, &bits, sizeof size);
    return size;
}

/* One over a binade's ulp, without a division. */
VECTOR_BODY double per_ulp(double binade)
{
    uint64_t bits;
    memcpy(&bits, &binade, sizeof bits);
    bits = ((UINT64_C(2) * 1023 + 23) << 52) - bits;
    memcpy(&binade, &bits, sizeof binade);
    return binade;
}

/* Most strips are well within both bounds. `largest` is infinite if this one may not be. */
VECTOR_BODY void measure_body(const StripRule *rule, const double *restrict exact,
                              const float *restrict got, StripVerdicts *restrict verdicts)
{
    bool by_size = rule->undefined || rule->own.absolute > 0;
    double ulps = smaller(by_size ? INFINITY : rule->own.inner, rule->portable.inner);
    double absolute = by_size && !rule->undefined ? rule->own.absolute : INFINITY;
    double margin = rule->margin, least = smallest_plain + 2 * margin, largest = 0;
    double *restrict errors = verdicts->errors;
#pragma omp simd reduction(max : largest)
    for (int i = 0; i < RANGE_STRIP; i++) {
        double size = fabs(exact[i]), value = got[i], error_margin = margin + size * FAST_MARGIN;
        double distance = fabs(value - exact[i]) + error_margin,
               binade = binade_of(size - error_margin);
        double error = distance * per_ulp(binade);
        double steps = ((fabs(value) < binade) & (binade > FLT_MIN)) ? 2 * error : error;
        bool clean =
            (steps < ulps) & (distance < absolute) & (size > least) & (size < largest_plain);
        errors[i] = error;
        largest = larger(largest, clean ? error : INFINITY);
    }
    verdicts->largest = largest;
}
VECTORIZED(measure,
           (const StripRule *rule, const double *exact, const float *got, StripVerdicts *verdicts),
           (rule, exact, got, verdicts))

/* Truths are 1.0 or 0.0 below, multiplied for "and": compilers do not vectorise a loop that mixes
 * so many conditions in any other form. */
#define IS(condition) ((condition) ? 1.0 : 0.0)
#define EITHER larger

/* A lane's kind is stored as a power of this, so that the digits of their sum are the counts. */
enum { KIND_BITS = 9, BASE = 1 << KIND_BITS };

/* `crossed` says whether the value may be in the next binade: down here, and up in is_outside. */
VECTOR_BODY double is_inside(UlpLimits limits, double distance, double scale, double crossed)
{
    return IS((distance - limits.absolute) * scale * (1 + crossed * limits.counts_steps) <
              limits.inner);
}

/* Written so that a NaN is outside. */
VECTOR_BODY double is_outside(UlpLimits limits, double distance, double scale, double crossed)
{
    double limit = limits.outer * (1 + crossed * limits.counts_steps);
    return (1 - IS((distance - limits.absolute) * scale <= limit)) * IS(limit < INFINITY);
}

VECTOR_BODY void classify_body(const StripRule *rule, const double *restrict exact,
                               const float *restrict got, StripVerdicts *restrict verdicts)
{
    const UlpLimits own = rule->own, portable = rule->portable;
    const double margin = rule->margin, least = smallest_plain + 2 * margin;
    const double undefined = rule->undefined, finite_result = rule->finite_result;
    const double advisory = rule->advisory, may_excuse = own.inner > 0 && own.absolute == 0;
    double largest = -1, worst_forbidden = -1, worst_deviating = -1, counts = 0;
    double *restrict errors = verdicts->errors, *restrict kinds = verdicts->kinds;
    double *restrict distances = verdicts->distances;
#pragma omp simd reduction(max : largest, worst_forbidden, worst_deviating) reduction(+ : counts)
    for (int i = 0; i < RANGE_STRIP; i++) {
        double size = fabs(exact[i]), value = got[i], error_margin = margin + size * FAST_MARGIN;
        double low = binade_of(size - error_margin), high = binade_of(size + error_margin);
        double most = fabs(value - exact[i]) + error_margin,
               fewest = fabs(value - exact[i]) - error_margin;
        double low_scale = per_ulp(low), high_scale = per_ulp(high);
        double below = IS(fabs(value) < high) * IS(high > FLT_MIN),
               above = IS(fabs(value) > 2 * low);

        double plain = IS(size > least) * IS(size < largest_plain);
        double far_from_tiny = IS(size <= least) * IS(fabs(value) > 4 * least);
        double may_be_out = EITHER(plain, far_from_tiny);
        double own_flushed = IS(size < own.flushed_below) * IS(value == 0);
        double portable_flushed = IS(size < portable.flushed_below) * IS(value == 0);
        double own_in = plain * is_inside(own, most, low_scale, below);
        /* A zero in place of a subnormal result, so far off that only flushing can allow it. */
        double excused = plain * own_flushed * IS(size + error_margin < FLT_MIN) * may_excuse *
                         IS(fewest * high_scale > 4 * (own.inner + 1));
        own_in += excused;
        double own_out =
            may_be_out * (1 - own_flushed) * is_outside(own, fewest, high_scale, above);
        double portable_in = plain * is_inside(portable, most, low_scale, below);
        double portable_out =
            may_be_out * (1 - portable_flushed) * is_outside(portable, fewest, high_scale, above);

        /* Where the exact result is NaN or far past the range, one value is right. */
        double is_nan = IS(size != size), is_huge = IS(size >= overflowed);
        double matches =
            is_nan * IS(value != value) + is_huge * IS(value == copysign(INFINITY, exact[i]));
        double differs = (is_nan + is_huge - matches) * IS(fabs(value) != FLT_MAX) *
                         IS(portable.outer < INFINITY);
        /* So is the zero that the exact result is, or rounds to from far below the range.
         * A formula may promise nothing there, as for acosh(1). */
        matches += IS(own.inner + own.absolute > 0) * IS(size + margin < 0x1p-200) *
                   IS(value == 0) * IS(copysign(1, value) == copysign(1, exact[i]));
        own_in += matches;
        portable_in += matches;
        own_out += differs * IS(own.outer < INFINITY);
        portable_out += differs;

        double open = EITHER(undefined, finite_result * (is_nan + is_huge)), judged = 1 - open;
        double clean = judged * own_in * portable_in;
        double deviates = judged * (own_in * portable_out + advisory * own_out * portable_in);
        double forbidden = judged * own_out * EITHER(1 - advisory, portable_out);
        double unjudged = open * portable_in, unjudged_deviates = open * portable_out;
        double kind =
            clean +
            BASE * (deviates + BASE * (forbidden + BASE * (unjudged + BASE * unjudged_deviates)));

        double distance = smaller(most * low_scale, INFINITY);
        double error = matches + excused > 0 ? 0 : distance;
        errors[i] = error;
        distances[i] = distance;
        kinds[i] = kind;
        counts += kind;
        largest =
            larger(largest, (clean + deviates + forbidden) * IS(error < INFINITY) > 0 ? error : -1);
        worst_forbidden = larger(worst_forbidden, forbidden > 0 ? distance : -1);
        worst_deviating = larger(worst_deviating, deviates + unjudged_deviates > 0 ? distance : -1);
    }
    verdicts->counts[LANE_UNSURE] = RANGE_STRIP;
    for (int kind = 0; kind < LANE_UNSURE; kind++) {
        verdicts->counts[kind] = (uint64_t)counts >> KIND_BITS * kind & (BASE - 1);
        verdicts->counts[LANE_UNSURE] -= verdicts->counts[kind];
    }
    verdicts->largest = largest;
    verdicts->worst_forbidden = worst_forbidden;
    verdicts->worst_deviating = worst_deviating;
}
VECTORIZED(classify,
           (const StripRule *rule, const double *exact, const float *got, StripVerdicts *verdicts),
           (rule, exact, got, verdicts))

void strip_classify(const StripRule *rule, const double *exact, const float *got,
                    StripVerdicts *verdicts)
{
    /* A strip is most often like the one before it. */
    bool was_plain = verdicts->counts[LANE_CLEAN] + verdicts->counts[LANE_UNDEFINED] +
                         verdicts->counts[LANE_UNSURE] ==
                     RANGE_STRIP;
    if (was_plain)
        measure(rule, exact, got, verdicts);
    verdicts->is_uniform = was_plain && verdicts->largest < INFINITY;
    if (!verdicts->is_uniform) {
        classify(rule, exact, got, verdicts);
        return;
    }
    memset(verdicts->counts, 0, sizeof verdicts->counts);
    verdicts->counts[rule->undefined ? LANE_UNDEFINED : LANE_CLEAN] = RANGE_STRIP;
    verdicts->worst_forbidden = verdicts->worst_deviating = -1;
    if (rule->undefined)
        verdicts->largest = -1;
}

LaneKind strip_kind(const StripVerdicts *verdicts, unsigned lane)
{
    if (verdicts->is_uniform)
        return verdicts->counts[LANE_CLEAN] ? LANE_CLEAN : LANE_UNDEFINED;
    uint64_t stored = (uint64_t)verdicts->kinds[lane];
    return stored ? __builtin_ctzll(stored) / KIND_BITS : LANE_UNSURE;
}

VECTOR_BODY void compare_all_body(const uint32_t *results, bool are_floats, bool *constant)
{
    const int32_t infinity = 0x7f800000, magnitude = 0x7fffffff;
    uint32_t first = results[0], differences = 0, numbers = 0;
#pragma omp simd reduction(| : differences, numbers)
    for (int i = 0; i < RANGE_BLOCK; i++) {
        differences |= results[i] ^ first;
        numbers |= (int32_t)(results[i] & magnitude) <= infinity;
    }
    *constant = !differences || (are_floats && !numbers);
}
VECTORIZED(compare_all, (const uint32_t *results, bool are_floats, bool *constant),
           (results, are_floats, constant))

bool block_is_constant(const uint32_t *results, bool are_floats)
{
    bool constant = results[0] == results[RANGE_BLOCK - 1] || results[0] << 1 > 0xff000000;
    if (constant)
        compare_all(results, are_floats, &constant);
    return constant;
}

VECTOR_BODY void search_body(const uint32_t *results, size_t count, uint32_t bits, bool *found)
{
    uint32_t hits = 0;
#pragma omp simd reduction(| : hits)
    for (size_t i = 0; i < count; i++)
        hits |= results[i] == bits;
    *found = hits;
}
VECTORIZED(search, (const uint32_t *results, size_t count, uint32_t bits, bool *found),
           (results, count, bits, found))

bool block_holds(const uint32_t *results, size_t count, uint32_t bits)
{
    bool found;
    search(results, count, bits, &found);
    return found;
}
