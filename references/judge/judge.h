/* The verdict on one result. */
#pragma once

#include "references/judge/formula.h"

typedef enum { VERDICT_ALLOWED, VERDICT_FORBIDDEN, VERDICT_UNDEFINED } Verdict;

extern const char *const verdict_names[];

typedef struct {
    Verdict verdict;
    /* Not forbidden, yet outside the portable contract or outside a documented figure. A value
     * outside a figure that is only documented is forbidden once it is outside portable too. */
    bool deviates;
    /* In ulps. 0 where the value was accepted for another reason than its distance. */
    double error;
    /* How far a forbidden or deviating value is from the exact result, whatever excuses it. The
     * furthest are the ones that are shown. It is in ulps, or in units for an integer, and is
     * infinite for a misplaced NaN or infinity. */
    double distance;
} Ruling;

/* One operator and type, on one device, under one contract. Read-only once made. */
typedef struct Judge {
    const Operation *op;
    Dtype type;
    int truth; /* what a predicate stores for true */
    Promise own, portable;
    StepPromises steps;
    const struct Judge *wide; /* set where the operator goes by way of f32: see narrowing.h */
} Judge;

void judge_init(Judge *judge, const Contract *contract, const Operation *op, Dtype type,
                FloatTraits traits, int truth);

/* The type in which the device computes, which is f32 where the result is narrowed afterwards. */
static inline Dtype judge_computed_type(const Judge *judge)
{
    return judge->wide ? judge->wide->type : judge->type;
}

/* The fast reference's values for `count` rows of decoded operands, which are given as columns. */
static inline void judge_fast_values(const Judge *judge, double *values,
                                     const double *const operands[], size_t count)
{
    operation_fast(judge->op, judge_computed_type(judge), values, operands, count);
}

/* Operands and results are bit patterns. */
void judge_decode(const Judge *judge, const uint64_t *operands, double *values);

/* By MPFR alone. */
Ruling judge_exactly(const Judge *judge, const uint64_t *operands, uint64_t got);

/* Whether the two results of one call, such as frexp's, come from the same operands. A device that
 * may flush a subnormal operand must do so for both results or for neither. */
bool judge_results_agree(const Judge *const judges[2], const uint64_t *operands,
                         const uint64_t results[2]);

/* Values of which every run of allowed results holds one: the neighbours of each exact result that
 * flushing can lead to, and the special values. An array of doubles. */
GArray *judge_landmarks(const Judge *judge, const double *x);

/* An error to 1/1024 ulp, or to 24 bits if it is large. */
double judge_coarse_error(double error);

/* From the screen's value for the decoded operands, and by MPFR if that leaves a doubt. The
 * verdict, the coarse error and the coarse distance are always judge_exactly's. This one needs the
 * default floating-point environment, which parallel_for gives. */
Ruling judge_screened(const Judge *judge, const uint64_t *operands, const double *values,
                      double screened, uint64_t got);
