/* The oracle for sums of floats that round, and that a device may add in any order. */
#pragma once

#include "suites/lib/check.h"

/* A sum without rounding. Its terms have magnitudes in [1, 2), so no partial sum is subnormal or
 * overflows, and each is a whole number of the type's epsilon. It starts as zeros. */
typedef struct {
    int64_t epsilons;
    size_t terms;
    double magnitudes; /* the sum of the terms' magnitudes */
} ExactSum;

/* A positive term for such a sum. */
double draw_rounding_term(Random *random, Dtype type);

void exact_sum_add(ExactSum *sum, Dtype type, double term);

/* Whether, in a sum of so many terms, the bound of every contract rejects one dropped term. */
bool sum_is_decisive(Dtype type, size_t terms);

/* Holds result i to the error bound of sums[i]. Ends the case as a skip if the contract promises
 * nothing for addition. */
Oracle *oracle_sum(CaseRun *run, Dtype type, const ExactSum *sums, size_t count, const char *where);
