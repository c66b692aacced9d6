/* What each kind of bound accepts, around a finite exact result. */
#pragma once

#include "references/judge/formula.h"

/* A bound at one input. */
typedef struct {
    Bound bound;
    Rounding rounding;
    bool any_overflow, nearest_or_zero;
    Interval extremes; /* of the formula, for an inherited bound */
} Tolerance;

/* False if nothing is promised at these operands. */
bool bound_resolve(Formula *formula, const Promise *promise, Bound bound, const double *operands,
                   Tolerance *tolerance);

/* `value` is not NaN. Both zeros get the same answer. */
bool bound_accepts(Stage *stage, const Tolerance *tolerance, const Exact *exact, double value);

/* Whether a conforming result could be subnormal before it is rounded. */
bool bound_may_underflow(Stage *stage, Bound bound, const Exact *exact);

/* Roughly how many ulps of error the bound allows. */
double bound_in_ulps(Stage *stage, const Tolerance *tolerance, const Exact *exact);

/* Every value that bound_accepts. */
Interval bound_interval(Formula *formula, const Promise *promise, Bound bound,
                        const double *operands, const Exact *exact);
