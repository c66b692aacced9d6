/* The cases of the math suite, and the kernels that each one launches. */
#pragma once

#include "suites/math/inputs.h"

typedef enum {
    VARIANT_PLAIN,
    VARIANT_VIA_F32,  /* a narrow type, widened and narrowed by the kernel's own integer code */
    VARIANT_INTEGERS, /* integer operands, converted to f32 */
    VARIANT_MIXED,    /* scalars among vectors */
    VARIANT_LITERAL,
    VARIANT_SAME, /* the first operand twice */
    VARIANT_FAST, /* built with the API's fast-math option */
} MathVariant;

typedef enum {
    COVERAGE_SAMPLED,
    COVERAGE_COUNTED, /* every 8- or 16-bit input or 8-bit pair, listed by the host */
    COVERAGE_SWEPT,   /* every f32 input or 16-bit pair: see suites/lib/sweep.h */
} MathCoverage;

typedef struct {
    const Operation *function;
    Dtype type;
    unsigned lanes;
    MathVariant variant;
    unsigned scalars; /* a bit for each operand that is a scalar in a mixed case */
    MathCoverage coverage;
} MathCase;

/* A `.lit` case has a kernel for each operand and each literal; any other case has one. */
typedef struct {
    unsigned operand;
    uint64_t bits;
} MathLiteral;

enum { MATH_MAX_LITERALS = 6 * MAX_OPERANDS };

extern const char *const math_operand_names[MAX_OPERANDS];

void math_list_cases(CaseList *list);
void math_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels);

/* In the order of the case's kernels. Returns how many. */
unsigned math_literals(const MathCase *test, MathLiteral literals[MATH_MAX_LITERALS]);

/* The type that the builtin is called on. */
static inline Dtype math_computed_type(const MathCase *test)
{
    bool widens = test->variant == VARIANT_VIA_F32 || test->variant == VARIANT_INTEGERS;
    return widens ? DTYPE_F32 : test->type;
}
