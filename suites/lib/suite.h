/* Cases, and the suites that list and run them. */
#pragma once

#include "backends/backend.h"

typedef enum { DEPTH_QUICK, DEPTH_FULL, DEPTH_EXHAUSTIVE, DEPTH_COUNT } Depth;

extern const char *const depth_names[DEPTH_COUNT];

/* The most operands that `eval` can hand to a case. Only a reduction takes more than four. */
enum { ONLY_OPERANDS_MAX = 1024 };

/* The input bit patterns that a sweep covers, both ends included. */
typedef struct {
    uint64_t first, last;
} SweepRange;

typedef struct Suite Suite;
typedef struct CaseRun CaseRun;

typedef struct {
    const Suite *suite;
    char *name;
    unsigned features; /* those that a variant gives to its kernels */
    /* Cases of one batch are built into one program, whichever of them are selected. */
    char *batch;
    void *spec;            /* the suite's own description, in a GRcBox */
    uint64_t sweep_inputs; /* how many bit patterns it sweeps; 0 if it is no sweep */
    bool compares_devices; /* it is judged once every device has run it */
    bool is_il;            /* it is a `.spirv` variant, whose kernels have FEATURE_IL_PROGRAM */
} Case;

typedef struct {
    Depth depth;
    const Suite *suite;
    GPtrArray *cases;
} CaseList;

struct Suite {
    const char *name;
    /* Adds every case of list->depth, in a fixed order. Needs no device. */
    void (*list)(CaseList *list);
    /* Adds the kernels that a case launches. What they use is what the case needs. */
    void (*kernels)(const void *spec, const DeviceInfo *device, GPtrArray *kernels);
    void (*run)(const void *spec, CaseRun *case_run);
    /* `run` is called on compile-only devices too, and launches nothing there. */
    bool tests_compiler;
};

/* Copies the spec. The suite's name and a dot go before both `batch` and `name`. */
G_GNUC_PRINTF(5, 6)
void case_list_add(CaseList *list, const void *spec, size_t spec_size, const char *batch,
                   const char *name, ...);

/* Repeats some of the cases so far with kernels that have FEATURE_MEMORY_MODEL or
 * FEATURE_BUFFER_ADDRESSES. The patterns pick their names at quick depth and at the other depths.
 */
void case_list_vary(CaseList *list, Feature feature, const char *quick, const char *full);

/* The types in a case's name: "f32", or "f16.tof32" where they differ. The text is never freed. */
const char *case_types(Dtype from, Dtype to);

/* Marks the case last added as a sweep. It covers run->range, asks run_sweep_goes_on between
 * chunks, and names in its result the range that it covered. */
void case_list_sweeps(CaseList *list, uint64_t inputs);

/* suites/registry.c defines these two. */
extern const Suite *const suites[]; /* ends with NULL */

/* The cases of every suite, with each batch's cases next to each other. */
GPtrArray *cases_at_depth(Depth depth);

GPtrArray *case_kernels(const Case *test, const DeviceInfo *device);
