/* Results that a contract allows for one operation although they are not near the exact result. */
#pragma once

#include "references/contracts/contract.h"

enum { MAX_ALTERNATIVES = 3 };

/* Stores the alternative results for these operands in `values`, and returns their number. */
unsigned alternatives_list(const AccuracyRule *rule, const double *x, double *values);

/* True if the operation is a fract that must be x - floor(x) at this operand. The exact result is
 * then wrong, because it is OpenCL's: it stops short of 1, and is -0 for -0 and for -inf. */
bool alternatives_replace_exact(const AccuracyRule *rule, double x);

/* True if `got` is one of the alternatives, or a quotient that is correct in as many bits as are
 * promised. */
bool alternatives_admit(const AccuracyRule *rule, const double *x, double exact, double got);
