/* How far a result may lie from what a case file expects. */
#pragma once

#include "references/judge.h"
#include "suites/user/enclosure.h"

typedef struct {
    double ulp, atol, rtol; /* a result within either the first or the other two is allowed */
    bool by_bits;
} Tolerance;

#define TOLERANCE_KEYS "exact ulp atol rtol"

bool read_tolerance(Reader *reader, const Node *output, Dtype case_type, Dtype type,
                    Tolerance *tolerance);
char *tolerance_format(const Tolerance *tolerance);

static inline bool tolerance_is_exact(const Tolerance *tolerance)
{
    return tolerance->ulp == 0 && tolerance->atol == 0 && tolerance->rtol == 0;
}

/* Against a real value, whose nearest value in the type is always allowed. VERDICT_UNDEFINED means
 * that the enclosure is too wide to tell. The error is in ulps. */
Ruling tolerance_judge_real(const Tolerance *tolerance, Dtype type, const Enclosure *expected,
                            uint64_t got);
/* Against a value of the type. */
Ruling tolerance_judge_value(const Tolerance *tolerance, Dtype type, uint64_t expected,
                             uint64_t got);
