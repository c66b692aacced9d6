/* Judges the channels that a kernel read from an image or wrote to one. */
#pragma once

#include "references/contracts/image_rules.h"
#include "suites/lib/case_run.h"

enum { LANES = 4 };

/* u8 stands for a normalised byte. */
Dtype channel_type(Texels texels);

ImageAccess channel_access(const CaseRun *run, Texels texels, bool writes);

/* A result that no contract allows for `from`, which is as image_judge takes it. */
uint64_t channel_poison(const ImageAccess *access, double from);

/* Results that have been fetched, and where the device holds them. */
typedef struct {
    const void *values; /* NULL after an error */
    size_t count;
    const Memory *memory;
    size_t row, gap; /* of an image: the channels in a row, and the bytes after them */
} Channels;

/* The results started as channel_poison. A `from` that is no f32 stands for both its neighbours. */
void channels_judge(CaseRun *run, const ImageAccess *access, const double *from, Channels results,
                    ElementName *name, const void *context);
