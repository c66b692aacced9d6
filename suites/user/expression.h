/* A formula, as a list of steps that each apply one of the harness's operators. */
#pragma once

#include "base/operations.h"
#include "suites/user/document.h"

typedef enum { FROM_NUMBER, FROM_PI, FROM_VARIABLE, FROM_CALL } CalculationKind;

typedef struct {
    CalculationKind kind;
    bool is_constant;
    char *number; /* as written, since 0.1 is read anew at each precision */
    unsigned variable;
    const Operation *op;
    Dtype type;                      /* that `op` works on */
    unsigned operands[MAX_OPERANDS]; /* earlier steps */
} Calculation;

typedef struct {
    GArray *steps; /* of Calculation */
    unsigned result;
} Expression;

/* `variables` ends with NULL. Operators whose result depends on a type take `type`. */
Expression *read_expression(Reader *reader, const Node *node, const char *const *variables,
                            Dtype type);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

bool expression_uses(const Expression *expression, unsigned variable);
