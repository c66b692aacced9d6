/* Reads the value of an `arg_in` or an `arg_out`. */
#pragma once

#include "suites/user/piglit/config.h"
#include "suites/user/user_case.h"

typedef enum { PIGLIT_VALUE, PIGLIT_BUFFER, PIGLIT_IMAGE, PIGLIT_SAMPLER } PiglitKind;

typedef struct {
    unsigned line; /* 0 if the test does not give this argument */
    unsigned index;
    PiglitKind kind;
    Dtype type;
    unsigned lanes;
    size_t count; /* of scalars, with the padding of three-lane vectors */
    /* The contents, which repeat until they fill `count`. They are NULL for these two. */
    GBytes *pattern;
    bool is_null, is_random;
    OutputTolerance tolerance;
    ImageView image;
    SamplerState sampler;
    const char *lack; /* what it needs that gpuconform does not have; or NULL */
} PiglitArgument;

bool piglit_read_argument(CaseReader *reader, const PiglitSetting *setting,
                          PiglitArgument *argument);
void piglit_argument_clear(PiglitArgument *argument);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PiglitArgument, piglit_argument_clear)

static inline size_t piglit_argument_bytes(const PiglitArgument *argument)
{
    return argument->count * dtype_bytes(argument->type);
}
