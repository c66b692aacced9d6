/* The normalised mean squared error of an output: the sum of its squared errors, over the sum of
 * the squares of its expected values. Infinities, NaNs and unwritten results take no part in the
 * errors, and are judged one by one. */
#pragma once

#include "suites/lib/check.h"
#include "suites/user/checker.h"

typedef struct {
    double figure; /* for people to read */
    bool is_exceeded, is_undecided;
    /* The largest error that the tolerance allows in one element, if all the others are exact. */
    double reach;
    /* The error that it allows in all elements at once. If it is exceeded, some are further off. */
    double share;
} Nmse;

Nmse nmse_measure(CaseRun *run, const OutputChecker *checker, const Oracle *oracle,
                  const Results *results);

/* The same test as C, for MismatchSite.check. */
char *nmse_check_source(OutputChecker *checker, const Nmse *nmse);
