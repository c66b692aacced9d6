/* Within a binade, a conversion's bits climb like a staircase of even steps. conversion_allowed
 * gives a block's two ends; if the staircase joins them, it gives everything in between. */
#include "references/sweep/conversion_range.h"

#include "base/steps.h"
#include "base/vectorize.h"

#include <math.h>

/* A block starts at a multiple of its size, and is compared a strip at a time. */
enum { BLOCK = 4096, STRIP = 512 };

typedef struct {
    uint64_t digits, direction; /* the first operand's significand, and 1 or -1 */
    uint64_t dropped, bias, to_even;
    uint64_t raised, flip; /* a step is 2^raised, downward if `flip` is all ones */
    uint64_t offset, mask;
} Stairs;

/* The results that one rule allows throughout a block. */
typedef struct {
    Stairs inner, outer;
    uint64_t undefined, or_zero;
    uint64_t nan_above; /* the size of pattern above which any passes, being NaN */
} AllowedBand;

VECTOR_BODY uint64_t stair(const Stairs *stairs, uint64_t digits)
{
    uint64_t odd = digits >> stairs->dropped & stairs->to_even;
    uint64_t units = (digits + stairs->bias + odd) >> stairs->dropped;
    return (((units << stairs->raised) ^ stairs->flip) + stairs->offset) & stairs->mask;
}

static bool build_stairs(Stairs *stairs, const ConversionRule *rule, uint32_t first, bool is_outer,
                         uint64_t start, uint64_t end)
{
    Dtype from = rule->conversion.from, to = rule->conversion.to;
    *stairs = (Stairs){ .offset = start, .mask = dtype_mask(to) };
    if (start == end)
        return true;
    double value = dtype_decode(from, first), last = dtype_decode(from, first + BLOCK - 1);
    double smallest = fmin(fabs(value), fabs(last));
    if (!isfinite(value) || !isfinite(last) || smallest == 0)
        return false;

    ConversionGrid grid = conversion_grid(rule);
    double spacing = from == DTYPE_F32 ? dtype_gap(from, value) : 1;
    int dropped = -ilogb(spacing), raised = 0;
    if (dtype_is_float(to)) {
        dropped += MAX(ilogb(smallest), dtypes[to].min_exponent) - grid.precision + 1;
        raised = dtypes[to].precision - grid.precision;
    }
    raised += MAX(-dropped, 0);
    if (raised > 52)
        return false;
    stairs->digits = (uint64_t)(fabs(value) / spacing);
    stairs->direction = fabs(last) > fabs(value) ? 1 : UINT64_MAX;
    stairs->dropped = (uint64_t)CLAMP(dropped, 0, 40);
    stairs->raised = (uint64_t)raised;
    stairs->flip = value < 0 && !dtype_is_float(to) ? UINT64_MAX : 0;

    uint64_t rest = (UINT64_C(1) << stairs->dropped) - 1;
    bool outward = grid.rounding == ROUND_EITHER
                       ? is_outer
                       : grid.rounding == (value < 0 ? ROUND_DOWN : ROUND_UP);
    stairs->to_even = rest && grid.rounding == ROUND_NEAREST_EVEN;
    stairs->bias = stairs->to_even ? rest / 2 : outward ? rest : 0;
    stairs->offset += start - stair(stairs, stairs->digits);
    return stair(stairs, stairs->digits + stairs->direction * (BLOCK - 1)) == end;
}

static bool build_band(AllowedBand *band, const ConversionRule *rule, uint32_t first)
{
    Dtype to = rule->conversion.to;
    ConversionResults a = conversion_allowed(rule, first);
    ConversionResults b = conversion_allowed(rule, first + BLOCK - 1);
    bool is_nan = isnan(dtype_decode(to, a.outer));
    uint64_t last_number = dtypes[to].max_bits + (dtypes[to].specials == SPECIALS_IEEE);
    *band =
        (AllowedBand){ .undefined = a.undefined,
                       .or_zero = a.or_zero,
                       .nan_above = is_nan && dtypes[to].specials != SPECIALS_FNUZ ? last_number
                                                                                   : UINT64_MAX };
    if (a.undefined || b.undefined)
        return a.undefined == b.undefined;
    return a.or_zero == b.or_zero && is_nan == (isnan(dtype_decode(to, b.outer)) != 0) &&
           build_stairs(&band->inner, rule, first, false, a.inner, b.inner) &&
           build_stairs(&band->outer, rule, first, true, a.outer, b.outer);
}

VECTOR_BODY void widen_body(const void *results, unsigned bytes, uint64_t *restrict got)
{
#define WIDEN(type)                                                                                \
    _Pragma("omp simd") for (int i = 0; i < STRIP; i++) got[i] = ((const type *)results)[i]
    if (bytes == 1) {
        WIDEN(uint8_t);
    } else if (bytes == 2) {
        WIDEN(uint16_t);
    } else if (bytes == 4) {
        WIDEN(uint32_t);
    } else {
        WIDEN(uint64_t);
    }
}
VECTORIZED(widen, (const void *results, unsigned bytes, uint64_t *got), (results, bytes, got))

VECTOR_BODY void follow_body(const Stairs *given, unsigned at, const uint64_t *got, bool *on_stairs)
{
    const Stairs stairs = *given;
    uint64_t digits = stairs.digits + stairs.direction * at, differences = 0;
#pragma omp simd reduction(| : differences) linear(digits : stairs.direction)
    for (int i = 0; i < STRIP; i++) {
        differences |= got[i] ^ stair(&stairs, digits);
        digits += stairs.direction;
    }
    *on_stairs = !differences;
}
VECTORIZED(follow, (const Stairs *stairs, unsigned at, const uint64_t *got, bool *on_stairs),
           (stairs, at, got, on_stairs))

/* Sets `bit` in the mark of each result that lies outside. */
VECTOR_BODY void mark_body(const AllowedBand *given, unsigned at, uint64_t size_mask, uint64_t bit,
                           const uint64_t *restrict got, uint64_t *restrict marks)
{
    const Stairs inner = given->inner, outer = given->outer;
    const uint64_t not_zero = !given->or_zero, nan_above = given->nan_above;
    /* Stairs that stay level have no digits, and either of the two may be level. */
    const uint64_t direction = inner.direction | outer.direction;
    const uint64_t inner_moves = inner.direction ? UINT64_MAX : 0;
    const uint64_t outer_moves = outer.direction ? UINT64_MAX : 0;
    uint64_t digits = (inner.digits | outer.digits) + direction * at;
#pragma omp simd linear(digits : direction)
    for (int i = 0; i < STRIP; i++) {
        uint64_t low = stair(&inner, digits & inner_moves),
                 high = stair(&outer, digits & outer_moves);
        uint64_t size = got[i] & size_mask, outside = got[i] - low > high - low ? bit : 0;
        outside = size > nan_above ? 0 : outside;
        marks[i] |= (size | not_zero) ? outside : 0;
        digits += direction;
    }
}
VECTORIZED(mark,
           (const AllowedBand *band, unsigned at, uint64_t size_mask, uint64_t bit,
            const uint64_t *got, uint64_t *marks),
           (band, at, size_mask, bit, got, marks))

enum { FORBIDDEN = 1, DEVIATES = 2 };

/* How far each result of a strip is from the exact one, and the furthest with each mark. */
typedef struct {
    uint64_t steps[STRIP];
    uint64_t forbidden, deviating;
} Distances;

VECTOR_BODY void measure_body(const Stairs *given, unsigned at, StepScale scale,
                              const uint64_t *restrict got, const uint64_t *restrict marks,
                              Distances *restrict distances)
{
    const Stairs stairs = *given;
    uint64_t digits = stairs.digits + stairs.direction * at, forbidden = 0, deviating = 0;
#pragma omp simd reduction(max : forbidden, deviating) linear(digits : stairs.direction)
    for (int i = 0; i < STRIP; i++) {
        uint64_t steps = steps_apart(scale, got[i], stair(&stairs, digits));
        uint64_t if_forbidden = steps & -(marks[i] & FORBIDDEN);
        uint64_t if_deviating = steps & -(marks[i] >> 1 & ~marks[i]);
        distances->steps[i] = steps;
        forbidden = forbidden > if_forbidden ? forbidden : if_forbidden;
        deviating = deviating > if_deviating ? deviating : if_deviating;
        digits += stairs.direction;
    }
    distances->forbidden = forbidden;
    distances->deviating = deviating;
}
VECTORIZED(measure,
           (const Stairs *stairs, unsigned at, StepScale scale, const uint64_t *got,
            const uint64_t *marks, Distances *distances),
           (stairs, at, scale, got, marks, distances))

typedef struct {
    ErrorStats *stats;
    const ConversionRule *own, *portable;
    AllowedBand allowed, strict;
} ConversionRange;

static void judge_one(const ConversionRange *range, uint32_t operand, uint64_t got)
{
    Ruling ruling = conversion_judge(range->own, range->portable, operand, got);
    stats_count(range->stats, ruling.verdict, ruling.deviates, 1);
    stats_note_example(range->stats, ruling, (const uint64_t[MAX_OPERANDS]){ operand }, got);
}

static bool are_same_stairs(const Stairs *a, const Stairs *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Sends to the judge those marked results that are far enough off to be kept as examples. */
static void note_furthest(const ConversionRange *range, uint32_t first, uint64_t mark,
                          const uint64_t *got, const uint64_t *marks, const Distances *distances)
{
    ErrorStats *stats = range->stats;
    const Worst *worst = mark == FORBIDDEN ? &stats->worst_forbidden : &stats->worst_deviating;
    uint64_t furthest = mark == FORBIDDEN ? distances->forbidden : distances->deviating;
    if (!worst_is_outdone(worst, steps_as_distance(furthest)))
        return;

    /* A broken driver can set a new record with every result, so only the strip's best few are
     * worth the judge's time. */
    unsigned lanes[STATS_SAMPLES + 1], count = 0;
    for (unsigned i = 0; i < STRIP; i++) {
        if ((marks[i] & FORBIDDEN ? FORBIDDEN : marks[i]) != mark)
            continue;
        unsigned place = count;
        for (; place > 0 && distances->steps[i] > distances->steps[lanes[place - 1]]; place--)
            lanes[place] = lanes[place - 1];
        lanes[place] = i;
        count = MIN(count + 1, STATS_SAMPLES);
    }
    for (unsigned i = 0; i < count; i++) {
        const uint64_t operands[MAX_OPERANDS] = { first + lanes[i] };
        uint64_t result = got[lanes[i]];
        stats_note_example(stats,
                           conversion_judge(range->own, range->portable, operands[0], result),
                           operands, result);
    }
}

static void judge_strip(const ConversionRange *range, uint32_t block, unsigned at,
                        const void *results)
{
    const AllowedBand *allowed = &range->allowed, *strict = &range->strict;
    Dtype to = range->own->conversion.to;
    Verdict verdict = allowed->undefined ? VERDICT_UNDEFINED : VERDICT_ALLOWED;
    ErrorStats *stats = range->stats;
    uint64_t got[STRIP];
    widen(results, dtype_bytes(to), got);
    bool is_clean = allowed->undefined || are_same_stairs(&allowed->inner, &strict->inner);
    if (is_clean)
        follow(&strict->inner, at, got, &is_clean);
    if (is_clean) {
        stats_count(stats, verdict, false, STRIP);
        return;
    }

    bool has_two_zeros = dtype_is_float(to) && dtypes[to].specials != SPECIALS_FNUZ;
    uint64_t size_mask = dtype_mask(to) >> has_two_zeros, marks[STRIP] = { 0 };
    if (!allowed->undefined)
        mark(allowed, at, size_mask, FORBIDDEN, got, marks);
    if (!strict->undefined)
        mark(strict, at, size_mask, DEVIATES, got, marks);
    uint64_t forbidden = 0, deviating = 0;
#pragma omp simd reduction(+ : forbidden, deviating)
    for (int i = 0; i < STRIP; i++) {
        forbidden += marks[i] & FORBIDDEN;
        deviating += marks[i] >> 1 & ~marks[i];
    }
    Distances distances;
    measure(&strict->inner, at, step_scale(to), got, marks, &distances);
    if (forbidden)
        note_furthest(range, block + at, FORBIDDEN, got, marks, &distances);
    if (deviating)
        note_furthest(range, block + at, DEVIATES, got, marks, &distances);
    stats_count(stats, VERDICT_FORBIDDEN, false, forbidden);
    stats_count(stats, verdict, true, deviating);
    stats_count(stats, verdict, false, STRIP - forbidden - deviating);
}

void stats_judge_conversions(ErrorStats *stats, const ConversionRule *own,
                             const ConversionRule *portable, uint32_t first, const void *results,
                             size_t count)
{
    ConversionRange range = { stats, own, portable };
    Dtype to = own->conversion.to;
    g_assert(dtype_width(to) % 8 == 0);
    for (size_t done = 0, size; done < count; done += size) {
        uint32_t at = first + (uint32_t)done;
        const char *block = (const char *)results + done * dtype_bytes(to);
        size = MIN(count - done, BLOCK - at % BLOCK);
        if (size == BLOCK && build_band(&range.allowed, own, at) &&
            build_band(&range.strict, portable, at)) {
            for (unsigned strip = 0; strip < BLOCK; strip += STRIP)
                judge_strip(&range, at, strip, block + (size_t)strip * dtype_bytes(to));
        } else {
            for (unsigned i = 0; i < size; i++)
                judge_one(&range, at + i, dtype_load(to, block, i));
        }
    }
}
