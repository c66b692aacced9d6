/* The mathematical operators, and how to get the value of each. */
#pragma once

#include "base/dtype.h"
#include "references/judge/fast_reference.h"

#include <math.h>
#include <mpfr.h>

enum { MAX_OPERANDS = 3 };

typedef enum {
    /* The screen's result is the exact result, for operands of any width. */
    OPERATOR_EXACT_SCREEN = 1 << 0,
    /* Finite, non-zero operands never give zero or infinity, though a double may round to them. */
    OPERATOR_OUTRUNS_DOUBLE = 1 << 1,
    /* The result is a truth value, stored as an i32. */
    OPERATOR_PREDICATE = 1 << 2,
    /* It returns an operand without computing on it. */
    OPERATOR_MOVES = 1 << 3,
    /* It picks by comparing, so +0 and -0 tie and may come back for each other. */
    OPERATOR_COMPARES = 1 << 4,
    /* A first operand of 1 has a prescribed result. */
    OPERATOR_FIXES_ONE = 1 << 5,
    /* The last operand is an i32. */
    OPERATOR_INTEGER_LAST = 1 << 6,
    /* For operands of up to 32 bits, the screen's result is the exact one rounded to odd. */
    OPERATOR_ODD_SCREEN = 1 << 7,
    /* For a finite, non-zero operand, the result's size is below 1; is above 1; or is above 1
     * just when the operand is positive. */
    OPERATOR_BELOW_ONE = 1 << 8,
    OPERATOR_ABOVE_ONE = 1 << 9,
    OPERATOR_EXPONENTIAL = 1 << 10,
    /* The result is an i32, and no error is allowed in it. */
    OPERATOR_INTEGER_RESULT = 1 << 11,
    /* The result for a zero operand is not prescribed, though it is representable. */
    OPERATOR_FREE_AT_ZERO = 1 << 12,
    /* It reads the sign of its last operand, which few contracts define for a NaN. */
    OPERATOR_READS_SIGN = 1 << 13,
} OperatorFlags;

typedef struct {
    const char *name;
    /* One of these is set, and gives the arity. They follow MPFR's conventions. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    Screen *screen;
    unsigned flags;
} Operator;

extern const Operator operators[];
extern const size_t operator_count;

/* NULL if there is none. */
const Operator *operator_find(const char *name);

/* The operator itself, unless its exact result depends on the type, as nextafter's does. */
const Operator *operator_in_type(const Operator *op, Dtype type);

/* The half_ and native_ functions, which exist only in f32. */
bool operator_is_rough(const Operator *op);

static inline unsigned operator_arity(const Operator *op)
{
    return op->unary ? 1 : op->binary ? 2 : 3;
}

static inline Dtype operator_operand_type(const Operator *op, Dtype type, unsigned index)
{
    bool is_integer = (op->flags & OPERATOR_INTEGER_LAST) && index + 1 == operator_arity(op);
    return is_integer ? DTYPE_I32 : type;
}

static inline Dtype operator_result_type(const Operator *op, Dtype type)
{
    return op->flags & (OPERATOR_PREDICATE | OPERATOR_INTEGER_RESULT) ? DTYPE_I32 : type;
}

/* Whether this is signbit of a NaN, the one call in which a NaN's sign can count. */
static inline bool operator_tests_nan_sign(const Operator *op, double operand)
{
    return (op->flags & OPERATOR_READS_SIGN) && op->unary && isnan(operand);
}
