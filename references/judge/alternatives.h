/* Results that a contract names for one operator, beside those near the exact one. */
#pragma once

#include "references/contracts/contract.h"

enum { MAX_ALTERNATIVES = 3 };

/* Returns how many there are at these operands. */
unsigned leeway_alternatives(const Promise *promise, const double *x, double *values);

/* Whether the operator is a fract that must round up to 1 at this operand. The exact result, which
 * is OpenCL's and stops short of 1, is then wrong. */
bool leeway_requires_one(const Promise *promise, double x);

/* Whether `got` is one of them, or a quotient that is right in as many bits as are promised. */
bool leeway_admits(const Promise *promise, const double *x, double exact, double got);
