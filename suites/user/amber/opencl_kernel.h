/* Amber has clspv translate OpenCL C for Vulkan. Here the kernel goes to an OpenCL driver, so its
 * arguments and its group size are found in its text. */
#pragma once

#include "suites/user/amber/script.h"

/* Sets the group size, as clspv would. */
void opencl_kernel_size(const ScriptPipeline *pipeline, Native *native);
/* Returns the ScriptBinding of each of the kernel's parameters. */
GPtrArray *opencl_kernel_arguments(Script *script, const ScriptPipeline *pipeline);
