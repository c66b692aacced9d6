#include "suites/atomic/single.h"

#include "suites/atomic/edges.h"
#include "suites/lib/single_value.h"

static void check_returned(CaseRun *run, const Update *update, const AtomicRound *round)
{
    Dtype type = update->type;
    uint64_t old = run->only_operands[0];
    if (dtype_is_float(type)) {
        Judge judge;
        atomic_init_judge(&judge, run->contract, update, run->device->info->traits[type]);
        for (size_t i = 0; i < round->threads; i++)
            edges_check_returned(run, &judge, round, i, old);
        return;
    }
    g_autofree void *expected = g_malloc_n(round->threads, dtype_bytes(type));
    for (size_t i = 0; i < round->threads; i++)
        dtype_store(type, expected, i, old);
    run_expect(run, round->returned_buffer, expected, "the returned values");
}

/* Only whole groups run, so each thread makes the same update in a word of its own. */
void single_update_run(const Update *update, CaseRun *run)
{
    Dtype type = update->type;
    const uint64_t *operands = run->only_operands;
    unsigned per_word = update_per_word(update);
    g_auto(AtomicRound) round = round_new(update, UPDATE_GROUP);
    for (unsigned i = 0; i < UPDATE_GROUP; i++) {
        round.requests[i] = (AtomicRequest){ i * per_word + i % per_word,
                                             operands[atomic_arity(update) - 1], operands[1] };
        dtype_store(type, round.initial, round.requests[i].cell, operands[0]);
    }
    if (!round_run(&round, update, run))
        return;
    for (unsigned i = 0; i < UPDATE_GROUP; i++)
        single_value_count(
            run, explain_atomic(run->contract, update, run->device->info->traits[type], operands,
                                dtype_load(type, round.final, round.requests[i].cell)));
    check_returned(run, update, &round);
}
