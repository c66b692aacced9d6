#include "suites/atomic/update.h"

static const char body[] = {
#include "suites/atomic/update.kernel.inc"
};

static Dtype word_type(const Update *update)
{
    return update->via_cas ? dtype_integer(MAX(dtype_bytes(update->type), 4), false) : update->type;
}

unsigned update_per_word(const Update *update)
{
    return dtype_bytes(word_type(update)) / dtype_bytes(update->type);
}

uint64_t update_apply(const Update *update, uint64_t old, const AtomicRequest *request)
{
    return atomic_result(update, old, request->operand, request->wanted);
}

FloatTraits update_traits(const Update *update, const CaseRun *run)
{
    return atomic_traits(run->contract, update, run->device->info->traits[update->type]);
}

static void bind_retry_loop(Kernel *kernel, const Update *update)
{
    Dtype type = update->type;
    kernel_bind_type(kernel, "W", word_type(update), 1);
    kernel_bind_type(kernel, "U", dtype_integer(dtype_bytes(type), false), 1);
    kernel_bind_text(kernel, "PER_WORD", "%uu", update_per_word(update));
    kernel_bind_text(kernel, "BITS", "%uu", dtype_width(type));
    kernel_bind_builtin(kernel, "AS_BITS", "as_bits", 1, type, 1);
    kernel_bind_builtin(kernel, "FROM_BITS", "from_bits", 1, type, 1);
    if (update->op < UPDATE_XCHG) {
        kernel_bind_builtin(kernel, "OP", update_names[update->op], 2, type, 1);
        kernel_bind_text(kernel, "NEXT", "OP(old, operand)");
    } else {
        kernel_bind_text(kernel, "NEXT", "%s",
                         update->op == UPDATE_XCHG ? "operand" : "old == wanted ? operand : old");
    }
}

Kernel *update_kernel(const Update *update)
{
    Dtype type = update->type, word = word_type(update);
    Kernel *kernel = kernel_new(body, UPDATE_GROUP, "atomic_%s_%s_%s%s", update_names[update->op],
                                dtypes[type].name, update->local ? "local" : "global",
                                update->via_cas ? "_viacas" : "");
    kernel->fusable = true;
    kernel->emulated = update->via_cas;
    kernel_output(kernel, "cells", word);
    kernel_output(kernel, "returned", type);
    kernel_input(kernel, "targets", DTYPE_U32);
    kernel_input(kernel, "operands", type);
    kernel_scalar(kernel, "form", DTYPE_U32);
    kernel_scalar(kernel, "common_target", DTYPE_U32);
    if (update->local)
        kernel_shared(kernel, "staged", word, UPDATE_GROUP);

    UpdateOp called = update->via_cas ? UPDATE_CMPXCHG : update->op;
    g_autofree char *builtin =
        g_strconcat(update->local ? "local_atomic_" : "atomic_", update_names[called], NULL);
    kernel_bind_builtin(kernel, "ATOMIC", builtin, called == UPDATE_CMPXCHG ? 3 : 2, word, 1);
    kernel_bind_type(kernel, "T", type, 1);
    kernel_bind_text(kernel, "LOCAL", "%d", update->local);
    kernel_bind_text(kernel, "VIA_CAS", "%d", update->via_cas);
    kernel_bind_text(kernel, "COMPARES", "%d", update->op == UPDATE_CMPXCHG);
    if (update->via_cas)
        bind_retry_loop(kernel, update);
    return kernel;
}

AtomicRound round_new(const Update *update, size_t threads)
{
    return (AtomicRound){
        .threads = threads,
        .requests = g_new0(AtomicRequest, threads),
        .initial = g_malloc0_n(threads, dtype_bytes(word_type(update))),
    };
}

void round_clear(AtomicRound *round)
{
    g_free(round->requests);
    g_free(round->initial);
    g_clear_pointer(&round->returned_buffer, buffer_free);
    g_clear_pointer(&round->final_buffer, buffer_free);
}

bool round_run(AtomicRound *round, const Update *update, CaseRun *run)
{
    Dtype type = update->type, word = word_type(update);
    size_t threads = round->threads;
    g_autofree uint32_t *targets = g_new0(uint32_t, threads);
    g_autofree void *operands = g_malloc_n(2 * threads, dtype_bytes(type));
    for (size_t i = 0; i < threads; i++) {
        const AtomicRequest *request = &round->requests[i];
        targets[i] = update->local ? request->cell % (UPDATE_GROUP * update_per_word(update))
                                   : request->cell;
        dtype_store(type, operands, 2 * i, request->operand);
        dtype_store(type, operands, 2 * i + 1, request->wanted);
    }

    round->final_buffer = run_preset(run, "cells", word, threads, round->initial);
    round->returned_buffer = run_output(run, "returned", type, threads, NULL);
    g_autoptr(Buffer) places = run_input(run, "targets", DTYPE_U32, threads, targets);
    g_autoptr(Buffer) values = run_input(run, "operands", type, 2 * threads, operands);
    const Argument arguments[] = {
        buffer_argument(round->final_buffer),
        buffer_argument(round->returned_buffer),
        buffer_argument(places),
        buffer_argument(values),
        { .bits = 2 * round->discards + round->uniform },
        { .bits = round->uniform ? targets[0] : 0 },
    };
    run_launch(run, 0, threads, arguments);
    round->final = buffer_fetch(round->final_buffer);
    round->returned = buffer_fetch(round->returned_buffer);
    return round->final && round->returned;
}
