#include "suites/atomic/round.h"

AtomicRound round_new(CaseRun *run, const Update *update, size_t threads)
{
    return (AtomicRound){
        update,
        threads,
        .requests = run_own(run, g_new0(AtomicRequest, threads), g_free),
        .initial =
            run_array(run, update->type, shape_flat(threads * update_cells_per_word(update))),
    };
}

bool round_launch(CaseRun *run, AtomicRound *round)
{
    const Update *update = round->update;
    size_t threads = round->threads;
    size_t per_group = (size_t)UPDATE_GROUP * update_cells_per_word(update);
    Array *targets = run_array(run, DTYPE_U32, shape_flat(threads));
    Array *operands = run_array(run, update->type, shape_flat(2 * threads));
    for (size_t i = 0; i < threads; i++) {
        const AtomicRequest *request = &round->requests[i];
        array_set(targets, i, update->local ? request->cell % per_group : request->cell);
        array_set(operands, 2 * i, request->operand);
        array_set(operands, 2 * i + 1, request->wanted);
    }

    const Array words = array_wrap(update_word_type(update), threads, round->initial->data);
    round->cells = run_preset(run, "cells", &words);
    round->returned = run_output(run, "returned", update->type, targets->shape);
    Buffer *target_buffer = run_input(run, "targets", targets);
    run_launch(run, 0, threads, ARG("cells", round->cells), ARG("returned", round->returned),
               ARG("targets", target_buffer), ARG("operands", run_input(run, "operands", operands)),
               ARG("form", 2 * round->discards + round->uniform),
               ARG("common_target", round->uniform ? array_get(targets, 0) : 0));
    const Array *final = buffer_fetch(round->cells);
    if (final)
        round->final = array_wrap(update->type, round->initial->count, final->data);
    return final;
}
