/* Evaluates constant expressions, such as an array's length. The tree itself is never folded. */
#pragma once

#include "kernel/tree.h"

/* Returns false unless the expression is an integer or a condition whose value is known. */
bool expr_constant(const Expr *expr, uint64_t *bits);

/* True if control can run off the end of the statements. A switch, and a loop whose condition
 * always holds, are taken never to finish, even if they contain a `break`. */
bool statements_may_finish(const Stmt *stmt);
