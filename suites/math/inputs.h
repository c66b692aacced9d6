/* The inputs of the math suite: edges and hard cases first, then seeded samples. */
#pragma once

#include "base/random.h"
#include "references/judge/error_stats.h"
#include "suites/lib/suite.h"

typedef struct {
    size_t count;
    void *operands[MAX_OPERANDS]; /* arrays in the operator's own types */
    bool is_complete;             /* there are no others */
} MathInputs;

typedef struct {
    const Operation *function;
    Dtype type;
    unsigned lanes;
    Depth depth;
    bool one_free;  /* both operands get the inputs of a unary function */
    unsigned share; /* of the depth's samples, one in so many is wanted */
} MathRequest;

/* `count` is a multiple of `lanes`. */
MathInputs math_inputs(const MathRequest *request, Random *random);
MathInputs math_inputs_near(const Judge *judge, const Worst *worst, Random *random);
void math_inputs_clear(MathInputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MathInputs, math_inputs_clear)
