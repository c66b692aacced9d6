#include "harness/selftest/rewrite.h"

#include "kernel/parse.h"
#include "kernel/rewrite.h"
#include "kernel/walk.h"

static bool is_of_kind(const Expr *expr, FaultTarget target)
{
    if (expr->kind != target.kind)
        return false;
    if (expr->kind == EXPR_LITERAL)
        return !expr->literal.digits;
    if (expr->kind == EXPR_ASSIGN)
        return expr_root_variable(expr->operands[0])->is_buffer;
    return !target.op || operation_id(expr->operation.op) == operation_id(target.op);
}

static bool is_target(const Expr *expr, FaultTarget target)
{
    if (!is_of_kind(expr, target))
        return false;
    Type last = expr->operand_count ? expr->operands[expr->operand_count - 1]->type : expr->type;
    Type type = expr->type.kind == TYPE_NUMBER ? expr->type : last;
    Dtype from = last.dtype;
    if (target.op) {
        type = type_vector(expr->operation.dtype, expr->operation.lanes);
    } else if (expr->kind == EXPR_CONVERT) {
        type.dtype = expr->conversion.to;
        from = expr->conversion.from;
    }
    return type.kind == TYPE_NUMBER && type.lanes == MAX(target.lanes, 1) &&
           (!target.types || dtype_in(type.dtype, target.types)) &&
           (!target.from || dtype_in(from, target.from));
}

static Expr *keep_target(Expr *expr, void *target)
{
    return is_target(expr, *(FaultTarget *)target) ? expr : NULL;
}

bool kernel_has_target(const Kernel *kernel, FaultTarget target)
{
    return !kernel->native && kernel_rewrite((Kernel *)kernel, keep_target, &target);
}

typedef struct {
    const Fault *fault;
    Kernel *kernel;
    bool has_changed;
} Planting;

static Expr *parse_replacement(const Planting *planting, const Expr *expr, Type type,
                               const char *text)
{
    g_autoptr(GError) error = NULL;
    Expr *replacement = kernel_parse_replacement(planting->kernel, expr, type, text, &error);
    if (!replacement)
        g_error("the fault %s: %s", planting->fault->name, error->message);
    return replacement;
}

static Expr *plant_in_expr(Expr *expr, void *data)
{
    const Planting *planting = data;
    const Fault *fault = planting->fault;
    if (!is_target(expr, fault->target))
        return NULL;
    if (fault->with)
        return parse_replacement(planting, expr, expr->type, fault->with);
    if (fault->alter_expr)
        return fault->alter_expr(&(TreeBuilder){ planting->kernel->tree, expr->where }, expr);
    Expr **last = &expr->operands[expr->operand_count - 1];
    *last = parse_replacement(planting, expr, (*last)->type, fault->last_operand);
    return expr;
}

static void plant_in_statement(Stmt **link, void *data)
{
    Planting *planting = data;
    planting->has_changed |= planting->fault->alter_statement(link);
}

static bool plant(const Fault *fault, Kernel *kernel)
{
    Planting planting = { fault, kernel };
    if (fault->alter_param) {
        for (unsigned i = 0; i < kernel->params->len; i++)
            planting.has_changed |= fault->alter_param(&g_array_index(kernel->params, Param, i));
    } else if (fault->alter_statement) {
        walk_tree(kernel->tree, &(TreeVisitor){ NULL, plant_in_statement, &planting });
    } else {
        planting.has_changed = kernel_rewrite(kernel, plant_in_expr, &planting);
    }
    return planting.has_changed;
}

bool fault_rewrites(const Fault *fault)
{
    return fault->with || fault->last_operand || fault->alter_expr || fault->alter_statement ||
           fault->alter_param;
}

bool fault_rewrite_kernel(const Fault *fault, Device *device, Kernel *kernel)
{
    if (kernel->native)
        return false;
    g_autoptr(Kernel) copy = kernel_copy(kernel);
    return plant(fault, copy) && device_supports(device, copy, NULL) && plant(fault, kernel);
}
