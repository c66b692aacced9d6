/* The shapes within a formula, and how they are broadcast to its output. */
#pragma once

#include "suites/user/user_case.h"

/* Sets the shapes of an output whose formula has been read. `given` is the shape that the output
 * states or that its initial values have, or NULL. */
bool broadcast_formula(CaseReader *reader, unsigned line, const UserCase *test, const Shape *given,
                       CaseArgument *output);

/* Whether a formula broadcasts or reduces the input to an output of another length. */
bool is_broadcast(const UserCase *test, const CaseArgument *input);
