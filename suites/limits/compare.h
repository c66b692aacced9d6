/* min, max and clamp at the limits of a type. */
#pragma once

#include "suites/lib/case_run.h"

typedef struct {
    const char *op;
    Dtype type;
    bool literals; /* the operands after the first are literals, which a compiler may act on */
} LimitsComparison;

Kernel *compare_kernel(const LimitsComparison *comparison, const DeviceInfo *device);
void compare_run(const LimitsComparison *comparison, CaseRun *run);
