/* Turns the `arg_in` and `arg_out` settings of a test into a case's arrays and a kernel's
 * parameters. */
#pragma once

#include "suites/user/piglit/config.h"
#include "suites/user/user_case.h"

bool piglit_read_parameters(CaseReader *reader, const PiglitSection *section, UserCase *test,
                            UserKernel *kernel);
