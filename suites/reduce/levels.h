/* A reduction on the device. */
#pragma once

#include "references/reducers.h"
#include "suites/lib/lib.h"

typedef struct {
    const char *name;
    ScanMethod threads; /* how the threads of a tile work together */
    bool serial;        /* one thread loops over the whole tile */
} ReduceMethod;

typedef struct {
    const Reducer *reducer;
    const ReduceMethod *method;
    Dtype element, accumulator, result;
} RowReduction;

static inline bool reduction_compares(const RowReduction *reduction)
{
    return reduction->reducer->fold >= FOLD_MIN;
}

void levels_add_kernels(const RowReduction *reduction, const DeviceInfo *device,
                        GPtrArray *kernels);

/* Gives one result for each row, and one u32 index if the reducer is indexed. */
void levels_run(CaseRun *run, const RowReduction *reduction, Rows rows, Buffer *elements,
                Buffer *results, Buffer *indices);
