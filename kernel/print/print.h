/* Prints kernels as source code. A printer never folds, reorders or merges what the tree says,
 * because a driver's bugs depend on the shape of the code. */
#pragma once

#include "kernel/print/target.h"

/* One source file with an entry point for each kernel; GLSL takes only one. The extensions that it
 * enables, or the headers that it includes, are added to `extensions` as static strings. */
char *print_kernels(const PrintTarget *target, const GPtrArray *kernels, GPtrArray *extensions);
