/* The one walk over a tree. It visits nodes in the order of the source. */
#pragma once

#include "kernel/tree.h"

/* Either callback may be NULL. Each gets the link that points to the node, so that it can replace
 * the node. What it puts there is not visited. */
typedef struct {
    /* Called after the expression's operands. */
    void (*expr)(Expr **link, void *data);
    /* Called after all that the statement holds. To remove the statement, set the link to its
     * `next`. A replacement may be a list, and must end in the same `next`. */
    void (*stmt)(Stmt **link, void *data);
    void *data;
} TreeVisitor;

void walk_expr(Expr **link, const TreeVisitor *visitor);
void walk_statements(Stmt **list, const TreeVisitor *visitor);
/* Visits the functions, and then the kernel's body. */
void walk_tree(Tree *tree, const TreeVisitor *visitor);
