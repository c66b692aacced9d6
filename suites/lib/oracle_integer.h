/* Judges an integer operation on the one input that `eval` gives. That input may be any operands,
 * so the contract decides whether the result is defined. */
#pragma once

#include "suites/lib/check.h"

/* Ends the case as a skip if the device's own API leaves the result undefined, whichever contract
 * judges it. An input such as a zero divisor can crash a driver that has no bug. */
bool single_integer_may_run(CaseRun *run, const Operation *op, Dtype type);

/* The oracle for the one result of an input that may run. */
Oracle *single_integer_oracle(CaseRun *run, const Operation *op, Dtype type);
