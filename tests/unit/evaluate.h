#pragma once

#include "references/operators.h"

/* The operator's result, rounded to nearest at the precision of `result`. */
static inline void evaluate(mpfr_ptr result, const Operator *op, const double *x)
{
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(c, 53);
    /* MPFR drops the sign of a NaN, so an infinity carries it. */
    mpfr_set_d(a, operator_tests_nan_sign(op, x[0]) ? copysign(INFINITY, x[0]) : x[0], MPFR_RNDN);
    mpfr_set_d(b, x[1], MPFR_RNDN);
    mpfr_set_d(c, x[2], MPFR_RNDN);
    if (op->unary)
        op->unary(result, a, MPFR_RNDN);
    else if (op->binary)
        op->binary(result, a, b, MPFR_RNDN);
    else
        op->ternary(result, a, b, c, MPFR_RNDN);
}
