/* The first stage of the judge: fast references, which evaluate arrays of doubles with SIMD. */
#pragma once

#include <stddef.h>

/* For operands of up to 32 bits, each fast reference's relative error is below this. SLEEF promises
 * one ulp of a double, 2^-52; the rest is slack. */
#define FAST_MARGIN 0x1p-46

typedef void FastReference(double *results, const double *const operands[], size_t count);

/* A row has the name, the arity, and SLEEF's suffix for its accuracy. */
#define SLEEF_REFERENCES(X)                                                                        \
    X(acos, 1, u10)                                                                                \
    X(acosh, 1, u10)                                                                               \
    X(asin, 1, u10)                                                                                \
    X(asinh, 1, u10)                                                                               \
    X(atan, 1, u10)                                                                                \
    X(atan2, 2, u10)                                                                               \
    X(atanh, 1, u10)                                                                               \
    X(cbrt, 1, u10)                                                                                \
    X(cospi, 1, u05)                                                                               \
    X(cos, 1, u10)                                                                                 \
    X(cosh, 1, u10)                                                                                \
    X(erf, 1, u10)                                                                                 \
    X(erfc, 1, u15)                                                                                \
    X(exp, 1, u10)                                                                                 \
    X(exp2, 1, u10)                                                                                \
    X(exp10, 1, u10)                                                                               \
    X(expm1, 1, u10)                                                                               \
    X(hypot, 2, u05)                                                                               \
    X(lgamma, 1, u10)                                                                              \
    X(log, 1, u10)                                                                                 \
    X(log2, 1, u10)                                                                                \
    X(log10, 1, u10)                                                                               \
    X(log1p, 1, u10)                                                                               \
    X(pow, 2, u10)                                                                                 \
    X(sin, 1, u10)                                                                                 \
    X(sinh, 1, u10)                                                                                \
    X(sinpi, 1, u05)                                                                               \
    X(tan, 1, u10)                                                                                 \
    X(tanh, 1, u10)                                                                                \
    X(tgamma, 1, u10)

/* A row has the name, and an expression in A, B and C made of operations that IEEE 754 defines
 * exactly, which no C library may answer differently. */
#define IEEE_REFERENCES(X)                                                                         \
    X(add, sum_to_odd(A, B))                                                                       \
    X(ceil, ceil(A))                                                                               \
    X(clamp, smaller(larger(A, B), C))                                                             \
    X(copy, A)                                                                                     \
    X(copysign, B < 0 || (B == 0 && signbit(B)) ? -fabs(A) : fabs(A))                              \
    X(div, A / B)                                                                                  \
    X(fabs, fabs(A))                                                                               \
    X(fdim, A <= B ? 0 : sum_to_odd(A, -B))                                                        \
    X(floor, floor(A))                                                                             \
    X(fma, sum_to_odd((A) * (B), C))                                                               \
    X(fmax, larger(A, B))                                                                          \
    X(fmin, smaller(A, B))                                                                         \
    X(fmod, modulo(A, B, false).rest)                                                              \
    X(frexp, frexp(A, &(int){ 0 }))                                                                \
    X(frexp_exp, isfinite(A) && A != 0 ? logb(A) + 1 : 0)                                          \
    X(ilogb, isinf(A) ? INT32_MAX : isnan(A) || A == 0 ? INT32_MIN : logb(A))                      \
    X(isequal, A == B)                                                                             \
    X(isfinite, isfinite(A) != 0)                                                                  \
    X(isgreater, A > B)                                                                            \
    X(isgreaterequal, A >= B)                                                                      \
    X(isinf, isinf(A) != 0)                                                                        \
    X(isless, A < B)                                                                               \
    X(islessequal, A <= B)                                                                         \
    X(islessgreater, islessgreater(A, B))                                                          \
    X(isnan, isnan(A) != 0)                                                                        \
    X(isnotequal, A != B)                                                                          \
    X(isordered, !isunordered(A, B))                                                               \
    X(isunordered, isunordered(A, B) != 0)                                                         \
    X(ldexp, ldexp(A, (int)B))                                                                     \
    X(lgamma_sign, A > 0 ? 1 : !(A > floor(A)) ? 0 : fmod(floor(A), 2) == 0 ? 1 : -1)              \
    X(logb, logb(A))                                                                               \
    X(maxmag, fabs(A) > fabs(B) ? A : fabs(B) > fabs(A) ? B : larger(A, B))                        \
    X(minmag, fabs(A) < fabs(B) ? A : fabs(B) < fabs(A) ? B : smaller(A, B))                       \
    X(modf, copysign(isinf(A) ? 0 : A - trunc(A), A))                                              \
    X(mul, (A) * (B))                                                                              \
    X(nan, (A)*NAN)                                                                                \
    X(recip, 1 / A)                                                                                \
    X(remainder, modulo(A, B, true).rest)                                                          \
    X(remquo_quo, modulo(A, B, true).quotient)                                                     \
    X(rint, rint(A))                                                                               \
    X(round, round(A))                                                                             \
    X(rsqrt, 1 / sqrt(A))                                                                          \
    X(select, C != 0 ? B : A)                                                                      \
    X(signbit, signbit(A) != 0)                                                                    \
    X(sqrt, sqrt(A))                                                                               \
    X(sub, sum_to_odd(A, -B))                                                                      \
    X(trunc, trunc(A))

#define DECLARE_REFERENCE(name, ...) FastReference fast_##name;
SLEEF_REFERENCES(DECLARE_REFERENCE)
IEEE_REFERENCES(DECLARE_REFERENCE)
#undef DECLARE_REFERENCE

/* These are built on those above. `results` does not overlap the operands. */
FastReference fast_acospi, fast_asinpi, fast_atanpi, fast_atan2pi;
FastReference fast_cos_turns, fast_sin_turns, fast_tanpi;
FastReference fast_gamma, fast_log_gamma, fast_powr, fast_rootn;

/* Rounded to odd, a sum stays on the same side of every tie of a narrower format. */
double sum_to_odd(double a, double b);
