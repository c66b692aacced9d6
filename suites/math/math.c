/* Calls each of the API's math builtins, and has the contract judge every result. */
#include "references/judge/narrowing.h"
#include "references/sweep/pairs.h"
#include "references/sweep/range.h"
#include "suites/lib/sweep.h"
#include "suites/math/both_results.h"
#include "suites/math/kernels.h"
#include "suites/math/launch.h"

#include <math.h>

enum { SEARCH_ROUNDS = 4 };

/* Turns an f32 into one that holds an integer of the type. That integer converts to f32 exactly,
 * because rounding on the way is the subject of the convert suite. */
static uint64_t as_whole(Dtype type, uint64_t bits, Random *random)
{
    bool is_signed = dtype_in(type, TYPES_SIGNED);
    int digits = type == DTYPE_BOOL ? 1 : (int)dtype_width(type) - is_signed;
    double value = dtype_decode(DTYPE_F32, bits), end = ldexp(1, digits);
    if (isinf(value)) {
        value = value < 0 && is_signed ? -end : nextafter(end, 0);
    } else if (!(fabs(value) >= 1 && fabs(value) < end) && value != 0 &&
               !(is_signed && value == -end)) {
        int width = 1 + (int)random_below(random, (uint64_t)digits);
        value = ldexp(random_fraction(random), width) * (bits >> 31 ? -1 : 1);
    }
    /* Adding zero turns -0 into +0. */
    return dtype_encode(DTYPE_F32, trunc(is_signed ? value : fabs(value)) + 0, ROUND_TOWARD_ZERO);
}

/* Changes the operands into those that the variant's kernel passes to the builtin. */
static void apply_variant(const MathLaunch *launch, MathInputs *inputs, Random *random)
{
    const MathCase *test = launch->test;
    for (unsigned k = 0; test->variant != VARIANT_PLAIN && k < test->function->arity; k++) {
        Array *operand = inputs->operands[k];
        for (size_t i = 0; i < inputs->count; i++) {
            uint64_t bits = array_get(operand, test->scalars >> k & 1 ? i - i % test->lanes : i);
            if (launch->literal && launch->literal->operand == k)
                bits = launch->literal->bits;
            else if (test->variant == VARIANT_SAME && k == 1)
                bits = array_get(inputs->operands[0], i);
            else if (test->variant == VARIANT_INTEGERS)
                bits = as_whole(test->type, bits, random);
            array_set(operand, i, bits);
        }
    }
}

static void run_inputs(CaseRun *run, const MathLaunch *launch, MathInputs *inputs,
                       ErrorStats *stats)
{
    /* Small parts keep the supervisor's wait for progress short. Every width divides this size. */
    const size_t part = (size_t)48 * 4099;
    apply_variant(launch, inputs, &run->random);
    for (size_t first = 0; first < inputs->count; first += part) {
        MathOutputs outputs =
            math_launch(run, launch, inputs, first, MIN(part, inputs->count - first), stats);
        run_check(run, outputs.results, outputs.oracle);
    }
}

/* From the full depth on, the samples are followed by a search around the worst of them. */
static void run_samples(CaseRun *run, const MathLaunch *launch, ErrorStats *total)
{
    const MathCase *test = launch->test;
    const Judge *judge = launch->judge;
    bool one_free = judge->op->arity == 2 && !(judge->op->flags & OPERATION_INTEGER_LAST) &&
                    (launch->literal || test->variant == VARIANT_SAME);
    unsigned share = launch->literal ? 16 : test->variant == VARIANT_PLAIN ? 1 : 4;
    MathRequest request = { test->function, judge->type, test->lanes, run->depth, one_free, share };
    g_auto(MathInputs) inputs = math_inputs(&request, &run->random);
    ErrorStats stats = { 0 };
    run_inputs(run, launch, &inputs, &stats);

    bool searches = run->depth > DEPTH_QUICK && !inputs.is_complete;
    for (unsigned round = 0; searches && round < SEARCH_ROUNDS; round++) {
        const Worst *worst = stats.forbidden ? &stats.worst_forbidden : &stats.largest_errors;
        if (!stats.forbidden && (!worst->count || worst->samples[0].error == 0))
            break;
        g_auto(MathInputs) nearby = math_inputs_near(judge, worst, &run->random);
        run_inputs(run, launch, &nearby, &stats);
    }
    stats_merge(total, &stats);
}

/* The host lists every input of the run's range. In a pair, the first operand has the high bits. */
static void run_counted(CaseRun *run, const MathLaunch *launch, ErrorStats *stats)
{
    enum { PART = 48 << 14 };
    const Judge *judge = launch->judge;
    unsigned arity = judge->op->arity, width = dtype_width(judge->type);
    unsigned lanes = launch->test->lanes;
    uint64_t end = run->range.last + 1;
    g_auto(MathInputs) inputs = math_inputs_new(judge->op, judge->type, PART);

    for (uint64_t first = run->range.first; run_sweep_goes_on(run, first); first += PART) {
        /* The last vector is filled up with repeats, which are not judged. */
        size_t count = MIN(end - first, PART), padded = (count + lanes - 1) / lanes * lanes;
        for (unsigned k = 0; k < arity; k++) {
            for (size_t i = 0; i < padded; i++)
                array_set(inputs.operands[k], i,
                          (first + MIN(i, count - 1)) >> (arity - 1 - k) * width);
        }
        MathOutputs outputs = math_launch(run, launch, &inputs, 0, padded, stats);
        outputs.oracle->padding = padded - count;
        run_check(run, outputs.results, outputs.oracle);
    }
}

static void judge_swept(ErrorStats *stats, const void *subject, uint32_t first, const void *results,
                        size_t count)
{
    const Judge *judge = subject;
    if (judge->op->arity == 2)
        stats_judge_pairs(stats, judge, first, results, count);
    else
        stats_judge_range(stats, judge, first, results, count);
}

static void report_unwritten(CaseRun *run, const void *judge, const uint64_t *operands)
{
    run_report_unwritten(run, judge, operands);
}

static void run_swept(CaseRun *run, const MathLaunch *launch, ErrorStats *stats)
{
    const Judge *judge = launch->judge;
    const Sweep sweep = {
        .in_pairs = judge->op->arity == 2,
        .result_type = operation_result_type(judge->op, judge->type),
        .lanes = launch->test->lanes,
        .judge = judge_swept,
        .report_unwritten = report_unwritten,
        .subject = judge,
    };
    sweep_run(run, &sweep, stats);
}

/* A sweep never puts unlike values in one vector, so a vector case first runs the shuffled samples.
 * They are counted only if one fails, so that the counts of a pass add up to the range's size. */
static void run_exhaustively(CaseRun *run, const MathLaunch *launch, ErrorStats *stats)
{
    ErrorStats samples = { 0 };
    if (launch->test->lanes > 1 && run->starts_whole_sweep)
        run_samples(run, launch, &samples);
    if (samples.forbidden)
        stats_merge(stats, &samples);
    if (run->starts_whole_sweep)
        both_results_check(run, launch->test, stats);
    if (!sweep_begin(run, launch->judge->op->arity * dtype_width(launch->judge->type)))
        return;
    /* A reproducer must contain its inputs, so they cannot be made on the device. */
    if (launch->test->coverage == COVERAGE_SWEPT && !run->repro_hooks)
        run_swept(run, launch, stats);
    else
        run_counted(run, launch, stats);
    sweep_end(run);
}

static void run_only(CaseRun *run, const MathLaunch *launch, ErrorStats *stats)
{
    const Judge *judge = launch->judge;
    g_auto(MathInputs) vector = math_inputs_new(judge->op, judge->type, launch->test->lanes);
    for (unsigned k = 0; k < judge->op->arity; k++) {
        for (size_t lane = 0; lane < vector.count; lane++)
            array_set(vector.operands[k], lane, run->only_operands[lane * MAX_OPERANDS + k]);
    }
    run_inputs(run, launch, &vector, stats);
}

static void run_case(const void *spec, CaseRun *run)
{
    const MathCase *test = spec;
    Judge native, narrowed;
    const Judge *judge = &native;
    if (test->variant == VARIANT_FAST)
        run->contract = contract_fast(run->contract);
    run_init_judge(run, &native, test->function->name, math_computed_type(test), test->lanes);
    if (test->variant == VARIANT_VIA_F32) {
        narrowing_init(&narrowed, &native, test->type);
        judge = &narrowed;
    }

    MathLiteral literals[MATH_MAX_LITERALS];
    unsigned count = math_literals(test, literals);
    bool is_sampled = !run->only_operands && test->coverage == COVERAGE_SAMPLED;
    ErrorStats stats = { 0 };
    for (unsigned i = 0; i < MAX(count, 1); i++) {
        const MathLaunch launch = { test, judge, i, count ? &literals[i] : NULL };
        if (run->only_operands)
            run_only(run, &launch, &stats);
        else if (is_sampled)
            run_samples(run, &launch, &stats);
        else
            run_exhaustively(run, &launch, &stats);
    }
    /* A case that has already failed would only count the same wrong values twice. */
    if (is_sampled && !stats.forbidden && !run->result.forbidden)
        both_results_check(run, test, &stats);
    case_result_add_stats(&run->result, judge, &stats);
}

const Suite suite_math = { "math", math_list_cases, math_add_kernels, run_case };
