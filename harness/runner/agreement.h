/* Decides a case on which devices must agree with each other. */
#pragma once

#include "reports/journal/case_record.h"
#include "suites/lib/suite.h"

/* Under --repeat, adds a later run's outputs to the first run's record, unless they are the same.
 */
void agreement_keep_repeat(CaseRecord *first, const CaseRecord *repeat);

/* `results` holds each device's CaseRecord for the case, and those that lose the vote are changed.
 * A device that did not pass by itself keeps its status and does not vote. One that disagrees only
 * in a repeated run is a flake. */
void agreement_decide(const Case *test, const GPtrArray *results);
