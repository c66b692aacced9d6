/* The formulas from which the specifications let a function take its precision. The contracts'
 * clauses spell them out. */
#pragma once

#include "references/judge/formula.h"

typedef Interval Derivation(Formula *f, const double *x);

Derivation from_fma, from_fmod, from_sqrt, from_pow, from_tan, from_asin, from_acos;
Derivation from_sinh, from_cosh, from_tanh, from_asinh, from_acosh, from_atanh;

/* These are in f32 only. */
Derivation from_asinpi, from_acospi, from_atanpi, from_atan2, from_atan2pi, from_tanpi;
Derivation from_exp10, from_expm1, from_log1p, from_tanh_by_exp;
Derivation from_signed_pow, from_rootn, from_cbrt;

/* For the tables of inherited limits: how the error of sin(x) / cos(x) grows with x, and a little
 * less than the absolute error that the Khronos APIs allow a logarithm near 1. */
double slope_of_tan(double x);
#define LOG_NEAR_ONE (0.8 * 0x1p-21)
