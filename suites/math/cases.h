/* The cases of the math suite. */
#pragma once

#include "base/operations.h"
#include "suites/lib/suite.h"

typedef enum {
    VARIANT_PLAIN,
    /* The kernel's own integer code widens a narrow type to f32 and narrows the result, so the
     * device needs no support for the type. */
    VARIANT_VIA_F32,
    VARIANT_INTEGERS, /* integer operands are converted to f32 */
    VARIANT_MIXED,    /* some operands are scalars among vectors */
    VARIANT_LITERAL,  /* one operand is a literal */
    VARIANT_SAME,     /* one variable is passed as the first two operands */
    VARIANT_FAST,     /* it is built with the API's fast-math option */
} MathVariant;

typedef enum {
    COVERAGE_SAMPLED,
    COVERAGE_COUNTED, /* every 8- or 16-bit input or 8-bit pair, listed by the host */
    COVERAGE_SWEPT,   /* every f32 input or 16-bit pair, made on the device */
} MathCoverage;

typedef struct {
    const Operation *function;
    Dtype type;
    unsigned lanes;
    MathVariant variant;
    unsigned scalars; /* a bit for each operand that is a scalar in a mixed case */
    MathCoverage coverage;
} MathCase;

/* A `.lit` case has a kernel for each operand and each literal value. */
typedef struct {
    unsigned operand;
    uint64_t bits;
} MathLiteral;

enum { MATH_MAX_LITERALS = 6 * MAX_OPERANDS };

void math_list_cases(CaseList *list);

/* Lists the literals in the order of the case's kernels, and returns how many there are. */
unsigned math_literals(const MathCase *test, MathLiteral literals[MATH_MAX_LITERALS]);

/* If the case judges one of a function's two results, and must also check that the two agree, this
 * is the other one. Otherwise it is NULL. */
const Operation *math_other_result(const MathCase *test);

/* The type that the builtin is called on. */
static inline Dtype math_computed_type(const MathCase *test)
{
    bool widens = test->variant == VARIANT_VIA_F32 || test->variant == VARIANT_INTEGERS;
    return widens ? DTYPE_F32 : test->type;
}
