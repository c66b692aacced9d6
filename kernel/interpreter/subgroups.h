/* The interpreter's subgroup operations. A subgroup is a run of consecutive threads. */
#pragma once

#include "kernel/interpreter/machine.h"

uint64_t subgroup_query(const Machine *machine, const Expr *expr, unsigned thread);
/* Replaces the operands of a reduction or a scan by its results. */
void subgroup_combine(Machine *machine, const Expr *expr, Threads threads, uint64_t *values);
/* Takes the values of the operands, and returns those of the results. */
uint64_t *subgroup_rotate(Machine *machine, const Expr *expr, Threads threads,
                          uint64_t *const *operands);
