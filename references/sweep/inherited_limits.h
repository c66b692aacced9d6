/* The least that an inherited f32 bound allows throughout a run of inputs. It comes from the
 * contract's table, without evaluating the formula at each input. */
#pragma once

#include "references/contracts/contract.h"

typedef struct {
    bool undefined;
    /* Otherwise there is a promise, and it allows at least the sum of these. Both are 0 where
     * nothing is known, not even that. */
    double ulps, absolute;
} InheritedLimit;

/* The two ends must have the same sign and be near each other. */
InheritedLimit inherited_limit_between(const AccuracyRule *rule, const double ends[2]);
