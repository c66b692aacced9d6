/* An expression of integer operations. Each leaf says how its value reaches the kernel. */
#pragma once

#include "suites/integer/operations.h"

typedef enum { SOURCE_LOAD, SOURCE_ARGUMENT, SOURCE_LITERAL, SOURCE_SPECIALIZED } OperandSource;

enum { INT_EXPR_MAX_NODES = 10, SCALAR_ARGUMENTS = MAX_ARITY };

typedef struct {
    const TestedOperation *tested; /* NULL in a leaf */
    unsigned operands[MAX_ARITY];
    OperandSource source;
    OperandRole role;
    uint64_t bits; /* a constant, or an argument's number */
} IntExprNode;

/* A node's operands come before it, and the last node is the result. */
typedef struct {
    unsigned count;
    IntExprNode nodes[INT_EXPR_MAX_NODES];
} IntExpr;

typedef struct {
    uint64_t bits[SCALAR_ARGUMENTS];
} ScalarArguments;

static inline bool node_is(const IntExprNode *node, OperandSource source)
{
    return !node->tested && node->source == source;
}

/* Returns the node's number. */
unsigned int_expr_add(IntExpr *expr, IntExprNode node);

/* `values` has an entry for each node. The caller sets those of the loads, and this sets the rest.
 * Returns false if the result is undefined. */
bool int_expr_evaluate(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                       uint64_t *values);

/* The same with all loads 1, or else with all 0. An expression that fails both is never run. */
bool int_expr_evaluate_fallback(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                                uint64_t *values);

/* Returns a text such as "neg(div(load 4, literal 4))". */
char *int_expr_describe(const IntExpr *expr, Dtype type, const uint64_t *values);
