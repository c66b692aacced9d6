/* A reduction on the device. */
#pragma once

#include "references/reducers.h"
#include "suites/cumsum/scan.h"

typedef struct {
    const char *name;
    Team team;
    bool serial; /* one thread loops over a tile */
} Method;

typedef struct {
    const Reducer *reducer;
    const Method *method;
    Dtype element, accumulator, result;
} Reduction;

static inline bool reduction_compares(const Reduction *reduction)
{
    return reduction->reducer->fold >= FOLD_MIN;
}

/* A whole number as a value of any type. */
uint64_t reduction_number(Dtype type, int64_t number);

void levels_add_kernels(const Reduction *reduction, const DeviceInfo *device, GPtrArray *kernels);

/* Gives one result a row, and one u32 index if the reducer is indexed. The trial's kernels are
 * those of levels_add_kernels. */
void levels_run(CaseRun *run, const Reduction *reduction, Rows rows, const Buffer *elements,
                const Buffer *results, const Buffer *indices);
