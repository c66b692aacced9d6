#include "kernel/rewrite.h"

#include "kernel/parse.h"
#include "kernel/walk.h"

typedef struct {
    Expr *(*change)(Expr *expr, void *data);
    void *data;
    bool has_changed;
} Rewriting;

static void rewrite_expr(Expr **link, void *data)
{
    Rewriting *rewriting = data;
    Type type = (*link)->type;
    Expr *replacement = rewriting->change(*link, rewriting->data);
    if (!replacement)
        return;
    g_assert(type_equal(replacement->type, type));
    *link = replacement;
    rewriting->has_changed = true;
}

bool kernel_rewrite(Kernel *kernel, Expr *(*change)(Expr *expr, void *data), void *data)
{
    Rewriting rewriting = { change, data };
    walk_tree(kernel->tree, &(TreeVisitor){ rewrite_expr, .data = &rewriting });
    return rewriting.has_changed;
}

/* What the parameters a to d stand for. */
typedef struct {
    Tree *tree;
    const Expr *values[MAX_ARITY];
    SourceLocation where;
} Substitution;

static void substitute(Expr **link, void *data)
{
    const Substitution *substitution = data;
    Expr *expr = *link;
    expr->where = substitution->where;
    if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_FUNCTION_PARAM)
        *link =
            expr_transplant(substitution->tree, substitution->values[*expr->variable->name - 'a']);
}

static TemplateArg real_call(const Expr *expr)
{
    if (expr->kind == EXPR_CONVERT)
        return arg_conversion("REAL", expr->conversion);
    if (expr->kind != EXPR_OPERATION)
        return (TemplateArg){ "REAL", ARG_NONE };
    const TypedOperation *call = &expr->operation;
    return arg_operation("REAL", operation_id(call->op), call->dtype, call->lanes);
}

/* The text is parsed as the body of a function, whose parameters are then replaced. */
Expr *kernel_parse_replacement(Kernel *kernel, const Expr *original, Type result, const char *text,
                               GError **error)
{
    Substitution substitution = { kernel->tree, .where = original->where };
    g_autoptr(GString) source = g_string_new("R replacement(");
    const char *separator = "";
    for (unsigned i = 0; i < MIN(original->operand_count, MAX_ARITY); i++) {
        const Expr *value = original->kind == EXPR_ATOMIC && !i ? original : original->operands[i];
        substitution.values[i] = value;
        if (value->type.kind != TYPE_NUMBER)
            continue;
        g_string_append_printf(source, "%s%s %c", separator, type_spelling(value->type), 'a' + i);
        separator = ", ";
    }
    g_string_append_printf(source, ") { return %s; }", text);

    Type type = original->kind == EXPR_OPERATION
                    ? type_vector(original->operation.dtype, original->operation.lanes)
                    : original->operands[original->operand_count - 1]->type;
    const TemplateArg *args = TEMPLATE_ARGS(
        real_call(original), arg_vector("T", type.dtype, type.lanes),
        arg_vector("U", dtype_integer(dtype_bytes(type.dtype), false), type.lanes),
        arg_integer("BITS", dtype_width(type.dtype)), arg_vector("R", result.dtype, result.lanes));
    Function *function = kernel_parse_function(kernel, source->str, args, error);
    if (!function)
        return NULL;
    kernel->tree->functions = function->next;
    walk_expr(&function->body->expr, &(TreeVisitor){ substitute, .data = &substitution });
    return expr_transplant(kernel->tree, function->body->expr);
}

Expr *expr_transplant(Tree *tree, const Expr *expr)
{
    Expr *copy = expr_copy(tree, expr);
    if (copy->kind == EXPR_CAST)
        copy->is_implicit = false;
    return copy;
}
