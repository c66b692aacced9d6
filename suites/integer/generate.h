/* Generates what a case computes. Each of these fills an empty ExprKernel. */
#pragma once

#include "base/random.h"
#include "suites/integer/expr_kernel.h"

/* One operation, with its operands or either half of them from `source`. The rest are loads. */
void generate_operation(ExprKernel *spec, const TestedOperation *tested, OperandSource source);

/* Short expressions that compilers are known to rewrite, with constants from `source`. */
void generate_idioms(ExprKernel *spec, OperandSource source);

/* Random chains of two to four operations, whose leaves come from every source up to `last`.
 * `random` must not depend on the run's seed, so that a case is always the same code. */
void generate_expressions(ExprKernel *spec, OperandSource last, Random random);
