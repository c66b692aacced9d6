/* Judges an output on every core, and describes its worst elements. */
#pragma once

#include "suites/lib/buffer.h"
#include "suites/user/user_case.h"

typedef struct {
    const UserCase *test;
    const GPtrArray *values; /* from generate_sources */
    const CaseArgument *argument;
    size_t first; /* the element at the start of the buffer; only a reproducer leaves any out */
    /* If the case file leaves no way to judge some values, this is set to why, unless it is set. */
    GError **unjudged;
} UserOutput;

/* Adds the verdicts on the buffer's elements to the run's result. */
void user_check_output(CaseRun *run, Buffer *buffer, const UserOutput *output);
