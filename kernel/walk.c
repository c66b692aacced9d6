#include "kernel/walk.h"

void walk_expr(Expr **link, const TreeVisitor *visitor)
{
    Expr *expr = *link;
    if (!expr)
        return;
    for (unsigned i = 0; i < expr->operand_count; i++)
        walk_expr(&expr->operands[i], visitor);
    if (visitor->expr)
        visitor->expr(link, visitor->data);
}

void walk_statements(Stmt **list, const TreeVisitor *visitor)
{
    while (*list) {
        Stmt *stmt = *list, *next = stmt->next;
        walk_statements(&stmt->init, visitor);
        if (stmt->kind != STMT_DO)
            walk_expr(&stmt->expr, visitor);
        walk_expr(&stmt->step, visitor);
        walk_statements(&stmt->body, visitor);
        walk_statements(&stmt->otherwise, visitor);
        if (stmt->kind == STMT_DO)
            walk_expr(&stmt->expr, visitor);
        if (visitor->stmt)
            visitor->stmt(list, visitor->data);
        while (*list != next)
            list = &(*list)->next;
    }
}

void walk_tree(Tree *tree, const TreeVisitor *visitor)
{
    for (Function *function = tree->functions; function; function = function->next)
        walk_statements(&function->body, visitor);
    walk_statements(&tree->body, visitor);
}
