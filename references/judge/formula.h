/* Interval arithmetic for inherited precision: each step may return anything that the contract
 * allows for that step's operation. */
#pragma once

#include "references/contracts/contract.h"
#include "references/judge/exact.h"

typedef enum {
    STEP_ADD,
    STEP_SUB,
    STEP_MUL,
    STEP_FUSED, /* a * b + c, rounded once */
    STEP_DIV,
    STEP_TRUNC,
    STEP_RSQRT,
    STEP_SQRT,
    STEP_EXP,
    STEP_EXP2,
    STEP_LOG,
    STEP_LOG2,
    STEP_SIN,
    STEP_COS,
    STEP_TAN,
    STEP_ASIN,
    STEP_ACOS,
    STEP_ATAN,
    STEP_ATAN2,
    STEP_SINH,
    STEP_COSH,
    STEP_COUNT
} FormulaStep;

typedef struct {
    AccuracyRule of[STEP_COUNT];
} StepRules;

struct Formula {
    Stage *stage;
    const StepRules *steps;
};

/* Finds the rules for the steps of a formula that `whole` inherits from. */
void formula_prepare(StepRules *steps, const AccuracyRule *whole);

/* A step must be monotonic in each operand over the intervals that it is given. */
Interval formula_unary(Formula *formula, FormulaStep step, Interval a);
Interval formula_binary(Formula *formula, FormulaStep step, Interval a, Interval b);
Interval formula_fused(Formula *formula, Interval a, Interval b, Interval c);
