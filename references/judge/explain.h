/* A ruling in words, for bug reports. Everything here comes from MPFR. */
#pragma once

#include "references/judge/conversion.h"

typedef struct {
    Ruling ruling;
    char *call;    /* log(0x1.8p+0) */
    char *got;     /* as value_parse reads it */
    char *exact;   /* 0x1.9f323ecbf984bf2b68...p-2 */
    char *allowed; /* [0x1.9f323ap-2, 0x1.9f3244p-2] */
    char *bound;   /* 3 ulp */
    const char *clause;
} Explanation;

Explanation explain(const Judge *judge, const uint64_t *operands, uint64_t got);
/* Here `exact` is the operand, rounded once. */
Explanation explain_conversion(const ConversionRule *own, const ConversionRule *portable,
                               uint64_t operand, uint64_t got);
/* The contract's bound at these operands in ulps. It is accurate enough for a chart, but not for a
 * verdict. It is NaN where there is none in this type's ulps. Needs the default floating-point
 * environment. */
double explain_bound_in_ulps(const Judge *judge, const uint64_t *operands);
void explanation_clear(Explanation *explanation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Explanation, explanation_clear)
