/* What the kernels of the limits suite share: their parameters, and how results are judged. */
#pragma once

#include "suites/lib/case_run.h"

/* One launch. Each thread has its own first operand, and all have the same later ones. */
typedef struct {
    const char *op; /* copy, min, max or clamp */
    Dtype type;
    const uint64_t *firsts;
    size_t count;
    uint64_t later[MAX_OPERANDS - 1];
    unsigned form; /* picks among a kernel's expressions */
} LimitsCheck;

/* Has the parameters results, first, second, third, count and form, and the type T. A kernel that
 * adds a scalar of its own gets the first operand there. */
Kernel *check_kernel(const char *body, const char *name, Dtype type, const DeviceInfo *device);

/* Launches the trial's kernel for each check, all of one operator and type. */
void check_all(CaseRun *run, const LimitsCheck *checks, size_t count);

/* The same for the trial's only_operands. The kernel must load them. */
void check_only(CaseRun *run, const char *op, Dtype type);
