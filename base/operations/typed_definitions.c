#include "base/operations/typed_definitions.h"

#include "base/operations/fast_reference.h"
#include "base/operations/float_definitions.h"

#include <math.h>

static double next_after(Dtype type, const double *operands)
{
    double x = operands[0], y = operands[1];
    if (isunordered(x, y) || x == y)
        return isnan(x) ? x : y;
    double next = dtype_step(type, x, y > x ? 1 : -1);
    return next == 0 ? copysign(0, x) : next;
}

static double is_normal(Dtype type, const double *x)
{
    return isfinite(x[0]) && fabs(x[0]) >= dtypes[type].min_normal;
}

static double fast_fract(Dtype type, const double *operands)
{
    double x = operands[0];
    if (x == 0 || !isfinite(x))
        return isnan(x) ? x : copysign(0, x);
    return fmin(sum_to_odd(x, -floor(x)), dtype_step(type, 1, -1));
}

static int exact_fract(Dtype type, mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    if (!mpfr_regular_p(x))
        return define_modf(result, x, rounding);
    double last = dtype_step(type, 1, -1), value = mpfr_get_d(x, MPFR_RNDN);
    if (value < 0 && value > last - 1)
        return mpfr_set_d(result, last, rounding);
    return mpfr_sub_d(result, x, floor(value), rounding);
}

const TypedDefinition typed_fract = { fast_fract, exact_fract };
const TypedDefinition typed_isnormal = { is_normal };
const TypedDefinition typed_nextafter = { next_after };
