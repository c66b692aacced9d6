/* The verdict on one channel of a texel, under a contract's rules for images. */
#pragma once

#include "references/judge/judge.h"

/* A kernel reads a channel as an f32, or writes an f32 to it. */
typedef struct {
    const ImageRules *rules;
    Dtype channel; /* f32, f16, or u8 for a normalised byte */
    bool writes;
    bool normalized; /* the coordinates are normalised */
} ImageAccess;

Dtype image_result_type(const ImageAccess *access);

/* `from` is the f32 that was written, or the value or code that the channel holds. */
double image_exact(const ImageAccess *access, double from);
Ruling image_judge(const ImageAccess *access, double from, double got);
