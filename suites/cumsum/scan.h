/* A parallel prefix sum on the device. */
#pragma once

#include "suites/cumsum/rows.h"
#include "suites/lib/case_run.h"

typedef enum {
    TEAM_GROUP,             /* a group, through work-group memory */
    TEAM_SUBGROUPS,         /* the subgroups of a large group, through the API's builtins */
    TEAM_PARTIAL_SUBGROUPS, /* the same in a group too small to fill them */
} Team;

/* The types for which some API has subgroup arithmetic. */
enum { TYPES_SUBGROUP = TYPES_INTEGER32 | TYPES_INTEGER64 | TYPES_F16 | TYPES_F32 | TYPES_F64 };

typedef struct {
    Dtype element, sum;
    bool exclusive;
    Team team; /* that scans a tile */
} Scan;

unsigned team_group_size(Team team, const DeviceInfo *device);
/* The threads that share a tile of a row. */
size_t team_width(Team team, unsigned group_size, size_t extent);

void scan_add_kernels(const Scan *scan, const DeviceInfo *device, GPtrArray *kernels);

/* The trial's kernels are those of scan_add_kernels. */
void scan_run(CaseRun *run, const Scan *scan, Rows rows, const Buffer *elements,
              const Buffer *sums);
