/* Outputs that a case file leaves no way to judge. Each of these sets a MISMATCH error that says
 * what to change, since the device is not at fault. */
#pragma once

#include "suites/user/referee.h"
#include "suites/user/run.h"

/* The formula's value at `index` is too far from every value of an integer output. */
void report_misfit(Referee *referee, size_t index, GError **error);
/* The formula decides nothing for `count` elements, of which the first is at `index`. */
void report_undecided(Referee *referee, size_t index, uint64_t count, GError **error);
/* Sets the error only if the output's tolerance would accept nearly anything. */
void check_tolerance_width(Referee *referee, const Returned *returned, GError **error);
