/* Reads piglit's OpenCL program tests. docs/piglit-amber.md says what they mean here. */
#pragma once

#include "suites/user/piglit/config.h"

/* These add a UserCase for each [test], or one for the build if there is no test. `name` is the
 * start of their names. The first reads a .cl file, and the second a .program_test. */
bool read_piglit_source(CaseReader *reader, const char *text, const char *name, GPtrArray *cases);
bool read_piglit_test(CaseReader *reader, const char *text, const char *name, GPtrArray *cases);
