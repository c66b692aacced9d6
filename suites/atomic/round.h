/* One launch of an atomic kernel, in which each thread updates one cell. */
#pragma once

#include "suites/atomic/kernels.h"
#include "suites/lib/lib.h"

/* What one thread does. */
typedef struct {
    size_t cell;
    uint64_t operand;
    uint64_t wanted; /* what cmpxchg compares with */
} AtomicRequest;

/* The memory has one word for each thread, and a group owns the words of its threads. */
typedef struct {
    const Update *update;
    size_t threads; /* whole groups */
    bool uniform;   /* an argument tells all threads of a group to use the same cell */
    bool discards;  /* the kernel ignores the returned values */
    AtomicRequest *requests;
    Array *initial; /* a value for each cell */

    /* round_launch sets these. */
    Buffer *cells, *returned;
    Array final;
} AtomicRound;

/* The caller fills in the requests and the initial values. The current part owns them. */
AtomicRound round_new(CaseRun *run, const Update *update, size_t threads);

/* Returns false after an error. */
bool round_launch(CaseRun *run, AtomicRound *round);
