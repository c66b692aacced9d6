/* What a case computes. Each fills an empty plan, with `source` for operands other than loads. */
#pragma once

#include "suites/integer/expr_kernel.h"

void generate_operation(ExprKernel *plan, const TestedOperation *tested, OperandSource source);

/* Short expressions that compilers are known to rewrite. */
void generate_idioms(ExprKernel *plan, OperandSource source);

/* Two to four operators each. Leaves come from every source up to `last`. */
void generate_expressions(ExprKernel *plan, OperandSource last, Random random);
