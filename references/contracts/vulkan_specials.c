/* With float_controls2, a module clears NotInf, NotNaN and NSZ for every instruction, so the
 * special values that GLSL.std.450 states can be observed. That text also lets Vulkan's error
 * bounds admit other values than those that it states. The two are read together as follows.
 *
 * - An instruction with a precision of its own gives the infinities and NaN that are stated, such
 *   as log(0) and log(-1), and passes a NaN operand on.
 * - An inherited precision allows any result "if NaN is one of the permitted values" of its
 *   formula. So sqrt(-1), asin(2), tanh(inf) and a NaN operand stay undefined, although a value is
 *   stated for most of them. The lenient reading wins.
 * - A formula that overflows from finite operands has an infinite error, so sinh(100) stays
 *   undefined too. A formula that can only give one infinity or zero prescribes that result.
 * - A zero's sign counts only where the result must be exact. A bound admits both zeros.
 */
#include "references/contracts/vulkan_specials.h"

#include "references/contracts/tables.h"

#include <math.h>

static bool is_infinite(Dtype type G_GNUC_UNUSED, const double *x)
{
    return isinf(x[0]);
}

/* The formulas of asinh and acosh give NaN at the other infinity. */
static bool is_plus_infinity(Dtype type G_GNUC_UNUSED, const double *x)
{
    return x[0] == INFINITY;
}

static bool sqrt_is_prescribed(Dtype type G_GNUC_UNUSED, const double *x)
{
    return x[0] == 0 || x[0] == INFINITY;
}

/* True if y * log2(x) is certain to be an infinity. Near 1, the logarithm may have either sign. */
static bool pow_is_prescribed(Dtype type, const double *x)
{
    if (x[0] == 0)
        return x[1] > 0;
    if (x[0] == INFINITY)
        return fabs(x[1]) > 0;
    return x[0] > 0 && isinf(x[1]) && fabs(x[0] - 1) > (type == DTYPE_F16 ? 0x1p-6 : 0x1p-20);
}

/* A finite product that may overflow could cancel an infinite addend. */
static bool fma_is_prescribed(Dtype type, const double *x)
{
    double product = x[0] * x[1];
    if (fabs(product) > dtypes[type].max / 2)
        product *= INFINITY;
    return (isinf(x[0]) || isinf(x[1]) || isinf(x[2])) && isinf(product + x[2]);
}

enum {
    BOUNDED = RELAX_UNSIGNED_ZERO,
    BY_FORMULA = RELAX_FINITE_OPERANDS | RELAX_FINITE_RESULT,
    PICKS = STRICT_ORDERED_ZEROS | RELAX_EITHER_NAN,
};

#define STATES(text) "GLSL.std.450, with float_controls2: " text

static const SpecialsRow rows[] = {
    /* Nothing says which zero ceil(-0.5) is. */
    { OPS(OP_CEIL, OP_FLOOR, OP_RINT, OP_ROUND, OP_TRUNC), RELAX_UNSIGNED_ROOT,
      STATES("rounding leaves zeros, infinities and NaN as they are") },
    /* The text also has "fabs(+-Inf) = +-Inf", which contradicts its definition and is a slip. */
    { OPS(OP_ABS, OP_FABS), 0, STATES("FAbs is +0 if x is a zero, and -x if x < 0") },
    { OPS(OP_FRACT), RELAX_UNSIGNED_ROOT | STRICT_PLAIN_FRACT,
      STATES("fract(+-0) = +0 and fract(+-Inf) = NaN") },
    { OPS(OP_MODF, OP_MODF_TRUNC), 0,
      STATES("both results of ModfStruct have the sign of x, and modf(+-Inf) = {+-0, +-Inf}") },
    { OPS(OP_FREXP, OP_FREXP_EXP), RELAX_FINITE_OPERANDS,
      STATES("FrexpStruct keeps the sign of a zero, and is undefined for infinities and NaN") },
    { OPS(OP_LDEXP), RELAX_FINITE_OPERANDS | RELAX_FINITE_RESULT,
      STATES("Ldexp is x * 2^exp, and is undefined if that is not finite") },
    { OPS(OP_MIN, OP_MAX), PICKS,
      STATES("in FMin and FMax, -0 is less than +0, and a NaN operand may give either operand") },
    { OPS(OP_CLAMP), PICKS | RELAX_INNER_NAN,
      STATES("FClamp is min(max(x, minVal), maxVal), by the rules of FMin and FMax") },
    { OPS(OP_FMIN, OP_FMAX), STRICT_ORDERED_ZEROS,
      STATES("in NMin and NMax, -0 is less than +0, and a NaN operand gives the other operand") },
    { OPS(OP_EXP, OP_EXP2), 0, STATES("exp(Inf) = Inf and exp(-Inf) = +0"), is_infinite },
    { OPS(OP_LOG, OP_LOG2), BOUNDED,
      STATES("log(Inf) = Inf, log(+-0) = -Inf, and the result is NaN if x < 0") },
    { OPS(OP_RSQRT), RELAX_UNSIGNED_ROOT,
      STATES("inversesqrt(Inf) = +0, inversesqrt(+-0) = +-Inf, and the result is NaN if x < 0") },
    /* The range from -pi to pi limits only the accuracy, and a NaN has none. */
    { OPS(OP_SIN, OP_COS), BOUNDED,
      STATES("sin(+-Inf) and cos(+-Inf) are NaN, as is either of a NaN"), is_infinite },
    { OPS(OP_ATAN, OP_ATAN2), BOUNDED,
      "Vulkan, Precision and Operation of SPIR-V Instructions, with float_controls2: infinities "
      "and NaN must not be ignored" },
    { OPS(OP_SQRT), BY_FORMULA, STATES("sqrt(Inf) = Inf and sqrt(+-0) = +-0"), sqrt_is_prescribed },
    { OPS(OP_SINH, OP_COSH), BY_FORMULA | BOUNDED,
      STATES("sinh(+-Inf) = +-Inf and cosh(+-Inf) = Inf"), is_infinite },
    { OPS(OP_ASINH, OP_ACOSH), BY_FORMULA | BOUNDED,
      STATES("asinh(Inf) = Inf and acosh(Inf) = Inf"), is_plus_infinity },
    { OPS(OP_POW), BY_FORMULA | BOUNDED,
      STATES("log2(+-0) = -Inf, exp2(-Inf) = +0 and exp2(Inf) = Inf, which pow inherits"),
      pow_is_prescribed },
    { OPS(OP_FMA), BY_FORMULA | BOUNDED,
      STATES("Fma is a * b + c, whose infinities are generated as IEEE 754 dictates"),
      fma_is_prescribed },
    { 0 },
};

const SpecialsRow *vulkan_specials_find(const Operation *op)
{
    const SpecialsRow *row = rows;
    while (row->ids && !operation_in(op, row->ids))
        row++;
    return row->ids ? row : NULL;
}
