/* The fast references that SLEEF lacks, or has for part of the range only. */
#include "base/operations/fast_reference.h"
#include "base/operations/float_definitions.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define OVER_PI(name)                                                                              \
    void fast_##name##pi(double *results, const double *const operands[], size_t count)            \
    {                                                                                              \
        fast_##name(results, operands, count);                                                     \
        for (size_t i = 0; i < count; i++)                                                         \
            results[i] /= G_PI;                                                                    \
    }
OVER_PI(acos)
OVER_PI(asin)
OVER_PI(atan)
OVER_PI(atan2)

/* SLEEF gives up on large operands, and they reduce exactly. */
static void on_one_period(FastReference *reference, double *results, const double *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        results[i] = x[i] - 2 * rint(x[i] / 2);
    reference(results, (const double *[]){ results }, count);
}

void fast_sin_turns(double *results, const double *const operands[], size_t count)
{
    on_one_period(fast_sinpi, results, operands[0], count);
    for (size_t i = 0; i < count; i++)
        results[i] = results[i] == 0 ? copysign(0, operands[0][i]) : results[i];
}

void fast_cos_turns(double *results, const double *const operands[], size_t count)
{
    on_one_period(fast_cospi, results, operands[0], count);
    for (size_t i = 0; i < count; i++)
        results[i] = results[i] == 0 ? 0 : results[i];
}

void fast_tanpi(double *results, const double *const operands[], size_t count)
{
    enum { CHUNK = 256 };
    fast_sin_turns(results, operands, count);
    for (size_t first = 0; first < count; first += CHUNK) {
        double cosines[CHUNK];
        size_t length = MIN(CHUNK, count - first);
        fast_cos_turns(cosines, (const double *[]){ operands[0] + first }, length);
        for (size_t i = 0; i < length; i++)
            results[first + i] /= cosines[i];
    }
}

/* SLEEF loses the sign once the result underflows. */
void fast_gamma(double *results, const double *const operands[], size_t count)
{
    fast_tgamma(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i];
        if (x < -150)
            results[i] = x == floor(x) ? NAN : fmod(floor(x), 2) == 0 ? 0.0 : -0.0;
    }
}

/* Near the zeros at negative operands, SLEEF bounds only the absolute error. */
void fast_log_gamma(double *results, const double *const operands[], size_t count)
{
    fast_lgamma(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        if (operands[0][i] < -2 && fabs(results[i]) < 1) {
            MPFR_DECL_INIT(value, 53);
            mpfr_set_d(value, operands[0][i], MPFR_RNDN);
            define_lgamma(value, value, MPFR_RNDN);
            results[i] = mpfr_get_d(value, MPFR_RNDN);
        }
    }
}

void fast_powr(double *results, const double *const operands[], size_t count)
{
    fast_pow(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i], y = operands[1][i];
        bool has_limit = y == 0 ? x > 0 && isfinite(x) : x >= 0 && (x != 1 || isfinite(y));
        results[i] = has_limit ? fabs(results[i]) : NAN;
    }
}

void fast_rootn(double *results, const double *const operands[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i], degree = operands[1][i], size = fabs(x), power = 1 / degree;
        double root, logarithm;
        fast_pow(&root, (const double *[]){ &size, &power }, 1);
        fast_log(&logarithm, (const double *[]){ &size }, 1);
        /* What rounding took from the power would otherwise use up the margin. */
        if (isfinite(logarithm))
            root += root * logarithm * fma(-power, degree, 1) / degree;
        bool is_odd = fmod(degree, 2) != 0;
        results[i] = degree == 0 || (x < 0 && !is_odd) ? NAN : is_odd ? copysign(root, x) : root;
    }
}
