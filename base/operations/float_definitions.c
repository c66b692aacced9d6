#include "base/operations/float_definitions.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* The precision of intermediate steps. Only a function's last step can bring its result close to a
 * representable value, and MPFR reports on which side of that value the result lies. */
enum { INNER = 256 };

#define UNARY(name) int define_##name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
#define BINARY(name)                                                                               \
    int define_##name(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
#define TEST(arity, name, condition)                                                               \
    arity(name)                                                                                    \
    {                                                                                              \
        return mpfr_set_ui(result, (condition) != 0, rounding);                                    \
    }

static bool is_negative(mpfr_srcptr x)
{
    return !mpfr_nan_p(x) && mpfr_signbit(x);
}

/* clang-format off */
TEST(UNARY, isfinite, mpfr_number_p(x))
TEST(UNARY, isinf, mpfr_inf_p(x))
TEST(UNARY, isnan, mpfr_nan_p(x))
TEST(UNARY, signbit, is_negative(x))
TEST(BINARY, isequal, mpfr_equal_p(x, y))
TEST(BINARY, isnotequal, !mpfr_equal_p(x, y))
TEST(BINARY, isgreater, mpfr_greater_p(x, y))
TEST(BINARY, isgreaterequal, mpfr_greaterequal_p(x, y))
TEST(BINARY, isless, mpfr_less_p(x, y))
TEST(BINARY, islessequal, mpfr_lessequal_p(x, y))
TEST(BINARY, islessgreater, mpfr_lessgreater_p(x, y))
TEST(BINARY, isordered, !mpfr_unordered_p(x, y))
TEST(BINARY, isunordered, mpfr_unordered_p(x, y))
/* clang-format on */

static int over_pi(mpfr_ptr result, mpfr_srcptr angle, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(pi, INNER);
    mpfr_const_pi(pi, MPFR_RNDN);
    return mpfr_div(result, angle, pi, rounding);
}

UNARY(asinpi)
{
    MPFR_DECL_INIT(angle, INNER);
    mpfr_asin(angle, x, MPFR_RNDN);
    return over_pi(result, angle, rounding);
}

UNARY(acospi)
{
    MPFR_DECL_INIT(turn, INNER);
    define_asinpi(turn, x, MPFR_RNDN);
    return mpfr_d_sub(result, 0.5, turn, rounding);
}

/* Measured from the nearest axis. As in atan2, the first operand is the height. */
BINARY(atan2pi)
{
    MPFR_DECL_INIT(run, 53);
    MPFR_DECL_INIT(rise, 53);
    MPFR_DECL_INIT(turn, INNER);
    bool steep = mpfr_cmpabs(x, y) > 0, backward = is_negative(y);
    mpfr_abs(rise, steep ? y : x, MPFR_RNDN);
    mpfr_abs(run, steep ? x : y, MPFR_RNDN);
    mpfr_atan2(turn, rise, run, MPFR_RNDN);
    over_pi(turn, turn, MPFR_RNDN);
    mpfr_setsign(turn, turn, (steep != backward) != is_negative(x), MPFR_RNDN);
    if (!steep && !backward)
        return mpfr_set(result, turn, rounding);
    return mpfr_add_d(result, turn, (steep ? 0.5 : 1) * (is_negative(x) ? -1 : 1), rounding);
}

UNARY(atanpi)
{
    MPFR_DECL_INIT(one, 2);
    mpfr_set_ui(one, 1, MPFR_RNDN);
    return define_atan2pi(result, x, one, rounding);
}

/* sin(pi * x + quarters * pi / 2), reduced exactly. `zero` is returned where the result is a zero.
 */
static int sine_of_turns(mpfr_ptr result, double x, int quarters, double zero, mpfr_rnd_t rounding)
{
    if (!isfinite(x))
        return mpfr_set_d(result, NAN, rounding);
    double within = fmod(x, 2), nearest = round(2 * within), rest = within - nearest / 2;
    int quadrant = ((int)nearest + quarters + 4) % 4;
    if (rest == 0 && quadrant % 2 == 0)
        return mpfr_set_d(result, zero, rounding);
    MPFR_DECL_INIT(angle, INNER);
    mpfr_const_pi(angle, MPFR_RNDN);
    mpfr_mul_d(angle, angle, rest, MPFR_RNDN);
    /* Callers round toward zero or to nearest, and both are symmetric. */
    int inexact = (quadrant % 2 ? mpfr_cos : mpfr_sin)(result, angle, rounding);
    if (quadrant < 2)
        return inexact;
    mpfr_neg(result, result, rounding);
    return -inexact;
}

UNARY(sinpi)
{
    double turns = mpfr_get_d(x, MPFR_RNDN);
    return sine_of_turns(result, turns, 0, copysign(0, turns), rounding);
}

UNARY(cospi)
{
    return sine_of_turns(result, mpfr_get_d(x, MPFR_RNDN), 1, 0, rounding);
}

UNARY(tanpi)
{
    MPFR_DECL_INIT(sine, INNER);
    MPFR_DECL_INIT(cosine, INNER);
    define_sinpi(sine, x, MPFR_RNDN);
    define_cospi(cosine, x, MPFR_RNDN);
    if (fabs(fmod(mpfr_get_d(x, MPFR_RNDN), 0.5)) == 0.25)
        mpfr_copysign(sine, cosine, sine, MPFR_RNDN);
    return mpfr_div(result, sine, cosine, rounding);
}

UNARY(frexp)
{
    return mpfr_mul_2si(result, x, mpfr_regular_p(x) ? -mpfr_get_exp(x) : 0, rounding);
}

UNARY(frexp_exp)
{
    return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, rounding);
}

UNARY(ilogb)
{
    long special = mpfr_inf_p(x) ? INT32_MAX : INT32_MIN;
    return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) - 1 : special, rounding);
}

UNARY(logb)
{
    if (mpfr_regular_p(x))
        return define_ilogb(result, x, rounding);
    return mpfr_zero_p(x) ? mpfr_set_d(result, -INFINITY, rounding) : mpfr_abs(result, x, rounding);
}

UNARY(modf)
{
    if (mpfr_inf_p(x))
        return mpfr_set_d(result, is_negative(x) ? -0.0 : 0.0, rounding);
    return mpfr_frac(result, x, rounding);
}

UNARY(nan)
{
    (void)x;
    return mpfr_set_d(result, NAN, rounding);
}

UNARY(lgamma)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

UNARY(lgamma_sign)
{
    int sign = mpfr_sgn(x) > 0;
    if (!sign && mpfr_regular_p(x) && !mpfr_integer_p(x)) {
        /* Gamma is negative from 0 down to -1, and changes sign at each pole. */
        mpfr_t half;
        mpfr_init2(half, mpfr_get_prec(x));
        mpfr_div_2ui(half, x, 1, MPFR_RNDN);
        mpfr_frac(half, half, MPFR_RNDN);
        sign = mpfr_cmp_d(half, -0.5) > 0 ? -1 : 1;
        mpfr_clear(half);
    }
    return mpfr_set_si(result, sign, rounding);
}

UNARY(recip)
{
    return mpfr_ui_div(result, 1, x, rounding);
}

UNARY(rint)
{
    return mpfr_rint_roundeven(result, x, rounding);
}

/* MPFR gives +inf for -0, where IEEE 754 keeps the sign. */
UNARY(rsqrt)
{
    return (mpfr_zero_p(x) ? define_recip : mpfr_rec_sqrt)(result, x, rounding);
}

BINARY(copysign)
{
    return mpfr_setsign(result, x, is_negative(y), rounding);
}

BINARY(ldexp)
{
    /* Far enough to leave every format, and well within MPFR's own range. */
    double power = fmin(fmax(mpfr_get_d(y, MPFR_RNDN), -10000), 10000);
    return mpfr_mul_2si(result, x, (long)power, rounding);
}

BINARY(maxmag)
{
    int order = mpfr_cmpabs(x, y);
    return order ? mpfr_set(result, order > 0 ? x : y, rounding) : mpfr_max(result, x, y, rounding);
}

BINARY(minmag)
{
    int order = mpfr_cmpabs(x, y);
    return order ? mpfr_set(result, order < 0 ? x : y, rounding) : mpfr_min(result, x, y, rounding);
}

BINARY(powr)
{
    if (mpfr_unordered_p(x, y) || mpfr_sgn(x) < 0 || (!mpfr_regular_p(x) && mpfr_zero_p(y)) ||
        (mpfr_cmp_ui(x, 1) == 0 && mpfr_inf_p(y)))
        return mpfr_set_d(result, NAN, rounding);
    MPFR_DECL_INIT(base, 53);
    mpfr_abs(base, x, MPFR_RNDN);
    return mpfr_pow(result, base, y, rounding);
}

BINARY(remquo_quo)
{
    MPFR_DECL_INIT(rest, 53);
    long quotient = 0;
    mpfr_remquo(rest, &quotient, x, y, MPFR_RNDN);
    return mpfr_set_si(result, mpfr_nan_p(rest) ? 0 : quotient % 128, rounding);
}

BINARY(rootn)
{
    long degree = mpfr_get_si(y, MPFR_RNDN);
    if (degree >= 0)
        return mpfr_rootn_ui(result, x, (unsigned long)degree, rounding);
    MPFR_DECL_INIT(root, INNER);
    mpfr_rootn_ui(root, x, -(unsigned long)degree, MPFR_RNDN);
    return define_recip(result, root, rounding);
}

int define_clamp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t rounding)
{
    mpfr_max(result, x, y, rounding);
    return mpfr_min(result, result, z, rounding);
}

int define_select(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t rounding)
{
    return mpfr_set(result, mpfr_zero_p(z) ? x : y, rounding);
}
