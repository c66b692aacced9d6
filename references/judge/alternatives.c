#include "references/judge/alternatives.h"

#include <math.h>

/* A double holds the product of two f32 exactly, and rounding their sum twice is harmless. In f64,
 * the host's own two steps are the result. Only in f16 may a device round toward zero. */
static unsigned in_two_steps(const AccuracyRule *rule, const double *x, double *values)
{
    Dtype type = rule->type;
    double normal = dtypes[type].min_normal, product = x[0] * x[1];
    bool flushes = rule->relaxations & RELAX_MAY_FLUSH;
    Rounding rounding = rule->rounding == ROUND_EITHER ? ROUND_NEAREST_EVEN : rule->rounding;
    double sum = dtype_round(type, product, rounding) + x[2];
    unsigned count = 0;
    values[count++] = dtype_round(type, sum, rounding);
    if (flushes && fabs(product) < normal)
        values[count++] = x[2];
    if (flushes && fabs(sum) < normal)
        values[count++] = 0;
    return count;
}

/* Whether x - floor(x) has one rounding, to nearest even. In f64 it has an error bound instead. */
static bool rounds_fraction_to_nearest(const AccuracyRule *rule)
{
    return rule->rounding == ROUND_NEAREST_EVEN && rule->bound.kind == BOUND_ROUNDED;
}

static bool must_reach_one(const AccuracyRule *rule, double x)
{
    return (rule->relaxations & RELAX_MAY_REACH_ONE) && rounds_fraction_to_nearest(rule) && x < 0 &&
           x >= -dtype_gap(rule->type, 0.5) / 2;
}

static bool is_special_fract(const AccuracyRule *rule, double x)
{
    return (rule->relaxations & STRICT_PLAIN_FRACT) && (x == 0 || isinf(x));
}

bool alternatives_replace_exact(const AccuracyRule *rule, double x)
{
    return must_reach_one(rule, x) || is_special_fract(rule, x);
}

static bool may_reach_one(const AccuracyRule *rule, double x)
{
    if (rounds_fraction_to_nearest(rule))
        return must_reach_one(rule, x);
    return x < 0 && x > -dtype_gap(rule->type, 0.5);
}

unsigned alternatives_list(const AccuracyRule *rule, const double *x, double *values)
{
    const DtypeInfo *info = &dtypes[rule->type];
    unsigned relaxations = rule->relaxations;
    if (relaxations & RELAX_MAY_SPLIT)
        return in_two_steps(rule, x, values);
    if ((relaxations & RELAX_EITHER_EXTREME) && (x[0] == 0 || isnan(x[0])))
        values[0] = x[0] == 0 ? -INT32_MAX : INT32_MAX;
    else if ((relaxations & RELAX_SKIPS_SUBNORMALS) && (relaxations & RELAX_MAY_FLUSH) &&
             x[0] == 0 && fabs(x[1]) > 0)
        values[0] = copysign(info->min_normal, x[1]);
    else if ((relaxations & RELAX_EITHER_EQUAL) && x[0] == x[1])
        values[0] = x[0];
    else if ((relaxations & RELAX_MAY_REACH_ONE) && may_reach_one(rule, x[0]))
        values[0] = 1;
    else if ((relaxations & RELAX_SMALL_POWER_FLUSHES) && x[1] < info->min_exponent)
        values[0] = 0;
    else if (is_special_fract(rule, x[0]))
        values[0] = x[0] == 0 ? 0 : NAN;
    else if ((relaxations & RELAX_INNER_NAN) && isunordered(x[0], x[1]))
        values[0] = x[2];
    else
        return 0;
    return 1;
}

static bool is_same_quotient(const double *x, double exact, double got, double modulus)
{
    bool has_quotient = isfinite(x[0]) && fabs(x[1]) > 0;
    bool negative = !signbit(x[0]) != !signbit(x[1]);
    return has_quotient && fmod(got - exact, modulus) == 0 && (got == 0 || (got < 0) == negative);
}

bool alternatives_admit(const AccuracyRule *rule, const double *x, double exact, double got)
{
    if (rule->relaxations & (RELAX_SEVEN_BITS | RELAX_THREE_BITS))
        return is_same_quotient(x, exact, got, rule->relaxations & RELAX_SEVEN_BITS ? 128 : 8);
    double values[MAX_ALTERNATIVES];
    bool any_zero = (rule->relaxations & RELAX_MAY_FLUSH) && !is_special_fract(rule, x[0]);
    for (unsigned i = alternatives_list(rule, x, values); i-- > 0;) {
        if (isnan(got) ? isnan(values[i])
                       : got == values[i] && (any_zero || !signbit(got) == !signbit(values[i])))
            return true;
    }
    return false;
}
