#include "suites/atomic/kernels.h"

static const char body[] = {
#include "suites/atomic/update.kernel.inc"
};

static void bind_retry_loop(Kernel *kernel, const Update *update)
{
    Dtype type = update->type;
    kernel_bind_type(kernel, "W", update_word_type(update), 1);
    kernel_bind_type(kernel, "U", dtype_integer(dtype_bytes(type), false), 1);
    kernel_bind_text(kernel, "PER_WORD", "%uu", update_cells_per_word(update));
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
    Dtype type = update->type, word = update_word_type(update);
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
