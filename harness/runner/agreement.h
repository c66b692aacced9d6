/* Gives its verdicts to a case on which devices must agree. */
#pragma once

#include "base/text.h"
#include "suites/lib/suite.h"

/* Under --repeat, adds a later run's outputs to the reply of the first, unless they are the same.
 */
void agreement_keep_repeat(json_t *first, const json_t *repeat);

/* `results` maps each device's id to its reply for the case, and the replies are rewritten. One
 * that did not pass by itself keeps its status, and has no say. A device that disagrees only
 * in a repeated run is a flake. */
void user_settle(const Case *test, json_t *results);
