/* Explains the verdict on an operation that has a single correct result. */
#pragma once

#include "references/judge/explain.h"

/* Such as "div(7, 2)". */
char *explain_call(const char *name, Dtype type, const uint64_t *operands, size_t count);

/* Takes ownership of `call`. `exact` is NULL where the result is undefined. Integers are compared
 * by their bits and floats by their values, so zeros of either sign are alike. */
Explanation explain_exact(char *call, Dtype type, const uint64_t *exact, uint64_t got,
                          const char *clause);
