/* The screens that SLEEF lacks, or has for part of the range only. */
#include "references/definitions.h"
#include "references/judge/fast_reference.h"

#include <glib.h>
#include <math.h>

#define OVER_PI(name)                                                                              \
    void screen_##name##pi(double *results, const double *const operands[], size_t count)          \
    {                                                                                              \
        screen_##name(results, operands, count);                                                   \
        for (size_t i = 0; i < count; i++)                                                         \
            results[i] /= G_PI;                                                                    \
    }
OVER_PI(acos)
OVER_PI(asin)
OVER_PI(atan)
OVER_PI(atan2)

/* SLEEF gives up on large operands, and they reduce exactly. */
static void on_one_period(Screen *screen, double *results, const double *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        results[i] = x[i] - 2 * rint(x[i] / 2);
    screen(results, (const double *[]){ results }, count);
}

void screen_sin_turns(double *results, const double *const operands[], size_t count)
{
    on_one_period(screen_sinpi, results, operands[0], count);
    for (size_t i = 0; i < count; i++)
        results[i] = results[i] == 0 ? copysign(0, operands[0][i]) : results[i];
}

void screen_cos_turns(double *results, const double *const operands[], size_t count)
{
    on_one_period(screen_cospi, results, operands[0], count);
    for (size_t i = 0; i < count; i++)
        results[i] = results[i] == 0 ? 0 : results[i];
}

void screen_tanpi(double *results, const double *const operands[], size_t count)
{
    enum { CHUNK = 256 };
    screen_sin_turns(results, operands, count);
    for (size_t first = 0; first < count; first += CHUNK) {
        double cosines[CHUNK];
        size_t length = MIN(CHUNK, count - first);
        screen_cos_turns(cosines, (const double *[]){ operands[0] + first }, length);
        for (size_t i = 0; i < length; i++)
            results[first + i] /= cosines[i];
    }
}

/* SLEEF loses the sign once the result underflows. */
void screen_gamma(double *results, const double *const operands[], size_t count)
{
    screen_tgamma(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i];
        if (x < -150)
            results[i] = x == floor(x) ? NAN : fmod(floor(x), 2) == 0 ? 0.0 : -0.0;
    }
}

/* Near the zeros at negative operands, SLEEF bounds only the absolute error. */
void screen_log_gamma(double *results, const double *const operands[], size_t count)
{
    screen_lgamma(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        if (operands[0][i] < -2 && fabs(results[i]) < 1) {
            MPFR_DECL_INIT(value, 53);
            mpfr_set_d(value, operands[0][i], MPFR_RNDN);
            define_lgamma(value, value, MPFR_RNDN);
            results[i] = mpfr_get_d(value, MPFR_RNDN);
        }
    }
}

void screen_powr(double *results, const double *const operands[], size_t count)
{
    screen_pow(results, operands, count);
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i], y = operands[1][i];
        bool has_limit = y == 0 ? x > 0 && isfinite(x) : x >= 0 && (x != 1 || isfinite(y));
        results[i] = has_limit ? fabs(results[i]) : NAN;
    }
}

void screen_rootn(double *results, const double *const operands[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double x = operands[0][i], degree = operands[1][i], size = fabs(x), power = 1 / degree;
        double root, logarithm;
        screen_pow(&root, (const double *[]){ &size, &power }, 1);
        screen_log(&logarithm, (const double *[]){ &size }, 1);
        /* What rounding took from the power would otherwise use up the margin. */
        if (isfinite(logarithm))
            root += root * logarithm * fma(-power, degree, 1) / degree;
        bool is_odd = fmod(degree, 2) != 0;
        results[i] = degree == 0 || (x < 0 && !is_odd) ? NAN : is_odd ? copysign(root, x) : root;
    }
}
