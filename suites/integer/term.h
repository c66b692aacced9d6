/* An expression of integer operators, and the way that each of its operands reaches the kernel. */
#pragma once

#include "suites/integer/operations.h"

typedef enum { SOURCE_LOAD, SOURCE_ARGUMENT, SOURCE_LITERAL, SOURCE_SPECIALIZED } Source;

enum { TERM_MAX_NODES = 10, TERM_ARGUMENTS = INTEGER_MAX_OPERANDS };

typedef struct {
    const Operation *operation; /* NULL in a leaf */
    unsigned operands[INTEGER_MAX_OPERANDS];
    Source source;
    Role role;
    uint64_t bits; /* a constant, or an argument's number */
} Node;

/* A node's operands come before it, and the last node is the result. */
typedef struct {
    unsigned count;
    Node nodes[TERM_MAX_NODES];
} Term;

typedef struct {
    uint64_t bits[TERM_ARGUMENTS];
} TermArguments;

static inline bool node_is(const Node *node, Source source)
{
    return !node->operation && node->source == source;
}

/* Returns the node's number. */
unsigned term_add(Term *term, Node node);

/* `values` has one entry a node, and comes with those of the loads. False if undefined. */
bool term_evaluate(const Term *term, Dtype type, const TermArguments *arguments, uint64_t *values);

/* Evaluates with all loads 1, or else 0. A term that fails this is never run. */
bool term_evaluate_plainly(const Term *term, Dtype type, const TermArguments *arguments,
                           uint64_t *values);

/* Such as "neg(div(load 4, literal 4))". */
char *term_describe(const Term *term, Dtype type, const uint64_t *values);
