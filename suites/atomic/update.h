/* One atomic operator: what it does to a cell, and the kernel in which each thread applies it. */
#pragma once

#include "references/contracts/atomic_rules.h"
#include "suites/lib/case_run.h"

/* Fixed, since it decides which threads share a cell of work-group memory. */
enum { UPDATE_GROUP = 128 };

/* What one thread does. */
typedef struct {
    uint32_t cell;
    uint64_t operand;
    uint64_t wanted; /* what cmpxchg compares with */
} AtomicRequest;

/* One launch. There is a word for each thread, and a group owns the words of its threads. */
typedef struct {
    size_t threads; /* whole groups */
    bool uniform;   /* every thread of a group asks for the same cell, by an argument */
    bool discards;  /* the kernel ignores the returned values */
    AtomicRequest *requests;
    void *initial; /* in the update's type, like the next two */
    const void *final;
    const void *returned;
    Buffer *final_buffer, *returned_buffer; /* which hold those two */
} AtomicRound;

/* How many cells one word holds. */
unsigned update_per_word(const Update *update);

/* The next value of a cell. Exact only for the sums that need no rounding. */
uint64_t update_apply(const Update *update, uint64_t old, const AtomicRequest *request);

/* What may be relied on in this update's floating-point arithmetic. */
FloatTraits update_traits(const Update *update, const CaseRun *run);

Kernel *update_kernel(const Update *update);

/* With room for the requests and the initial cells, which the caller fills. */
AtomicRound round_new(const Update *update, size_t threads);
void round_clear(AtomicRound *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AtomicRound, round_clear)

/* Fills in `final` and `returned`. False after an error. */
bool round_run(AtomicRound *round, const Update *update, CaseRun *run);
