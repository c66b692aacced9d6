/* The expressions of one case. One kernel computes them all, each from loads of its own. */
#pragma once

#include "backends/backend.h"
#include "suites/integer/int_expr.h"

typedef struct {
    Dtype type;
    GArray *exprs;    /* of IntExpr */
    GArray *launches; /* of ScalarArguments: one set for each launch */
    bool unoptimized;
} ExprKernel;

/* The kernel's parameters for the scalar arguments. It has them only if an expression uses one. */
extern const char *const scalar_names[SCALAR_ARGUMENTS];

ExprKernel *expr_kernel_new(Dtype type);
void expr_kernel_free(ExprKernel *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprKernel, expr_kernel_free)

static inline const IntExpr *expr_at(const ExprKernel *spec, size_t index)
{
    return &g_array_index(spec->exprs, IntExpr, index);
}

/* Adds the expression, unless its constants or some launch's arguments leave it undefined. */
void expr_kernel_offer(ExprKernel *spec, const IntExpr *expr);

/* Counts the leaves from this source in the first `exprs` expressions. */
size_t expr_kernel_leaves(const ExprKernel *spec, OperandSource source, size_t exprs);

Kernel *expr_kernel_build(const ExprKernel *spec, const char *name, const DeviceInfo *device);
