/* The operators on the device. One thread makes one result, and shapes arrive at run time. */
#pragma once

#include "suites/slice/layout.h"

typedef struct {
    const char *name;
    MoveKind move;
    OperationId combine; /* with MOVE_BROADCAST */
} SliceOperator;

typedef struct {
    const SliceOperator *op;
    Dtype type;
    bool is_huge;              /* offsets have 64 bits */
    bool subscripts_arguments; /* it reads a shape that came by value at a run-time subscript */
} Movement;

void move_add_kernels(const Movement *movement, const DeviceInfo *device, GPtrArray *kernels);

/* Fills a huge buffer of u8 with the top seven bits of each offset times `factor`. The bits of
 * `mask` are set too. */
void move_fill(CaseRun *run, Buffer *bytes, uint64_t factor, unsigned mask);

/* Returns false if the results are not worth reading. `where` describes the problem. */
bool move_run(CaseRun *run, const Movement *movement, const SliceLayout *layout, Buffer *first,
              Buffer *second, Buffer *results, const char *where);
