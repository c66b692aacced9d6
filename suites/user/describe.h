/* The texts that describe a wrong element of an output. */
#pragma once

#include "suites/lib/case_result.h"
#include "suites/user/user_case.h"

/* Names an element and the inputs that it came from, as in "y[1, 2] (x = 0.5)". `values` is from
 * generate_sources. */
char *user_name_element(const UserCase *test, const GPtrArray *values, const CaseArgument *output,
                        size_t index);

char *user_format_result(const CaseArgument *output, uint64_t bits);

/* Gives the mismatch the output's tolerance as its bound, and its place in the file as its clause.
 */
void user_cite(Mismatch *mismatch, const UserCase *test, const CaseArgument *output);
