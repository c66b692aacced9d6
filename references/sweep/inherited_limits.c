/* Every step's interval holds the step's true value. So a formula allows at least what its last
 * step does, less a gap for rounding, and it carries the spread of the earlier steps along. */
#include "references/sweep/inherited_limits.h"

#include <float.h>
#include <math.h>

/* How an absolute error grows with the operand. */
static double steady(double x G_GNUC_UNUSED)
{
    return 1;
}

static double slope_of_tan(double x)
{
    return 1 / (cos(x) * cos(x));
}

static double spread_of_exp(double x)
{
    return 1 + 2 * fabs(x);
}

static double spread_of_cosh(double x)
{
    return spread_of_exp(x) * cosh(x);
}

static double cancellation(double x)
{
    return x * x;
}

enum { POSITIVE = 1, NEGATIVE = 2, BOTH = 3 };

typedef struct {
    const char *contracts, *operators;
    unsigned signs;
    double from, to; /* the operand's size */
    double ulps, absolute;
    double (*growth)(double x);
} Row;

static const char vulkan[] = "vulkan vulkan-fast", cuda[] = "cuda-fast";
static const char relaxed[] = "opencl-fast opencl-embedded-fast hip-fast";
static const char khronos[] = "vulkan vulkan-fast opencl-fast opencl-embedded-fast hip-fast";

#define UNDEFINED INFINITY
#define LOG_NEAR_ONE (0.8 * 0x1p-21)

/* The first row that covers a run holds. The gaps between rows are left to the judge. */
static const Row rows[] = {
    /* A step overflows, cancels to zero or below, or leaves its own domain. */
    { khronos, "asinh", NEGATIVE, 2048, FLT_MAX, UNDEFINED },
    { khronos, "asinh acosh", POSITIVE, 0x1.001p64, FLT_MAX, UNDEFINED },
    { khronos, "tan", BOTH, 3.1416, FLT_MAX, UNDEFINED },
    { cuda, "tan native_tan", BOTH, 3.1416, FLT_MAX, UNDEFINED },
    { vulkan, "sinh cosh tanh", BOTH, 88.75, FLT_MAX, UNDEFINED },
    { relaxed, "tanh", BOTH, 43, FLT_MAX, UNDEFINED },
    { relaxed, "exp10", NEGATIVE, 1.03e38, FLT_MAX, UNDEFINED },

    /* The absolute errors of the sine and the cosine. */
    { khronos, "tan", BOTH, 0, 1.57, 0, 0x1p-12, slope_of_tan },
    { khronos, "tan", BOTH, 1.5716, 3.1415, 0, 0x1p-12, slope_of_tan },
    { cuda, "tan native_tan", BOTH, 0, 1.57, 0, 0x1p-22, slope_of_tan },
    { cuda, "tan native_tan", BOTH, 1.5716, 3.1415, 0, 0x1p-22, slope_of_tan },
    { relaxed, "tanpi", BOTH, 0, 0.499, 0, 0x1p-12, steady },
    { relaxed, "tanpi", BOTH, 0.501, 0.999, 0, 0x1p-12, steady },

    { vulkan, "sqrt", POSITIVE, FLT_MIN, FLT_MAX, 2 },
    { vulkan, "asin acos", BOTH, 0, 0.9999, 4090 },
    /* Up to 0.3, subtracting the two exponentials is exact. */
    { vulkan, "sinh tanh", BOTH, 0, 0.3, 0, 2.5 * 0x1p-24, steady },
    { vulkan, "cosh", BOTH, 0, 0.3, 0, 0x1p-23, steady },
    { vulkan, "sinh cosh", BOTH, 0, 88, 0, 0x1p-24, spread_of_cosh },
    { vulkan, "tanh", BOTH, 0, 87, 0, 0x1p-24, spread_of_exp },
    { vulkan, "asinh", BOTH, 0, 0.7, 0, LOG_NEAR_ONE, steady },
    { vulkan, "asinh", POSITIVE, 0.76, 0x1.fffp63, 2 },
    { vulkan, "asinh", NEGATIVE, 0.76, 768, 1, 0x1p-24, cancellation },
    { vulkan, "acosh", POSITIVE, 1.001, 1.24, 0, LOG_NEAR_ONE, steady },
    { vulkan, "acosh", POSITIVE, 1.26, 0x1.fffp63, 2 },
    { vulkan, "atanh", BOTH, 0, 0.33, 0, LOG_NEAR_ONE / 2, steady },
    { vulkan, "atanh", BOTH, 0.34, 0.999, 2, 0x1p-26, steady },

    /* Near zero the formula allows more than 8192 ulp. Elsewhere it need only have a bound. */
    { relaxed, "asinh log1p", BOTH, 0, 0x1p-11, 0, LOG_NEAR_ONE, steady },
    { relaxed, "expm1", BOTH, 0, 0x1p-13, 0, 0x1p-23, steady },
    { relaxed, "asinh", NEGATIVE, 0, 512, 8192 },
    { relaxed, "asinh", POSITIVE, 0, 0x1.fffp63, 8192 },
    { relaxed, "acosh", POSITIVE, 1.001, 0x1.fffp63, 8192 },
    { relaxed, "acospi asinpi atanh log1p cbrt", BOTH, FLT_MIN, 0.999, 8192 },
    { relaxed, "acospi asinpi atanpi", BOTH, 0, 0.999, 8192 },
    { relaxed, "atanpi cbrt", BOTH, 1.001, FLT_MAX, 8192 },
    { relaxed, "log1p", POSITIVE, 0, 3e38, 8192 },
    { relaxed, "sinh cosh expm1", BOTH, 0, 88, 8192 },
    { relaxed, "tanh", BOTH, 0, 42.9, 8192 },
    { relaxed, "exp10", BOTH, 0, 38.5, 8192 },
    { relaxed, "exp10", NEGATIVE, 0, 1.02e38, 8192 },
    { relaxed, "expm1", NEGATIVE, 0, FLT_MAX, 8192 },
};

Assurance assurance_between(const Promise *promise, const double ends[2])
{
    double from = fmin(fabs(ends[0]), fabs(ends[1])), to = fmax(fabs(ends[0]), fabs(ends[1]));
    unsigned sign = signbit(ends[0]) ? NEGATIVE : POSITIVE;
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (!(row->signs & sign) || from < row->from || to > row->to ||
            !contract_lists(row->operators, promise->op->name) ||
            !contract_lists(row->contracts, promise->contract->name))
            continue;
        if (row->ulps == UNDEFINED)
            return (Assurance){ .undefined = true };
        double growth = row->growth ? fmin(row->growth(from), row->growth(to)) : 0;
        return (Assurance){ false, row->ulps, row->absolute * growth };
    }
    return (Assurance){ 0 };
}
