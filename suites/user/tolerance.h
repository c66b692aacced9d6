/* How far a result may lie from what a case file expects. */
#pragma once

#include "references/judge/judge.h"
#include "suites/user/enclosure.h"

typedef struct {
    double ulp, atol, rtol; /* a result within either the first or the other two is allowed */
    bool by_bits;
    /* As in piglit, no tolerance is too wide, an infinite `ulp` allows even a NaN, and no other
     * reaches an infinity. */
    bool is_piglits;
    double nmse; /* bounds the output as a whole, and stands alone; see nmse.h */
} OutputTolerance;

#define TOLERANCE_KEYS "exact ulp atol rtol nmse"

bool read_tolerance(CaseReader *reader, const YamlNode *output, Dtype case_type, Dtype type,
                    OutputTolerance *tolerance);
char *tolerance_format(const OutputTolerance *tolerance);

static inline bool tolerance_is_exact(const OutputTolerance *tolerance)
{
    return tolerance->ulp == 0 && tolerance->atol == 0 && tolerance->rtol == 0;
}

/* Whether the relative part of the tolerance allows a zero in place of any value. */
bool tolerance_allows_zero_for_all(const OutputTolerance *tolerance, Dtype type);
/* Whether the absolute part reaches the type's largest value, or is at least a thousand times both
 * 1 and `expected`. An infinity or a NaN counts as 0. */
bool tolerance_dwarfs(const OutputTolerance *tolerance, Dtype type, double expected);

/* Judges a result against a real value, whose nearest value in the type is always allowed.
 * VERDICT_UNDEFINED means that the enclosure is too wide to tell. The error is in ulps. */
Ruling tolerance_judge_real(const OutputTolerance *tolerance, Dtype type, const Enclosure *expected,
                            uint64_t got);
/* Whether a forbidden result of a piglit test only deviates. piglit takes any number for an
 * expected NaN, infinity or largest float or double. Of those, a right driver may give an infinity
 * where a test lists NaN for a pole, and a value within the tolerance on the other side of
 * overflow. */
bool tolerance_overlooks(const OutputTolerance *tolerance, Dtype type, uint64_t expected,
                         uint64_t got);
/* Judges a result against a value of the type. */
Ruling tolerance_judge_value(const OutputTolerance *tolerance, Dtype type, uint64_t expected,
                             uint64_t got);
