/* An expression of integer operators, and the way that each of its operands reaches the kernel. */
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

/* `values` has one entry a node, and comes with those of the loads. False if undefined. */
bool int_expr_evaluate(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                       uint64_t *values);

/* Evaluates with all loads 1, or else 0. A expr that fails this is never run. */
bool int_expr_evaluate_plainly(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                               uint64_t *values);

/* Such as "neg(div(load 4, literal 4))". */
char *int_expr_describe(const IntExpr *expr, Dtype type, const uint64_t *values);
