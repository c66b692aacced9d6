/* Runs one kernel of a math case on inputs that the host has made. */
#pragma once

#include "suites/math/cases.h"
#include "suites/math/inputs.h"

typedef struct {
    const MathCase *test;
    const Judge *judge;
    unsigned kernel;
    const MathLiteral *literal; /* or NULL */
    const Operation *other;     /* the function's other result, if the kernel stores it too */
} MathLaunch;

typedef struct {
    Buffer *results;
    Buffer *others; /* or NULL */
    Oracle *oracle; /* for `results` */
} MathOutputs;

/* Starts a part of the case, and launches the kernel on `count` inputs from `first` on. The oracle
 * adds its errors to `stats`. */
MathOutputs math_launch(CaseRun *run, const MathLaunch *launch, const MathInputs *inputs,
                        size_t first, size_t count, ErrorStats *stats);
