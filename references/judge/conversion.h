/* What each contract allows as the result of a conversion. */
#pragma once

#include "base/conversion.h"
#include "references/judge/judge.h"

/* One conversion, on one device, under one contract. */
typedef struct {
    Conversion conversion; /* with the rounding that is promised, which may be ROUND_EITHER */
    unsigned relaxations;
    const char *clause;
} ConversionRule;

/* `traits` has an entry for each type. */
ConversionRule conversion_rule(const Contract *contract, const Conversion *conversion,
                               const FloatTraits *traits);

typedef struct {
    bool undefined;
    uint64_t inner, outer; /* the patterns of one sign between these; a NaN stands for all */
    bool or_zero;          /* and also a zero of either sign */
} ConversionResults;

ConversionResults conversion_allowed(const ConversionRule *rule, uint64_t operand);

/* The rounding that gives `inner` and `outer`, for a finite operand of up to 32 bits. */
typedef struct {
    Rounding rounding; /* with ROUND_EITHER, toward zero for `inner` and away for `outer` */
    int precision;     /* of a floating-point result */
} ConversionGrid;

ConversionGrid conversion_grid(const ConversionRule *rule);

/* `portable` is the same conversion's rule under the portable contract. The error is 0, and the
 * distance is in steps from the result that is rounded once. */
Ruling conversion_judge(const ConversionRule *own, const ConversionRule *portable, uint64_t operand,
                        uint64_t got);
