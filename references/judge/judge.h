/* The verdict on one result of a math function. It is reached in up to three steps.
 *
 * 1. The fast reference computes the function in double precision.
 * 2. The rules compare the device's value with that. If a comparison falls within the error margin,
 *    they run twice: once deciding every close call for the device, and once against it.
 * 3. If the two runs disagree, or the value is forbidden, MPFR decides.
 *
 * Both stages feed the same rules, so a verdict does not depend on the host's CPU, C library,
 * thread count or floating-point mode. */
#pragma once

#include "references/judge/formula.h"

typedef enum { VERDICT_ALLOWED, VERDICT_FORBIDDEN, VERDICT_UNDEFINED } Verdict;

extern const char *const verdict_names[];

typedef struct {
    Verdict verdict;
    /* The value is not forbidden, but it is outside the portable contract or outside a bound that
     * is only advisory. A value that is outside both an advisory bound and the portable contract is
     * forbidden. */
    bool deviates;
    /* In ulps. 0 where the value was accepted for another reason than its distance. */
    double error;
    /* How far a forbidden or deviating value is from the exact result, whatever excuses it. The
     * furthest are the ones that are shown. It is in ulps, or in units for an integer, and is
     * infinite for a misplaced NaN or infinity. */
    double distance;
} Ruling;

/* One operation and type, on one device, under one contract. Read-only once made. */
typedef struct Judge {
    const Operation *op;
    Dtype type;
    int truth; /* what a predicate stores for true */
    AccuracyRule own, portable;
    StepRules steps;
    /* Both are set where the operation is computed in f32 and then narrowed: see narrowing.h. The
     * function replaces the usual ruling, and gets NULL for `fast_value` if it must use MPFR alone.
     */
    const struct Judge *wide;
    Ruling (*rule_narrowed)(const struct Judge *judge, const uint64_t *operands,
                            const double *fast_value, uint64_t got);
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

/* Judges one result with MPFR alone. */
Ruling judge_exactly(const Judge *judge, const uint64_t *operands, uint64_t got);

/* Whether the two results of one call, such as frexp's, come from the same operands. A device that
 * may flush a subnormal operand must do so for both results or for neither. */
bool judge_results_agree(const Judge *const judges[2], const uint64_t *operands,
                         const uint64_t results[2]);

/* Returns an array of doubles from which to search for the allowed results: every run of those
 * holds at least one. They are the special values, and the neighbours of each exact result that
 * flushing can lead to. */
GArray *judge_landmarks(const Judge *judge, const double *x);

/* Rounds an error to 1/1024 ulp, or to 24 bits if it is large. */
double judge_coarse_error(double error);

/* Judges one result from the fast reference's value for the decoded operands, and asks MPFR if that
 * does not settle it. The verdict, the coarse error and the coarse distance are always
 * judge_exactly's. This one needs the default floating-point environment, which parallel_for gives.
 */
Ruling judge_fast(const Judge *judge, const uint64_t *operands, const double *values,
                  double fast_value, uint64_t got);
