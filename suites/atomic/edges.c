#include "suites/atomic/edges.h"

#include "base/steps.h"
#include "base/value_text.h"

#include <math.h>

enum { MAGNITUDES = 12, EDGES = 2 * MAGNITUDES, THREADS = 16 * UPDATE_GROUP };

static uint64_t edge(Dtype type, size_t index)
{
    uint64_t normal = dtype_limit(type, LIMIT_MIN_NORMAL);
    uint64_t one = dtype_encode(type, 1, ROUND_NEAREST_EVEN);
    /* Half a step of 1: a tie, whose neighbour below is even for `one` and odd for the next. */
    uint64_t tie = dtype_limit(type, LIMIT_EPSILON) - normal;
    const uint64_t magnitudes[MAGNITUDES] = {
        0,
        1,
        normal - 1,
        normal,
        normal + 1,
        tie,
        tie + 1,
        one,
        one + 1,
        dtype_limit(type, LIMIT_MAX),
        dtype_encode(type, INFINITY, ROUND_NEAREST_EVEN),
        dtype_encode(type, NAN, ROUND_NEAREST_EVEN),
    };
    return magnitudes[index / 2] | (index % 2 ? dtype_sign_bit(type) : 0);
}

static uint64_t sample(Dtype type, Random *random)
{
    return dtype_encode(type, 8 * random_fraction(random) - 4, ROUND_NEAREST_EVEN);
}

typedef struct {
    const Judge *judge;
    uint64_t initial;
} ReturnedValue;

static bool may_be_returned(uint64_t bits, const void *context)
{
    const ReturnedValue *returned = context;
    const Judge *judge = returned->judge;
    Dtype type = judge->type;
    double before = dtype_decode(type, returned->initial), after = dtype_decode(type, bits);
    bool may_flush = (judge->own.terms & TERM_MAY_FLUSH) && fabs(before) < dtypes[type].min_normal;
    return before == after || (isnan(before) && isnan(after)) || (may_flush && after == 0);
}

void edges_check_returned(CaseRun *run, const Judge *judge, const AtomicRound *round, size_t thread,
                          uint64_t initial)
{
    Dtype type = judge->type;
    if (!isfinite(dtype_decode(type, initial)) && (judge->own.terms & TERM_FINITE_OPERANDS)) {
        run->result.undefined++;
        return;
    }
    run->result.checked++;
    uint64_t got = dtype_load(type, round->returned, thread);
    const ReturnedValue returned = { judge, initial };
    if (may_be_returned(got, &returned))
        return;
    Mismatch *mismatch = case_result_forbid_at(&run->result, steps_distance(type, got, initial));
    if (!mismatch)
        return;
    mismatch->what = g_strdup_printf("the value returned to thread %zu", thread);
    mismatch->got = value_format_decimal(type, got);
    mismatch->exact = value_format_decimal(type, initial);
    run_show(run, mismatch,
             &(MismatchSite){ buffer_argument(round->returned_buffer).memory, type, thread, 0, got,
                              initial, .accepts = may_be_returned, .context = &returned });
}

void edges_run(const Update *update, CaseRun *run)
{
    Dtype type = update->type;
    uint64_t pairs[THREADS][2];
    for (size_t i = 0; i < THREADS; i++) {
        bool is_edge = i / EDGES < EDGES;
        pairs[i][0] = is_edge ? edge(type, i / EDGES) : sample(type, &run->random);
        pairs[i][1] = is_edge ? edge(type, i % EDGES) : sample(type, &run->random);
    }
    /* Only whole groups run, so the pairs that are kept repeat to fill them. */
    ShrinkAxis kept = { THREADS, 1 };
    run_narrow(run, &kept, 1);
    size_t threads = (kept.count + UPDATE_GROUP - 1) / UPDATE_GROUP * UPDATE_GROUP;

    unsigned per_word = update_per_word(update);
    g_auto(AtomicRound) round = round_new(update, threads);
    g_autofree void *before = g_malloc_n(threads, dtype_bytes(type));
    g_autofree void *addends = g_malloc_n(threads, dtype_bytes(type));
    g_autofree void *sums = g_malloc_n(threads, dtype_bytes(type));
    size_t cells[THREADS];
    for (size_t i = 0; i < threads; i++) {
        const uint64_t *pair = pairs[kept.first + i % kept.count];
        cells[i] = i * per_word + i % per_word;
        round.requests[i] = (AtomicRequest){ cells[i], pair[1] };
        dtype_store(type, round.initial, cells[i], pair[0]);
        dtype_store(type, before, i, pair[0]);
        dtype_store(type, addends, i, pair[1]);
    }
    if (!round_run(&round, update, run))
        return;

    Judge judge;
    atomic_init_judge(&judge, run->contract, update, run->device->info->traits[type]);
    for (size_t i = 0; i < threads; i++) {
        dtype_store(type, sums, i, dtype_load(type, round.final, cells[i]));
        edges_check_returned(run, &judge, &round, i, dtype_load(type, before, i));
    }
    ErrorStats stats = { 0 };
    run_judge_arrays(run, &stats, &judge, (const void *[MAX_OPERANDS]){ before, addends }, sums, 0,
                     threads, buffer_argument(round.final_buffer).memory, cells);
    case_result_add_stats(&run->result, &judge, &stats);
}
