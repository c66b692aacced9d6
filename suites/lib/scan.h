/* A parallel prefix sum on the device. */
#pragma once

#include "suites/lib/buffer.h"
#include "suites/lib/rows.h"

/* How the threads that share a tile of a row work together. */
typedef enum {
    SCAN_BY_GROUP,             /* through work-group memory */
    SCAN_BY_SUBGROUPS,         /* through the API's subgroup builtins, in a large group */
    SCAN_BY_PARTIAL_SUBGROUPS, /* the same in a group too small to fill its subgroups */
} ScanMethod;

/* The types for which some API has subgroup arithmetic. */
enum { TYPES_SUBGROUP = TYPES_INTEGER32 | TYPES_INTEGER64 | TYPES_F16 | TYPES_F32 | TYPES_F64 };

typedef struct {
    Dtype element, sum;
    bool exclusive;
    ScanMethod method;
} Scan;

unsigned scan_group_size(ScanMethod method, const DeviceInfo *device);
/* The number of threads that share a tile of a row. */
size_t scan_tile_width(ScanMethod method, unsigned group_size, size_t extent);

/* A case that scans lists these kernels before its own. */
enum { SCAN_KERNELS = 3 };
void scan_add_kernels(const Scan *scan, const DeviceInfo *device, GPtrArray *kernels);

void scan_run(CaseRun *run, const Scan *scan, Rows rows, Buffer *elements, Buffer *sums);
