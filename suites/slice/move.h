/* The operators on the device. */
#pragma once

#include "suites/lib/case_run.h"
#include "suites/slice/layout.h"

typedef enum { COMBINE_NONE, COMBINE_ADD, COMBINE_SUB, COMBINE_MUL, COMBINE_MAX } Combine;

typedef struct {
    const char *name; /* with MOVE_BROADCAST, also the builtin's */
    Move move;
    Combine combine;
} Mover;

typedef struct {
    const Mover *mover;
    Dtype type;
    bool wide;                 /* offsets have 64 bits */
    bool subscripts_arguments; /* reads a shape that came by value at a run-time subscript */
} Movement;

/* Defines SUBSCRIPT(offset), for offsets of 64 bits. */
void move_bind_subscript(Kernel *kernel, const DeviceInfo *device);

void move_add_kernels(const Movement *movement, const DeviceInfo *device, GPtrArray *kernels);

/* The trial's first kernels are those of move_add_kernels. Returns false if the results are not
 * worth reading. `where` describes the problem. */
bool move_run(CaseRun *run, const Movement *movement, const Layout *layout,
              const Argument operands[OPERANDS], Argument results, const char *where);
