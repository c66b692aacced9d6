#include "references/sweep/range.h"

#include "references/judge/alternatives.h"
#include "references/sweep/inherited_limits.h"
#include "references/sweep/smooth.h"

#include <math.h>

/* The lane with the largest estimated error of some kind, to be judged exactly at the end. */
typedef struct {
    double error;
    uint32_t input, got;
} Candidate;

typedef struct {
    ErrorStats *stats;
    const Judge *judge;
    Approximation approximation;
    StripVerdicts verdicts;
    Candidate largest, forbidden, deviating;
} SweptRange;

static void judge_each(SweptRange *range, uint32_t first, const uint32_t *results, size_t count)
{
    uint32_t inputs[RANGE_BLOCK];
    for (size_t i = 0; i < count; i++)
        inputs[i] = first + (uint32_t)i;
    stats_judge_serially(range->stats, range->judge, (const void *[]){ inputs }, results, count);
}

static Ruling judge_one(const Judge *judge, uint32_t input, uint32_t got)
{
    const double x[MAX_OPERANDS] = { dtype_decode(DTYPE_F32, input) };
    double fast_value;
    judge_fast_values(judge, &fast_value, (const double *[]){ x }, 1);
    return judge_fast(judge, (const uint64_t[MAX_OPERANDS]){ input }, x, fast_value, got);
}

/* True if the verdicts at both ends of a block also hold for every input between them, given that
 * the device returned the same value for all. The function is monotonic, so with one ulp
 * throughout, the error is largest at an end, and is smallest at one unless the value lies between
 * the exact results. */
static bool ends_decide_block(const Judge *judge, const double ends[2], double got, bool is_clean)
{
    const Stage stage = { .kind = STAGE_LENIENT };
    const double first[MAX_OPERANDS] = { ends[0] }, last[MAX_OPERANDS] = { ends[1] };
    Exact a = exact_evaluate(&stage, judge->op, DTYPE_F32, first);
    Exact b = exact_evaluate(&stage, judge->op, DTYPE_F32, last);
    if (isnan(a.base) || isnan(b.base))
        return isnan(a.base) && isnan(b.base);
    Bound bound = rule_bound(&judge->own, first), other = rule_bound(&judge->own, last);
    if (bound.kind != other.kind || a.gap != b.gap || a.prescribed != b.prescribed)
        return false;
    /* An inherited bound jumps from one input to the next, and a growing count of steps at places
     * of its own. */
    if (bound.kind == BOUND_INHERITED && !inherited_limit_between(&judge->own, ends).undefined)
        return false;
    if (bound.kind == BOUND_STEPS && bound.amount != other.amount && isfinite(got) &&
        (got != a.base || got != b.base))
        return false;
    return is_clean || (a.base == b.base && a.offset == b.offset) || !isfinite(got) ||
           (got < fmin(a.base, b.base) - a.gap) || (got > fmax(a.base, b.base) + a.gap) ||
           (got == a.base && got == b.base && a.offset * b.offset > 0);
}

/* Much of most functions' range is NaN, overflows, underflows or is saturated. */
static bool judge_constant(SweptRange *range, uint32_t first, const uint32_t *results)
{
    const Judge *judge = range->judge;
    const uint32_t last = first + RANGE_BLOCK - 1;
    const double ends[] = { dtype_decode(DTYPE_F32, first), dtype_decode(DTYPE_F32, last) };
    Dtype type = operation_result_type(judge->op, DTYPE_F32);
    if (!(isnan(ends[0]) || approximation_is_monotonic(&range->approximation, ends[1])) ||
        !block_is_constant(results, dtype_is_float(type)))
        return false;

    Ruling a = judge_one(judge, first, results[0]), b = judge_one(judge, last, results[0]);
    if (a.verdict != b.verdict || a.deviates != b.deviates ||
        !ends_decide_block(judge, ends, dtype_decode(type, results[0]),
                           a.verdict != VERDICT_FORBIDDEN && !a.deviates))
        return false;
    stats_note(range->stats, judge, a, (const uint64_t[MAX_OPERANDS]){ first }, results[0]);
    stats_note(range->stats, judge, b, (const uint64_t[MAX_OPERANDS]){ last },
               results[RANGE_BLOCK - 1]);
    stats_count(range->stats, a.verdict, a.deviates, RANGE_BLOCK);
    return true;
}

/* Returns false if vector code cannot apply the rule between these inputs. */
static bool find_ulp_limits(const AccuracyRule *rule, const double ends[2], UlpLimits *limits)
{
    /* These relaxations either concern only zeros, NaN, infinities and overflow, or have a field in
     * StripRule. */
    const unsigned understood = RELAX_MAY_FLUSH | RELAX_FINITE_OPERANDS | RELAX_FINITE_RESULT |
                                RELAX_UNSIGNED_ZERO | RELAX_NOTHING_PRESCRIBED | RELAX_EITHER_TIE |
                                RELAX_UNSIGNED_POLE | RELAX_ADVISORY | RELAX_ANY_OVERFLOW |
                                RELAX_NEAREST_OR_ZERO | RELAX_POSITIVE_ZERO | RELAX_MAY_REACH_ONE |
                                RELAX_UNSIGNED_ROOT | STRICT_SIGNED_NAN | STRICT_PLAIN_FRACT;
    Bound a = rule_bound(rule, (const double[MAX_OPERANDS]){ ends[0] });
    Bound b = rule_bound(rule, (const double[MAX_OPERANDS]){ ends[1] });
    double least = fmin(a.amount, b.amount), most = fmax(a.amount, b.amount);
    bool is_nearest = rule->rounding == ROUND_NEAREST_EVEN;
    switch (a.kind) {
    case BOUND_NONE:
        *limits = (UlpLimits){ INFINITY, INFINITY };
        break;
    case BOUND_ROUNDED:
        *limits = (UlpLimits){ is_nearest || (rule->op->flags & OPERATION_FAST_IS_EXACT) ? 0.5 : 0,
                               is_nearest ? 0.5 : 1, 0, 1 };
        break;
    case BOUND_STEPS:
        /* So many steps may cross any number of binades. */
        *limits =
            (UlpLimits){ MIN(least, 0x1p20) + 0.5, most < 0x1p20 ? most + 0.5 : INFINITY, 0, 1 };
        break;
    case BOUND_ULP:
        *limits = (UlpLimits){ least, most };
        break;
    case BOUND_ABSOLUTE:
        *limits = (UlpLimits){ 0, least == most ? 0 : INFINITY, least };
        break;
    case BOUND_RELATIVE:
        /* This holds for a normal result. Only tanh has such a bound, and it is near its operand
         * where that is small. */
        *limits = (UlpLimits){ fabs(ends[0]) > 0x1p-125 ? least * 0x1p23 : 0, most * 0x1p24 };
        break;
    case BOUND_INHERITED: {
        InheritedLimit sure = inherited_limit_between(rule, ends);
        *limits = (UlpLimits){ sure.ulps, INFINITY, sure.absolute };
        break;
    }
    default:
        return false;
    }
    if (rule->relaxations & RELAX_MAY_FLUSH)
        limits->flushed_below = 2 * dtypes[DTYPE_F32].min_normal;
    /* A tie, a fraction of 1 or a flushed operand may excuse a value that is past the bound. */
    if ((rule->relaxations & (RELAX_EITHER_TIE | RELAX_MAY_REACH_ONE)) ||
        ((rule->relaxations & RELAX_MAY_FLUSH) && fabs(ends[0]) < dtypes[DTYPE_F32].min_normal))
        limits->outer = INFINITY;
    return a.kind == b.kind && !(rule->relaxations & ~understood) &&
           !alternatives_replace_exact(rule, ends[0]);
}

static bool find_rule(const Judge *judge, uint32_t first, StripRule *rule)
{
    const double ends[] = { dtype_decode(DTYPE_F32, first),
                            dtype_decode(DTYPE_F32, first + RANGE_BLOCK - 1) };
    unsigned relaxations = judge->own.relaxations;
    BoundKind kind = rule_bound(&judge->own, (const double[MAX_OPERANDS]){ ends[0] }).kind;
    *rule = (StripRule){
        .undefined = kind == BOUND_NONE || (kind == BOUND_INHERITED &&
                                            inherited_limit_between(&judge->own, ends).undefined),
        .finite_result = relaxations & RELAX_FINITE_RESULT,
        .advisory = relaxations & RELAX_ADVISORY,
    };
    if ((relaxations & RELAX_MAY_FLUSH) && fabs(ends[0]) < dtypes[DTYPE_F32].min_normal)
        rule->undefined |= judge_one(judge, 0, 0).verdict == VERDICT_UNDEFINED ||
                           judge_one(judge, 0x80000000, 0).verdict == VERDICT_UNDEFINED;
    return operation_result_type(judge->op, DTYPE_F32) == DTYPE_F32 && isfinite(ends[0]) &&
           find_ulp_limits(&judge->own, ends, &rule->own) &&
           find_ulp_limits(&judge->portable, ends, &rule->portable);
}

/* A new record must win by a margin. The statistics only keep errors to a thousandth, and a broken
 * driver would otherwise set a record in every strip. */
static bool beats(const Candidate *candidate, double error)
{
    return error >= 0 && error > candidate->error + MAX(0x1p-11, (candidate->error - 64) / 64);
}

static void consider(Candidate *candidate, const StripVerdicts *verdicts, const double *errors,
                     double error, unsigned kinds, uint32_t first, const uint32_t *results)
{
    if (!beats(candidate, error))
        return;
    for (unsigned i = 0; i < RANGE_STRIP; i++) {
        if (errors[i] == error && (kinds >> strip_kind(verdicts, i) & 1)) {
            *candidate = (Candidate){ error, first + i, results[i] };
            return;
        }
    }
}

enum { CHECKED_LANES = 1 << LANE_CLEAN | 1 << LANE_DEVIATES | 1 << LANE_FORBIDDEN };

/* An error is overestimated where the exact result may lie either side of a power of two, or is
 * small beside the margin. Such lanes must not hide the true record among the others. */
static void correct_largest(SweptRange *range, const StripRule *rule, const double *exact,
                            uint32_t first, const uint32_t *results)
{
    StripVerdicts *verdicts = &range->verdicts;
    bool is_corrected[RANGE_STRIP] = { false };
    for (unsigned tries = 0; tries <= RANGE_STRIP; tries++) {
        unsigned top = 0;
        verdicts->largest = -1;
        for (unsigned i = 0; i < RANGE_STRIP; i++) {
            if (verdicts->errors[i] > verdicts->largest && isfinite(verdicts->errors[i]) &&
                (CHECKED_LANES >> strip_kind(verdicts, i) & 1))
                verdicts->largest = verdicts->errors[top = i];
        }
        double size = fabs(exact[top]), error_margin = rule->margin + size * FAST_MARGIN;
        double ulp = dtype_gap(DTYPE_F32, size - error_margin);
        /* Whole binades of inputs give results beside 1, so only a few of those are corrected. */
        bool is_at_edge = tries < 3 && ulp != dtype_gap(DTYPE_F32, size + error_margin);
        if (verdicts->largest < 0 || is_corrected[top] ||
            (!is_at_edge && error_margin < ulp * 0x1p-11))
            return;
        double error = judge_one(range->judge, first + top, results[top]).error;
        verdicts->errors[top] = MIN(verdicts->errors[top], error);
        is_corrected[top] = true;
    }
}

static void count_lanes(ErrorStats *stats, const unsigned *counts)
{
    stats_count(stats, VERDICT_ALLOWED, false, counts[LANE_CLEAN]);
    stats_count(stats, VERDICT_ALLOWED, true, counts[LANE_DEVIATES]);
    stats_count(stats, VERDICT_FORBIDDEN, false, counts[LANE_FORBIDDEN]);
    stats_count(stats, VERDICT_UNDEFINED, false, counts[LANE_UNDEFINED]);
    stats_count(stats, VERDICT_UNDEFINED, true, counts[LANE_UNDEFINED_DEVIATES]);
}

/* False if the strip needs a closer look, as one that holds a new record does. */
static bool judge_smoothly(SweptRange *range, const SmoothBlock *block, unsigned strip,
                           const uint32_t *results)
{
    StripVerdicts *verdicts = &range->verdicts;
    if (!smooth_classify(block, strip, results, verdicts) ||
        beats(&range->largest, verdicts->largest) ||
        beats(&range->forbidden, verdicts->worst_forbidden) ||
        beats(&range->deviating, verdicts->worst_deviating))
        return false;
    count_lanes(range->stats, verdicts->counts);
    return true;
}

static void judge_strip(SweptRange *range, const StripRule *rule, unsigned strip, uint32_t first,
                        const uint32_t *results)
{
    double exact[RANGE_STRIP];
    float got[RANGE_STRIP];
    approximation_strip(&range->approximation, strip, exact);
    memcpy(got, results, sizeof got);
    StripVerdicts *verdicts = &range->verdicts;
    strip_classify(rule, exact, got, verdicts);

    const unsigned *counts = verdicts->counts;
    ErrorStats *stats = range->stats;
    count_lanes(stats, counts);
    for (unsigned i = 0, left = counts[LANE_UNSURE]; left; i++) {
        if (strip_kind(verdicts, i) == LANE_UNSURE) {
            const uint64_t operands[MAX_OPERANDS] = { first + i };
            Ruling ruling = judge_one(range->judge, first + i, results[i]);
            stats_note(stats, range->judge, ruling, operands, results[i]);
            stats_count(stats, ruling.verdict, ruling.deviates, 1);
            left--;
        }
    }
    if (beats(&range->largest, verdicts->largest))
        correct_largest(range, rule, exact, first, results);
    consider(&range->largest, verdicts, verdicts->errors, verdicts->largest, CHECKED_LANES, first,
             results);
    consider(&range->forbidden, verdicts, verdicts->distances, verdicts->worst_forbidden,
             1 << LANE_FORBIDDEN, first, results);
    consider(&range->deviating, verdicts, verdicts->distances, verdicts->worst_deviating,
             1 << LANE_DEVIATES | 1 << LANE_UNDEFINED_DEVIATES, first, results);
}

static void judge_block(SweptRange *range, uint32_t first, const uint32_t *results)
{
    /* These blocks begin with a zero or an infinity, which is unlike its neighbours. */
    bool has_special = first << 1 == 0 || first << 1 == 0xff000000;
    StripRule rule;
    if (!has_special && judge_constant(range, first, results))
        return;
    if (has_special || !find_rule(range->judge, first, &rule)) {
        judge_each(range, first, results, RANGE_BLOCK);
        return;
    }
    approximation_move(&range->approximation, first);
    rule.margin = range->approximation.margin;
    SmoothBlock smooth;
    bool is_smooth = smooth_prepare(&smooth, &rule, &range->approximation);
    for (unsigned at = 0; at < RANGE_BLOCK; at += RANGE_STRIP) {
        if (!is_smooth || !judge_smoothly(range, &smooth, at / RANGE_STRIP, results + at))
            judge_strip(range, &rule, at / RANGE_STRIP, first + at, results + at);
    }
}

static void settle_candidates(SweptRange *range)
{
    Candidate *candidates[] = { &range->largest, &range->forbidden, &range->deviating };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        const uint64_t operands[MAX_OPERANDS] = { candidates[i]->input };
        uint32_t got = candidates[i]->got;
        if (candidates[i]->error >= 0)
            stats_note(range->stats, range->judge,
                       judge_one(range->judge, candidates[i]->input, got), operands, got);
        candidates[i]->error = -1;
    }
}

void stats_judge_range(ErrorStats *stats, const Judge *judge, uint32_t first,
                       const uint32_t *results, size_t count)
{
    const uint32_t binade = 1 << 23;
    SweptRange range = { stats, judge, .largest.error = -1, .forbidden.error = -1,
                         .deviating.error = -1 };
    approximation_init(&range.approximation, judge->op);
    for (size_t done = 0, size; done < count; done += size) {
        uint32_t at = first + (uint32_t)done;
        size = MIN(count - done, RANGE_BLOCK - at % RANGE_BLOCK);
        if (size == RANGE_BLOCK)
            judge_block(&range, at, results + done);
        else
            judge_each(&range, at, results + done, size);
        if (done + size == count || (at + size) % binade == 0)
            settle_candidates(&range);
    }
}
