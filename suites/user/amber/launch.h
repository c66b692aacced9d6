/* Makes a step of a case from one of a script's launches. */
#pragma once

#include "suites/user/amber/script.h"
#include "suites/user/user_case.h"

/* The case has an argument for each of the script's buffers, in their order. A mistake or a lack
 * goes to the script's scanner. */
void add_script_step(Script *script, const ScriptLaunch *launch, UserCase *test);

/* opencl_kernel.c */

/* Sets the group size, as clspv would. */
void opencl_kernel_size(const Pipeline *pipeline, Native *native);
/* Returns the ScriptBinding of each of the kernel's parameters. */
GPtrArray *opencl_kernel_arguments(Script *script, const Pipeline *pipeline);
