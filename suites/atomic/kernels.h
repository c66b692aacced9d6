/* The kernel in which each thread applies one atomic update. */
#pragma once

#include "kernel/kernel.h"
#include "references/contracts/atomic_rules.h"

/* The group size is fixed, because it decides which threads share a cell of work-group memory. */
enum { UPDATE_GROUP = 128 };

/* The type that the API's atomic works on. A retry loop reaches a narrow cell through 32 bits. */
static inline Dtype update_word_type(const Update *update)
{
    return update->via_cas ? dtype_integer(MAX(dtype_bytes(update->type), 4), false) : update->type;
}

static inline unsigned update_cells_per_word(const Update *update)
{
    return dtype_bytes(update_word_type(update)) / dtype_bytes(update->type);
}

Kernel *update_kernel(const Update *update);
