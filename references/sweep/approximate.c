#include "references/sweep/approximate.h"

#include "base/vectorize.h"

#include <glib.h>
#include <math.h>

/* A distance from an input of this magnitude within which the function has no singularity and stays
 * within a small multiple of its tangent. */
static double smooth_radius(CurveKind kind, double size)
{
    switch (kind) {
    case CURVE_TO_ZERO:
        return size;
    case CURVE_TO_ZERO_ONE:
        return fmin(size, fabs(size - 1));
    case CURVE_EXPONENTIAL:
        return fmin(size, 0.4);
    case CURVE_GAUSSIAN:
        return fmin(size, 1 / (2 + 2 * size));
    default:
        return 0;
    }
}

void approximation_init(Approximation *approximation, const Operation *op)
{
    approximation->op = op;
    approximation->table_step = 0;
}

bool approximation_is_monotonic(const Approximation *approximation, double x)
{
    const Curve *curve = &approximation->op->curve;
    if (curve->kind == CURVE_UNKNOWN)
        return false;
    double again_from = curve->again_from[x < 0];
    return !curve->valid_to || fabs(x) < curve->valid_to || (again_from && fabs(x) >= again_from);
}

/* The cubic through four Chebyshev nodes misses by at most 2 (h/4)^4 max|f''''| / 24 on a width h.
 * Cauchy's estimate on a disc of radius R/2 makes that 2 (h/2R)^4 times f's size on the disc,
 * which is taken as 32 (|f| + R|f'|). */
static bool fit_cubic(Approximation *approximation)
{
    /* The nodes are inputs, so that they are exact; in half blocks from the block's middle. */
    enum { MIDDLE = RANGE_BLOCK / 2, OUTER = 1892, INNER = 784 };
    const double outer = (double)OUTER / MIDDLE, inner = (double)INNER / MIDDLE;
    double step = approximation->step, middle = approximation->start + MIDDLE * step;
    double width = fabs(step) * RANGE_BLOCK;
    double radius = smooth_radius(approximation->op->curve.kind, fabs(middle)) - width;
    if (radius < 256 * width)
        return false;

    const double nodes[] = { middle - OUTER * step, middle - INNER * step, middle + INNER * step,
                             middle + OUTER * step };
    double at[4];
    operation_fast(approximation->op, DTYPE_F32, at, (const double *[]){ nodes }, 4);
    double even_outer = (at[3] + at[0]) / 2, odd_outer = (at[3] - at[0]) / (2 * outer);
    double even_inner = (at[2] + at[1]) / 2, odd_inner = (at[2] - at[1]) / (2 * inner);
    double *coefficients = approximation->coefficients;
    coefficients[2] = (even_outer - even_inner) / (outer * outer - inner * inner);
    coefficients[3] = (odd_outer - odd_inner) / (outer * outer - inner * inner);
    coefficients[0] = even_inner - coefficients[2] * inner * inner;
    coefficients[1] = odd_inner - coefficients[3] * inner * inner;

    double size = fabs(coefficients[0]), ratio = width / (2 * radius);
    approximation->margin =
        64 * ratio * ratio * ratio * ratio * (size + fabs(coefficients[1]) / ratio) +
        4 * FAST_MARGIN * (size + fabs(coefficients[1]));
    /* A wider margin would send too many values to the judge. This rejects NaN and overflow too. */
    return approximation->margin < size * 0x1p-37 && size > 0x1p-600 && size < 0x1p600;
}

/* sin(a + b) = sin a cos b + cos a sin b, and b is the same in every block of a binade. Each b is
 * a small multiple of a power of two, and so exact. */
static void prepare_rotation(Approximation *approximation)
{
    double step = approximation->step;
    if (approximation->table_step != step) {
        double angles[RANGE_STRIP + RANGE_STRIPS];
        for (int i = 0; i < RANGE_STRIP + RANGE_STRIPS; i++)
            angles[i] = step * (i < RANGE_STRIP ? i : (i - RANGE_STRIP) * RANGE_STRIP);
        fast_cos(approximation->cosines, (const double *[]){ angles }, G_N_ELEMENTS(angles));
        fast_sin(approximation->sines, (const double *[]){ angles }, G_N_ELEMENTS(angles));
        approximation->table_step = step;
    }
    double sine, cosine;
    fast_sin(&sine, (const double *[]){ &approximation->start }, 1);
    fast_cos(&cosine, (const double *[]){ &approximation->start }, 1);
    bool is_sine = approximation->op->curve.wave == WAVE_SINE;
    approximation->coefficients[0] = is_sine ? sine : cosine;
    approximation->coefficients[1] = is_sine ? cosine : -sine;
    /* Two rotations of values up to 1, each within FAST_MARGIN. */
    approximation->margin = 8 * FAST_MARGIN;
}

void approximation_move(Approximation *approximation, uint32_t first)
{
    double start = dtype_decode(DTYPE_F32, first);
    const Curve *curve = &approximation->op->curve;
    approximation->start = start;
    approximation->step = copysign(dtype_gap(DTYPE_F32, start), start);
    if (curve->wave != WAVE_NONE && fabs(start) >= curve->valid_to) {
        approximation->method = BY_ROTATION;
        prepare_rotation(approximation);
    } else if (approximation_is_monotonic(approximation, start) && fit_cubic(approximation)) {
        approximation->method = BY_CUBIC;
    } else {
        approximation->method = BY_FAST_REFERENCE;
        approximation->margin = 0;
    }
}

VECTOR_BODY void fill_body(const Approximation *approximation, int strip, double *restrict values)
{
    const double *coefficients = approximation->coefficients;
    int first = strip * RANGE_STRIP;
    if (approximation->method == BY_CUBIC) {
        double c0 = coefficients[0], c1 = coefficients[1], c2 = coefficients[2],
               c3 = coefficients[3];
#pragma omp simd
        for (int i = 0; i < RANGE_STRIP; i++) {
            double t = (first + i) * (2.0 / RANGE_BLOCK) - 1;
            values[i] = c0 + t * (c1 + t * (c2 + t * c3));
        }
    } else if (approximation->method == BY_ROTATION) {
        const double *cosines = approximation->cosines, *sines = approximation->sines;
        double cosine = cosines[RANGE_STRIP + strip], sine = sines[RANGE_STRIP + strip];
        double value = coefficients[0] * cosine + coefficients[1] * sine;
        double slope = coefficients[1] * cosine - coefficients[0] * sine;
#pragma omp simd
        for (int i = 0; i < RANGE_STRIP; i++)
            values[i] = value * cosines[i] + slope * sines[i];
    } else {
        double start = approximation->start, step = approximation->step;
#pragma omp simd
        for (int i = 0; i < RANGE_STRIP; i++)
            values[i] = start + (first + i) * step;
    }
}
VECTORIZED(fill, (const Approximation *approximation, int strip, double *values),
           (approximation, strip, values))

void approximation_strip(const Approximation *approximation, unsigned strip,
                         double values[RANGE_STRIP])
{
    double inputs[RANGE_STRIP];
    bool evaluates_each = approximation->method == BY_FAST_REFERENCE;
    fill(approximation, (int)strip, evaluates_each ? inputs : values);
    if (evaluates_each)
        operation_fast(approximation->op, DTYPE_F32, values, (const double *[]){ inputs },
                       RANGE_STRIP);
}
