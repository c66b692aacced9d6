/* How the arrays that a formula names are broadcast to its output. */
#pragma once

#include "suites/user/user_case.h"

/* Sets the shapes of an output whose formula has been read. `given` is the shape that the output
 * states or that its initial values have, or NULL. */
bool broadcast_formula(CaseReader *reader, unsigned line, const UserCase *test, const Shape *given,
                       CaseArgument *output);

/* Whether a formula repeats the input's elements, because its output has more. */
bool is_broadcast(const UserCase *test, const CaseArgument *input);
