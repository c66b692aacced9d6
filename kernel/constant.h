/* Evaluates constant expressions, such as an array's length. The tree itself is never folded. */
#pragma once

#include "kernel/tree.h"

/* Returns false unless the expression is an integer or a condition whose value is known. */
bool expr_constant(const Expr *expr, uint64_t *bits);

/* Returns false only if control certainly does not run off the end of the statements. Loops that
 * may be endless and switches get the benefit of the doubt. */
bool statements_may_finish(const Stmt *stmt);
