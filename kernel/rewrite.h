/* Changes the expressions of a kernel that is neither native nor a fused entry point. */
#pragma once

#include "kernel/kernel.h"
#include "kernel/tree.h"

/* Calls `change` for each expression, after its operands. It returns NULL to keep the expression,
 * or else a replacement of the same type, which is not visited. The replacement may be the
 * expression itself, changed in place. Returns whether anything was replaced. */
bool kernel_rewrite(Kernel *kernel, Expr *(*change)(Expr *expr, void *data), void *data);

/* Parses `text` as an expression of type `result` in which these names have a meaning:
 *
 *   a, b, c, d   copies of the operands of `original`, so each use evaluates the operand again.
 *                For an atomic, `a` is the whole call
 *   REAL         the operation or the conversion that `original` calls
 *   T            the type that it works on; for other expressions, that of their last operand
 *   U, BITS      the unsigned type of the same width as T, and that width
 *   R            `result`
 *
 * The text may also use the kernel's parameters. */
Expr *kernel_parse_replacement(Kernel *kernel, const Expr *original, Type result, const char *text,
                               GError **error);

/* A copy for use in another place. An implicit cast at its root becomes explicit, because a target
 * language might not make that conversion there. */
Expr *expr_transplant(Tree *tree, const Expr *expr);
