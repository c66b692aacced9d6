/* The inputs of the math suite: edges and hard cases first, then seeded samples. */
#pragma once

#include "suites/lib/lib.h"

typedef struct {
    size_t count;
    Array
        *operands[MAX_OPERANDS]; /* one for each operand of the function, in that operand's type */
    bool is_complete;            /* the function has no other inputs */
} MathInputs;

typedef struct {
    const Operation *function;
    Dtype type;
    unsigned lanes;
    Depth depth;
    /* Only one of two operands varies, so both get the inputs of a unary function. */
    bool one_free;
    unsigned share; /* the depth's number of samples is divided by this */
} MathRequest;

/* All the operands are zero. */
MathInputs math_inputs_new(const Operation *function, Dtype type, size_t count);
void math_inputs_clear(MathInputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MathInputs, math_inputs_clear)

/* The number of inputs is a multiple of the lanes. */
MathInputs math_inputs(const MathRequest *request, Random *random);

/* Inputs around those that gave the worst errors so far. */
MathInputs math_inputs_near(const Judge *judge, const Worst *worst, Random *random);
