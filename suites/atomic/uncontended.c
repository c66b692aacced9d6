#include "suites/atomic/uncontended.h"

#include "base/steps.h"
#include "suites/atomic/round.h"
#include "suites/lib/single_value.h"

#include <math.h>

/* Gives the thread a word of its own. Narrow cells take every place in a word in turn. */
static size_t assign_cell(AtomicRound *round, size_t thread, uint64_t initial, uint64_t operand,
                          uint64_t wanted)
{
    unsigned per_word = update_cells_per_word(round->update);
    size_t cell = thread * per_word + thread % per_word;
    round->requests[thread] = (AtomicRequest){ cell, operand, wanted };
    array_set(round->initial, cell, initial);
    return cell;
}

/* A thread gets its cell's first value back, or a zero if the device may flush that value. */
static Ruling rule_on_returned(const Oracle *oracle, size_t thread, uint64_t got)
{
    const Judge *judge = oracle->context;
    Dtype type = judge->type;
    double before = array_get_number(oracle->expected, thread), after = dtype_decode(type, got);
    if (!isfinite(before) && (judge->own.relaxations & RELAX_FINITE_OPERANDS))
        return (Ruling){ VERDICT_UNDEFINED };
    bool may_flush =
        (judge->own.relaxations & RELAX_MAY_FLUSH) && fabs(before) < dtypes[type].min_normal;
    if (before == after || (isnan(before) && isnan(after)) || (may_flush && after == 0))
        return (Ruling){ VERDICT_ALLOWED };
    return (Ruling){ VERDICT_FORBIDDEN,
                     .distance = steps_distance(type, got, array_get(oracle->expected, thread)) };
}

static void name_thread(const Oracle *oracle G_GNUC_UNUSED, size_t thread,
                        uint64_t got G_GNUC_UNUSED, Mismatch *mismatch)
{
    mismatch->what = g_strdup_printf("the value returned to thread %zu", thread);
}

/* `before` has the first value of each thread's cell. */
static void check_returned_floats(CaseRun *run, const AtomicRound *round, const Judge *judge,
                                  const Array *before)
{
    Oracle *oracle = oracle_new(run, before, rule_on_returned, judge);
    oracle->describe = name_thread;
    run_check(run, round->returned, oracle);
}

static uint64_t sample(Dtype type, Random *random)
{
    return bits_of_number(type, 8 * random_fraction(random) - 4);
}

void uncontended_run_edges(const Update *update, CaseRun *run)
{
    enum { PAIRS = 16 * UPDATE_GROUP };
    Dtype type = update->type;
    g_autoptr(Array) edges = edges_for_sums(type);
    uint64_t pairs[PAIRS][2];
    for (size_t i = 0; i < PAIRS; i++) {
        bool is_edge = i / edges->count < edges->count;
        pairs[i][0] = is_edge ? array_get(edges, i / edges->count) : sample(type, &run->random);
        pairs[i][1] = is_edge ? array_get(edges, i % edges->count) : sample(type, &run->random);
    }
    /* Only whole groups run, so the pairs that a reproducer keeps are repeated to fill them. */
    ShrinkAxis kept = run_narrow_inputs(run, PAIRS, 1);
    size_t threads = (kept.count + UPDATE_GROUP - 1) / UPDATE_GROUP * UPDATE_GROUP;

    AtomicRound round = round_new(run, update, threads);
    Array *before = run_array(run, type, shape_flat(threads));
    Array *addends = run_array(run, type, shape_flat(threads));
    size_t cells[PAIRS];
    for (size_t i = 0; i < threads; i++) {
        const uint64_t *pair = pairs[kept.first + i % kept.count];
        cells[i] = assign_cell(&round, i, pair[0], pair[1], 0);
        array_set(before, i, pair[0]);
        array_set(addends, i, pair[1]);
    }
    if (!round_launch(run, &round))
        return;

    Judge judge;
    ErrorStats stats = { 0 };
    atomic_init_judge(&judge, run->contract, update, run->device->info->traits[type]);
    check_returned_floats(run, &round, &judge, before);
    Oracle *sums = oracle_judge(run, &judge, (const Array *[]){ before, addends }, &stats);
    sums->places = cells;
    run_check(run, round.cells, sums);
    case_result_add_stats(&run->result, &judge, &stats);
}

/* Only whole groups run, so every thread of one group makes the same update. */
void uncontended_run_only(const Update *update, CaseRun *run)
{
    Dtype type = update->type;
    const uint64_t *operands = run->only_operands;
    FloatTraits traits = run->device->info->traits[type];
    AtomicRound round = round_new(run, update, UPDATE_GROUP);
    for (unsigned i = 0; i < UPDATE_GROUP; i++)
        assign_cell(&round, i, operands[0], operands[atomic_arity(update) - 1], operands[1]);
    if (!round_launch(run, &round))
        return;
    for (unsigned i = 0; i < UPDATE_GROUP; i++)
        single_value_count(run, explain_atomic(run->contract, update, traits, operands,
                                               array_get(&round.final, round.requests[i].cell)));

    Array *before = run_array(run, type, shape_flat(UPDATE_GROUP));
    array_fill(before, operands[0]);
    if (dtype_is_float(type)) {
        Judge judge;
        atomic_init_judge(&judge, run->contract, update, traits);
        check_returned_floats(run, &round, &judge, before);
    } else {
        run_check(run, round.returned, oracle_exact(run, before, "the returned values"));
    }
}
