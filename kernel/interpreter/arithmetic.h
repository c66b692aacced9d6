/* The interpreter's arithmetic on single scalars. Errors are reported at `expr`. */
#pragma once

#include "kernel/interpreter/machine.h"

/* An operator, which unlike the operation of the same name must not overflow. */
uint64_t apply_operator(Machine *machine, const Expr *expr, OperationId id, Dtype type, uint64_t a,
                        uint64_t b);
/* A call of an operation by its name. */
uint64_t apply_operation(Machine *machine, const Expr *expr, const Operation *op, Dtype type,
                         const uint64_t *operands);
/* Takes the values of the operands for all the threads, and returns those of the results. */
uint64_t *apply_dot_product(Machine *machine, const Expr *expr, Threads threads,
                            uint64_t *const *operands);
bool apply_comparison(BinaryOperator op, Type type, uint64_t a, uint64_t b);

/* The types are conditions or numbers, and their lanes are ignored. */
uint64_t apply_cast(Machine *machine, const Expr *expr, Type from, Type to, uint64_t bits);
uint64_t apply_conversion(Machine *machine, const Expr *expr, uint64_t bits);

/* Returns a shift's count, or 0 if it does not suit the type that is shifted. */
uint64_t check_shift(Machine *machine, const Expr *expr, Dtype count_type, uint64_t count);
