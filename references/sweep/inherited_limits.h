/* What is sure of an inherited f32 bound throughout a run of inputs, without evaluating its
 * formula at each. */
#pragma once

#include "references/contracts/contract.h"

typedef struct {
    bool undefined;
    /* Otherwise there is a promise, and it allows at least the sum of these. Both are 0 where
     * nothing is known, not even that. */
    double ulps, absolute;
} Assurance;

/* The ends have one sign, and are near each other. */
Assurance assurance_between(const Promise *promise, const double ends[2]);
