/* Writes values, and what is allowed in their place, as piglit's program tests spell them. */
#pragma once

#include "harness/repro/shrunk_bug.h"

/* The name of the type, or of the unsigned one of its size if piglit does not have it. */
const char *piglit_form_type(Dtype type);

/* Appends "buffer TYPE[N] VALUES", with the very same bits. */
void piglit_append_input(GString *text, const Array *values);
/* Appends "TYPE VALUES", or "TYPE NULL" if `bytes` is NULL. Returns false if no type has that size.
 */
bool piglit_append_sized(GString *text, const void *bytes, size_t size);
void piglit_append_scalar(GString *text, Dtype type, uint64_t bits);

/* What follows the index of an `arg_out` that checks the bug's output as it is. It is NULL if
 * piglit's comparison would pass the wrong value or could fail a right one. */
char *piglit_expectation(const ShrunkBug *bug);

/* An OpenCL C condition that holds if the unsigned variable `bits` is of an allowed value. */
char *piglit_allowed_condition(const ValueSet *allowed);
