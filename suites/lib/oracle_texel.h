/* The oracle for channels that a kernel reads from an image or writes to one. */
#pragma once

#include "references/contracts/image_rules.h"
#include "suites/lib/check.h"

/* How a channel is stored. u8 stands for a normalised byte. */
Dtype channel_type(Texels texels);

ImageAccess channel_access(const CaseRun *run, Texels texels, bool writes);

/* A result that no contract allows for `from`, which is as image_judge takes it. For a read, it is
 * the poison that run_output_unlike makes from the oracle's expected value. */
uint64_t channel_poison(const ImageAccess *access, double from);

typedef struct {
    ImageAccess access;
    const double *from; /* a value that is no f32 stands for both its neighbours */
    size_t count;
    /* Says where a channel lies, for messages. */
    char *(*name)(size_t index, const void *context);
    const void *context;
} Channels;

/* Holds each result to the contract's rules for images. `channels` must outlive the oracle's use.
 */
Oracle *oracle_texels(CaseRun *run, const Channels *channels);
