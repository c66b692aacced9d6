/* Runs a user's case on one device, and judges its outputs. */
#pragma once

#include "suites/lib/suite.h"

/* If devices must agree, the result's `outputs` hold the eight bytes of the random state that made
 * the inputs, and then each output on which they must agree. */
void user_run(const void *spec, CaseRun *run);
