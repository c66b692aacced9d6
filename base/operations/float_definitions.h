/* The operations that MPFR 4.0 lacks or defines otherwise than OpenCL C, in MPFR's conventions. */
#pragma once

#include <mpfr.h>

typedef int ExactUnary(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
typedef int ExactBinary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
typedef int ExactTernary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z,
                         mpfr_rnd_t rounding);

ExactUnary define_acospi, define_asinpi, define_atanpi, define_cospi, define_sinpi, define_tanpi;
ExactUnary define_frexp, define_frexp_exp, define_ilogb, define_logb, define_modf, define_nan;
ExactUnary define_lgamma, define_lgamma_sign, define_recip, define_rint, define_rsqrt;
ExactUnary define_isfinite, define_isinf, define_isnan, define_signbit;

ExactBinary define_atan2pi, define_copysign, define_ldexp, define_maxmag, define_minmag;
ExactBinary define_powr, define_remquo_quo, define_rootn;
ExactBinary define_isequal, define_isnotequal, define_isgreater, define_isgreaterequal;
ExactBinary define_isless, define_islessequal, define_islessgreater;
ExactBinary define_isordered, define_isunordered;

ExactTernary define_clamp, define_select;
