/* The inputs of the math suite: edges and hard cases first, then seeded samples. */
#pragma once

#include "base/random.h"
#include "references/judge/error_stats.h"
#include "suites/lib/suite.h"

/* Values at which one function is known to be hard, beyond those that every function gets. */
typedef enum {
    HARD_ANGLES = 1 << 0,     /* near multiples of pi/2, and huge */
    HARD_OVERFLOW = 1 << 1,   /* where exp(x), exp(2x) or x * x leaves the range */
    HARD_TIES = 1 << 2,       /* integers and halves, up to where there are none */
    HARD_POWERS = 1 << 3,     /* pairs whose power is anywhere in the range */
    HARD_QUOTIENTS = 1 << 4,  /* pairs whose quotient is near an integer or a half */
    HARD_NEIGHBOURS = 1 << 5, /* pairs that are nearly equal, or whose sum is near a tie */
    HARD_PRODUCTS = 1 << 6,   /* products near a tie, and addends that cancel or nudge them */
    HARD_RANGES = 1 << 7,     /* where exp2, exp10, erfc or gamma leaves the range or has a zero */
} HardCases;

typedef struct {
    const char *name;
    double low, high; /* where the function changes most; half of the samples fall here */
    unsigned hard;
} MathFunction;

/* The functions that ML compilers use most come first, and get more variants at the quick depth.
 * Each group ends with an empty row. */
enum { MATH_COMMON, MATH_OTHERS, MATH_GROUPS };
extern const MathFunction *const math_functions[MATH_GROUPS];

typedef struct {
    size_t count;
    void *operands[MAX_OPERANDS]; /* arrays in the operator's own types */
    bool is_complete;             /* there are no others */
} MathInputs;

typedef struct {
    const MathFunction *function;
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
