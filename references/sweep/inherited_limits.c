#include "references/sweep/inherited_limits.h"

#include "references/contracts/tables.h"

#include <math.h>

static double growth_between(const InheritedRow *row, double from, double to)
{
    return row->growth ? fmin(row->growth(from), row->growth(to)) : 1;
}

InheritedLimit inherited_limit_between(const AccuracyRule *rule, const double ends[2])
{
    double from = fmin(fabs(ends[0]), fabs(ends[1])), to = fmax(fabs(ends[0]), fabs(ends[1]));
    unsigned sign = signbit(ends[0]) ? SIGN_NEGATIVE : SIGN_POSITIVE;
    for (const InheritedRow *row = rule->contract->inherited_limits; row && row->ids; row++) {
        if (!(row->signs & sign) || from < row->from || to > row->to ||
            !operation_in(rule->op, row->ids))
            continue;
        if (row->ulps == ULPS_UNDEFINED)
            return (InheritedLimit){ .undefined = true };
        return (InheritedLimit){ false, row->ulps, row->absolute * growth_between(row, from, to) };
    }
    return (InheritedLimit){ 0 };
}
