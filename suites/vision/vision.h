/* What the parts of the vision suite share. */
#pragma once

#include "suites/lib/case_run.h"

typedef struct VisionCase VisionCase;

struct VisionCase {
    void (*kernels)(const VisionCase *test, const DeviceInfo *device, GPtrArray *kernels);
    void (*run)(const VisionCase *test, CaseRun *case_run);
    Dtype element, result;
    const void *scenario, *variant; /* rows of the part's own tables */
    bool averages;
};

/* A kernel whose body may use REMAINDER(a, b) on u32 values. */
Kernel *vision_kernel(const char *text, const char *name, const DeviceInfo *device);

/* The significand bits that every API keeps in arithmetic: Vulkan promises f64 only f32's. */
int vision_precision(Dtype type);

/* A normal value of either sign, with that many bits and a magnitude in [2^-8, 2^8). */
double vision_random(Random *random, Dtype type);

void boxes_list(CaseList *list);
void pooling_list(CaseList *list);
