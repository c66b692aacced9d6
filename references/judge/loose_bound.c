#include "references/judge/loose_bound.h"

#include "references/judge/explain.h"

#include <fenv.h>
#include <math.h>

unsigned loose_bits_of_ulps(Dtype type, double ulps)
{
    int precision = dtypes[type].precision;
    if (!dtype_is_float(type) || !(ulps * ulps >= ldexp(1, precision)))
        return 0;
    return (unsigned)MAX(precision - ilogb(ulps), 1);
}

/* The tightest bound at these operands stands for the rest. Each function has a promise at one of
 * them, and none is near a zero or a pole, where an ordinary bound grows large. */
static double tightest_everyday_bound(const Judge *judge)
{
    static const double everyday[][MAX_OPERANDS] = { { 0.7, 1.3, 2.9 },
                                                     { 0.3, 2.9, 3.7 },
                                                     { 2.3, 1.7, 2.9 } };
    double tightest = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(everyday); i++) {
        uint64_t operands[MAX_OPERANDS] = { 0 };
        for (unsigned k = 0; k < judge->op->arity; k++) {
            Dtype type = operation_operand_type(judge->op, judge->type, k);
            operands[k] = dtype_is_float(type)
                              ? dtype_encode(type, everyday[i][k], ROUND_NEAREST_EVEN)
                              : (uint64_t)ceil(everyday[i][k]);
        }
        /* A result that is prescribed, such as NaN outside the domain, allows an error of 0. */
        double reach = explain_bound_in_ulps(judge, operands);
        if (reach > 0)
            tightest = fmin(tightest, reach);
    }
    return tightest;
}

unsigned loose_bits_of_judge(const Judge *judge)
{
    fenv_t inherited;
    fegetenv(&inherited);
    fesetenv(FE_DFL_ENV);
    unsigned bits = loose_bits_of_ulps(operation_result_type(judge->op, judge->type),
                                       tightest_everyday_bound(judge));
    fesetenv(&inherited);
    return bits;
}

unsigned loose_bits_of_conversion(const ConversionRule *rule)
{
    Dtype from = rule->conversion.from, to = rule->conversion.to;
    if (!dtype_is_float(to) || from == to)
        return 0;
    int kept = conversion_grid(rule).precision;
    int needed = dtype_is_float(from) ? dtypes[from].precision : (int)dtype_width(from);
    return needed > kept ? loose_bits_of_ulps(to, ldexp(1, dtypes[to].precision - kept)) : 0;
}
