/* Reports outputs that cannot be judged as the case file stands. The device is not at fault, so
 * each of these sets a BACKEND_ERROR_MISMATCH that says what to change in the file. */
#pragma once

#include "base/array.h"
#include "suites/user/checker.h"

/* The formula's value at `index` is too far from every value of an integer output. */
void report_misfit(OutputChecker *checker, size_t index, GError **error);
/* The formula decides nothing for `count` elements, of which the first is at `index`. */
void report_undecided(OutputChecker *checker, size_t index, uint64_t count, GError **error);
void report_undecided_nmse(const OutputChecker *checker, GError **error);
/* Sets the error only if the output's tolerance would accept nearly anything. `results` holds the
 * elements from `first` on. */
void check_tolerance_width(OutputChecker *checker, size_t first, const Array *results,
                           GError **error);
