#include "suites/user/dot_product.h"

#include <math.h>

/* Centers and radii are 0 or lie between these, so that no product of two overflows, and none loses
 * a bit to underflow. */
static const double smallest = 0x1p-400, largest = 0x1p400;

Ball ball_around(const Enclosure *value)
{
    double low = mpfr_get_d(value->low, MPFR_RNDD), high = mpfr_get_d(value->high, MPFR_RNDU);
    if (value->is_unknown || !(low > -largest && high < largest))
        return (Ball){ NAN, NAN };
    double center = fabs(low) < smallest ? 0 : low;
    if (low == center && high == center)
        return (Ball){ center, 0 };
    return (Ball){ center, fmax(high - center, smallest) };
}

/* Adds to a sum, and returns exactly what rounding dropped. This is Knuth's TwoSum. */
static double add_exactly(double *sum, double term)
{
    double before = *sum;
    *sum += term;
    double taken = *sum - before;
    return (before - (*sum - taken)) + (term - taken);
}

void dot_product_enclose(Enclosure *result, const Ball *row, const Ball *column, size_t length)
{
    double sum = 0, correction = 0, error = 0;
    for (size_t i = 0; i < length; i++) {
        Ball a = row[i], b = column[i];
        double product = a.center * b.center;
        error += fabs(add_exactly(&correction, add_exactly(&sum, product))) +
                 fabs(add_exactly(&correction, fma(a.center, b.center, -product))) +
                 a.radius * (fabs(b.center) + b.radius) + b.radius * fabs(a.center);
    }
    /* This more than covers the rounding of the radii and of the error itself. */
    error *= 2;
    result->is_unknown = isnan(error);
    mpfr_set_d(result->low, sum, MPFR_RNDD);
    mpfr_set_d(result->high, sum, MPFR_RNDU);
    /* Directed rounding would give an exact zero the wrong sign. */
    if (correction != 0 && correction == -sum) {
        mpfr_set_zero(result->low, 1);
        mpfr_set_zero(result->high, 1);
    } else if (correction != 0) {
        mpfr_add_d(result->low, result->low, correction, MPFR_RNDD);
        mpfr_add_d(result->high, result->high, correction, MPFR_RNDU);
    }
    if (error != 0) {
        mpfr_sub_d(result->low, result->low, error, MPFR_RNDD);
        mpfr_add_d(result->high, result->high, error, MPFR_RNDU);
    }
}
