/* What each API promises of images, and the verdict on one channel of a texel. */
#pragma once

#include "references/judge/judge.h"

typedef struct {
    const Contract *contract;
    const char *clause;
    /* Terms for float channels. Unless they say otherwise, a write rounds to nearest even. */
    unsigned read_f32, read_f16, write;
    bool either_neighbour;   /* is what a narrowing write may give */
    bool defines_normalized; /* which texel a normalised coordinate finds */
    /* 0 where the API gives the formula and no figure: between the ends, only another code's
     * value is then wrong. */
    double unorm_read_ulps;
    double unorm_write_codes; /* an error of a whole code is never allowed */
} ImageRules;

/* A kernel reads a channel as an f32, or writes an f32 to it. */
typedef struct {
    const ImageRules *rules;
    Dtype channel; /* f32, f16, or u8 for a normalised byte */
    bool writes;
    bool normalized; /* the coordinates are */
} ImageAccess;

const ImageRules *image_rules_of(const Contract *contract);

Dtype image_result_type(const ImageAccess *access);

/* `from` is the f32 that was written, or the value or code that the channel holds. */
double image_exact(const ImageAccess *access, double from);
Ruling image_judge(const ImageAccess *access, double from, double got);
