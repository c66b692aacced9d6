/* Each of the API's math builtins, judged value by value against the contract. */
#include "references/judge/narrowing.h"
#include "references/sweep/pairs.h"
#include "references/sweep/range.h"
#include "suites/lib/sweep.h"
#include "suites/math/both_results.h"

#include <math.h>

enum { SEARCH_ROUNDS = 4 };

/* One of a case's kernels at work. */
typedef struct {
    const MathCase *test;
    const Judge *judge;
    unsigned kernel;
    const MathLiteral *literal; /* or NULL */
    size_t threads;
    Argument arguments[2 + MAX_OPERANDS];
} MathLaunch;

static void launch_into(CaseRun *run, Buffer *results, void *context)
{
    MathLaunch *launch = context;
    launch->arguments[0] = buffer_argument(results);
    run_launch(run, launch->kernel, launch->threads, launch->arguments);
}

/* An f32 holding an integer of the type. Rounding on the way to f32 is the convert suite's
 * subject, so every one is exact. */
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
    /* Adding zero takes the sign from -0. */
    return dtype_encode(DTYPE_F32, trunc(is_signed ? value : fabs(value)) + 0, ROUND_TOWARD_ZERO);
}

/* Makes the operands what the kernel will see. */
static void conform(const MathLaunch *launch, MathInputs *inputs, Random *random)
{
    const MathCase *test = launch->test;
    for (unsigned k = 0; k < launch->judge->op->arity; k++) {
        Dtype type = operation_operand_type(launch->judge->op, launch->judge->type, k);
        void *column = inputs->operands[k];
        for (size_t i = 0; test->variant != VARIANT_PLAIN && i < inputs->count; i++) {
            uint64_t bits =
                dtype_load(type, column, test->scalars >> k & 1 ? i - i % test->lanes : i);
            if (launch->literal && launch->literal->operand == k)
                bits = launch->literal->bits;
            else if (test->variant == VARIANT_SAME && k == 1)
                bits = dtype_load(type, inputs->operands[0], i);
            else if (test->variant == VARIANT_INTEGERS)
                bits = as_whole(test->type, bits, random);
            dtype_store(type, column, i, bits);
        }
    }
}

static Buffer *integer_input(CaseRun *run, const char *name, Dtype type, size_t count,
                             const void *floats)
{
    g_autofree void *integers = g_malloc_n(count, dtype_bytes(type));
    for (size_t i = 0; i < count; i++) {
        double value = dtype_decode(DTYPE_F32, dtype_load(DTYPE_F32, floats, i));
        dtype_store(type, integers, i, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
    }
    return run_input(run, name, type, count, integers);
}

static void run_part(CaseRun *run, MathLaunch *launch, const MathInputs *inputs, size_t first,
                     size_t count, ErrorStats *stats)
{
    const Judge *judge = launch->judge;
    ShrinkAxis vectors = { count / launch->test->lanes, launch->test->lanes };
    run_narrow(run, &vectors, 1);
    first += vectors.first * vectors.stride;
    count = vectors.count * vectors.stride;
    launch->threads = launch->arguments[1].bits = vectors.count;
    Buffer *tensors[MAX_OPERANDS];
    const void *operands[MAX_OPERANDS] = { 0 };
    unsigned arity = judge->op->arity;
    for (unsigned k = 0; k < arity; k++) {
        Dtype type = operation_operand_type(judge->op, judge->type, k);
        const char *name = math_operand_names[k];
        operands[k] = (const char *)inputs->operands[k] + first * dtype_bytes(type);
        tensors[k] = launch->test->variant == VARIANT_INTEGERS
                         ? integer_input(run, name, launch->test->type, count, operands[k])
                         : run_input(run, name, type, count, operands[k]);
        launch->arguments[2 + k] = buffer_argument(tensors[k]);
    }
    run_judge(run, judge, operands, count, launch_into, launch, stats);
    for (unsigned k = 0; k < arity; k++)
        buffer_free(tensors[k]);
}

static void run_inputs(CaseRun *run, MathLaunch *launch, MathInputs *inputs, ErrorStats *stats)
{
    /* Parts keep each wait for progress short, and every width divides their size. */
    const size_t part = (size_t)48 * 4099;
    conform(launch, inputs, &run->random);
    for (size_t first = 0; first < inputs->count; first += part)
        run_part(run, launch, inputs, first, MIN(part, inputs->count - first), stats);
}

static void run_kernel(CaseRun *run, MathLaunch *launch, ErrorStats *total)
{
    const MathCase *test = launch->test;
    const Judge *judge = launch->judge;
    bool one_free = judge->op->arity == 2 && !(judge->op->flags & OPERATION_INTEGER_LAST) &&
                    (launch->literal || test->variant == VARIANT_SAME);
    MathRequest request = {
        test->function, judge->type,
        test->lanes,    run->depth,
        one_free,       .share = launch->literal ? 16 : test->variant == VARIANT_PLAIN ? 1 : 4
    };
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

/* The operands' bits, first operand highest, count through the trial's range. */
static void run_counted(CaseRun *run, MathLaunch *launch, ErrorStats *stats)
{
    enum { PART = 48 << 14 };
    Dtype type = launch->judge->type;
    unsigned arity = launch->judge->op->arity, width = dtype_width(type);
    unsigned lanes = launch->test->lanes;
    uint64_t end = run->range.last + 1;
    g_auto(MathInputs) inputs = { 0 };
    for (unsigned k = 0; k < arity; k++)
        inputs.operands[k] = g_malloc_n(PART, dtype_bytes(type));

    for (uint64_t first = run->range.first; run_sweep_goes_on(run, first); first += PART) {
        /* A last partial vector is filled with repeats, which are not judged. */
        size_t count = MIN(end - first, PART), padded = (count + lanes - 1) / lanes * lanes;
        for (unsigned k = 0; k < arity; k++) {
            for (size_t i = 0; i < padded; i++)
                dtype_store(type, inputs.operands[k], i,
                            (first + MIN(i, count - 1)) >> (arity - 1 - k) * width);
        }
        run->padding = padded - count;
        run_part(run, launch, &inputs, 0, padded, stats);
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
    const Sweep sweep = { judge->op->arity == 2, operation_result_type(judge->op, judge->type),
                          launch->test->lanes,   judge_swept,
                          report_unwritten,      judge };
    sweep_run(run, &sweep, stats);
}

/* Neighbouring inputs never put unlike values in one vector, so a vector case first takes the
 * shuffled samples. They are counted only if they fail. */
static void run_exhaustively(CaseRun *run, MathLaunch *launch, ErrorStats *stats)
{
    ErrorStats samples = { 0 };
    if (launch->test->lanes > 1 && run->starts_whole_sweep)
        run_kernel(run, launch, &samples);
    if (samples.forbidden)
        stats_merge(stats, &samples);
    if (run->starts_whole_sweep)
        both_results_check(run, launch->test, stats);
    if (!sweep_begin(run, launch->judge->op->arity * dtype_width(launch->judge->type)))
        return;
    /* A reproducer holds its inputs, so for one the host lists them. */
    if (launch->test->coverage == COVERAGE_SWEPT && !run->repro_hooks)
        run_swept(run, launch, stats);
    else
        run_counted(run, launch, stats);
    sweep_end(run);
}

static void run_only(CaseRun *run, MathLaunch *launch, ErrorStats *stats)
{
    g_auto(MathInputs) one = { .count = launch->test->lanes };
    for (unsigned k = 0; k < launch->judge->op->arity; k++) {
        one.operands[k] = g_new(uint64_t, one.count);
        for (size_t lane = 0; lane < one.count; lane++)
            dtype_store(operation_operand_type(launch->judge->op, launch->judge->type, k),
                        one.operands[k], lane, run->only_operands[lane * MAX_OPERANDS + k]);
    }
    run_inputs(run, launch, &one, stats);
}

static void run_case(const void *spec, CaseRun *case_run)
{
    const MathCase *test = spec;
    Judge native, narrowed;
    const Judge *judge = &native;
    if (test->variant == VARIANT_FAST)
        case_run->contract = contract_fast(case_run->contract);
    run_init_judge(case_run, &native, test->function->name, math_computed_type(test), test->lanes);
    if (test->variant == VARIANT_VIA_F32) {
        narrowing_init(&narrowed, &native, test->type);
        judge = &narrowed;
    }

    MathLiteral literals[MATH_MAX_LITERALS];
    unsigned count = math_literals(test, literals);
    ErrorStats stats = { 0 };
    void (*run)(CaseRun *, MathLaunch *, ErrorStats *) = case_run->only_operands ? run_only
                                                         : test->coverage == COVERAGE_SAMPLED
                                                             ? run_kernel
                                                             : run_exhaustively;
    for (unsigned i = 0; i < MAX(count, 1); i++)
        run(case_run, &(MathLaunch){ test, judge, i, count ? &literals[i] : NULL }, &stats);
    /* A case that has already failed would only count the same wrong values twice. */
    if (run == run_kernel && !stats.forbidden && !case_run->result.forbidden)
        both_results_check(case_run, test, &stats);
    case_result_add_stats(&case_run->result, judge, &stats);
}

const Suite suite_math = { "math", math_list_cases, math_add_kernels, run_case };
