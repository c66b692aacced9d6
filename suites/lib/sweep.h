/* Runs a kernel on all 2^32 inputs, which are made on the device. While the device works on one
 * chunk of them, the host's cores judge the earlier chunks. */
#pragma once

#include "suites/lib/case_run.h"

/* On CPUs, larger groups cost less for each input. */
enum { SWEEP_GROUP_SIZE = 256 };

typedef struct {
    /* An input is two 16-bit operands, the first in its high half. Otherwise it is one operand. */
    bool in_pairs;
    Dtype result_type;
    unsigned lanes;
    /* results[i] is the result at first + i. Several threads call this at a time. */
    void (*judge)(ErrorStats *stats, const void *subject, uint32_t first, const void *results,
                  size_t count);
    /* Counts one result that was never written, with an example. */
    void (*report_unwritten)(CaseRun *run, const void *subject, const uint64_t *operands);
    const void *subject;
    /* Inputs that must not be run, in ascending order. They count as undefined. */
    const SweepRange *left_out;
    unsigned left_out_count;
} Sweep;

/* A swept case lists this after its own kernel, whose parameters are `results`, `count`, `first`
 * and, for pairs, `second`. */
Kernel *sweep_kernel(const DeviceInfo *device, bool in_pairs, Dtype result_type);

/* Covers run->range. */
void sweep_run(CaseRun *run, const Sweep *sweep, ErrorStats *stats);

/* Narrows run->range to inputs of so many bits. If none is left, it skips the case and returns
 * false. */
bool sweep_begin(CaseRun *run, unsigned bits);
/* Records what was covered. */
void sweep_end(CaseRun *run);
