/* An output that lists the values which some of its elements may have. Reproducers use it, since a
 * contract's allowed values need not lie evenly around one. */
#pragma once

#include "references/judge/value_set.h"
#include "suites/user/user_case.h"

typedef struct {
    size_t index;
    ValueSet values;
} AllowedElement;

/* `output` is the output's mapping, and `given` its shape or NULL. */
bool read_allowed(CaseReader *reader, const YamlNode *output, const Shape *given,
                  CaseArgument *argument);

/* An Accepts whose context is an AllowedElement. */
bool allowed_holds(uint64_t bits, const void *element);
/* One of the values that it holds. */
uint64_t allowed_example(const AllowedElement *element);
