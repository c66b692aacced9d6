/* The exprs of one case: one kernel computes them all, each from loads of its own. */
#pragma once

#include "suites/integer/int_expr.h"
#include "suites/lib/case_run.h"

typedef struct {
    Dtype type;
    GArray *exprs;    /* IntExpr */
    GArray *launches; /* ScalarArguments, under each of which every expr can be defined */
} ExprKernel;

ExprKernel *expr_kernel_new(Dtype type);
void expr_kernel_free(ExprKernel *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprKernel, expr_kernel_free)

/* Keeps the expr unless its constants or the arguments leave it undefined. */
void expr_kernel_offer(ExprKernel *plan, const IntExpr *expr);

Kernel *expr_kernel_build(const ExprKernel *plan, const char *name, const DeviceInfo *device);
void expr_kernel_run(const ExprKernel *plan, CaseRun *run);
