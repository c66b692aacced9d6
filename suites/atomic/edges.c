#include "suites/atomic/edges.h"

#include "references/steps.h"
#include "references/value_text.h"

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
} Returned;

static bool may_be_returned(uint64_t bits, const void *context)
{
    const Returned *returned = context;
    const Judge *judge = returned->judge;
    Dtype type = judge->type;
    double before = dtype_decode(type, returned->initial), after = dtype_decode(type, bits);
    bool may_flush = (judge->own.terms & TERM_MAY_FLUSH) && fabs(before) < dtypes[type].min_normal;
    return before == after || (isnan(before) && isnan(after)) || (may_flush && after == 0);
}

void edges_check_returned(Trial *trial, const Judge *judge, const Round *round, size_t thread,
                          uint64_t initial)
{
    Dtype type = judge->type;
    if (!isfinite(dtype_decode(type, initial)) && (judge->own.terms & TERM_FINITE_OPERANDS)) {
        trial->outcome.undefined++;
        return;
    }
    trial->outcome.checked++;
    uint64_t got = dtype_load(type, round->returned, thread);
    const Returned returned = { judge, initial };
    if (may_be_returned(got, &returned))
        return;
    Example *example = outcome_forbid_at(&trial->outcome, steps_distance(type, got, initial));
    if (!example)
        return;
    example->what = g_strdup_printf("the value returned to thread %zu", thread);
    example->got = value_format_decimal(type, got);
    example->exact = value_format_decimal(type, initial);
    trial_show(trial, example,
               &(Evidence){ tensor_argument(round->returned_tensor).memory, type, thread, 0, got,
                            initial, .accepts = may_be_returned, .context = &returned });
}

void edges_run(const Update *update, Trial *trial)
{
    Dtype type = update->type;
    uint64_t pairs[THREADS][2];
    for (size_t i = 0; i < THREADS; i++) {
        bool is_edge = i / EDGES < EDGES;
        pairs[i][0] = is_edge ? edge(type, i / EDGES) : sample(type, &trial->random);
        pairs[i][1] = is_edge ? edge(type, i % EDGES) : sample(type, &trial->random);
    }
    /* Only whole groups run, so the pairs that are kept repeat to fill them. */
    TrialAxis kept = { THREADS, 1 };
    trial_narrow(trial, &kept, 1);
    size_t threads = (kept.count + UPDATE_GROUP - 1) / UPDATE_GROUP * UPDATE_GROUP;

    unsigned per_word = update_per_word(update);
    g_auto(Round) round = round_new(update, threads);
    g_autofree void *before = g_malloc_n(threads, dtypes[type].bytes);
    g_autofree void *addends = g_malloc_n(threads, dtypes[type].bytes);
    g_autofree void *sums = g_malloc_n(threads, dtypes[type].bytes);
    size_t cells[THREADS];
    for (size_t i = 0; i < threads; i++) {
        const uint64_t *pair = pairs[kept.first + i % kept.count];
        cells[i] = i * per_word + i % per_word;
        round.requests[i] = (Request){ cells[i], pair[1] };
        dtype_store(type, round.initial, cells[i], pair[0]);
        dtype_store(type, before, i, pair[0]);
        dtype_store(type, addends, i, pair[1]);
    }
    if (!round_run(&round, update, trial))
        return;

    Judge judge;
    atomic_init_judge(&judge, trial->contract, update, trial->device->info->traits[type]);
    for (size_t i = 0; i < threads; i++) {
        dtype_store(type, sums, i, dtype_load(type, round.final, cells[i]));
        edges_check_returned(trial, &judge, &round, i, dtype_load(type, before, i));
    }
    Tally tally = { 0 };
    trial_tally(trial, &tally, &judge, (const void *[MAX_OPERANDS]){ before, addends }, sums, 0,
                threads, tensor_argument(round.final_tensor).memory, cells);
    outcome_add_tally(&trial->outcome, &judge, &tally);
}
