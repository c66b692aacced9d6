/* One case being run on one device. After the first error every call here does nothing, so a
 * suite checks only tensor_fetch's result. */
#pragma once

#include "backends/device.h"
#include "suites/random.h"
#include "suites/witness.h"

struct Trial {
    Device *device;
    Program *program;
    const GPtrArray *kernels; /* as the suite listed them for this case */
    const Contract *contract;
    Depth depth;
    SweepRange range;
    bool starts_whole_sweep; /* the range is the first part of all inputs */
    gint64 pause_at;         /* on the monotonic clock; 0 for never */
    size_t padding;          /* results at the end that trial_judge leaves alone */
    /* The one input to run, in place of the case's own; or NULL. A vector case has MAX_OPERANDS
     * of these for each lane. */
    const uint64_t *only_operands;
    size_t only_count; /* how many operands `eval` was given */
    Random random;     /* fixed by the seed and the case's name */
    Outcome outcome;
    void (*on_progress)(void); /* restarts the supervisor's timeout */
    const Witness *witness;    /* set only while a reproducer is made */
};

/* A device buffer between guard bytes. */
typedef struct Tensor Tensor;

/* `data` is copied. A kernel that changes an input has made a stray write. */
Tensor *tensor_input(Trial *trial, const char *name, Dtype type, size_t count, const void *data);

/* Each element starts as the complement of its expected bits, which no comparison accepts. With
 * `expected` NULL, as for scratch space, it starts as a fixed pattern. */
Tensor *tensor_output(Trial *trial, const char *name, Dtype type, size_t count,
                      const void *expected);

/* An output that starts as `data`, for a kernel that works in place. */
Tensor *tensor_preset(Trial *trial, const char *name, Dtype type, size_t count, const void *data);

/* Evidence.check for an output that trial_expect compares. The text is not copied. */
void tensor_set_check(Tensor *tensor, const char *check);

/* The contents, owned by the tensor. NULL after an error. */
const void *tensor_fetch(Tensor *tensor);

/* Checks the guards, and that an input is unchanged. */
void tensor_free(Tensor *tensor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tensor, tensor_free)

Argument tensor_argument(const Tensor *tensor);

/* Launches the case's kernel number `kernel` with at least `threads` threads: whole groups, and
 * perhaps a few groups more. The kernel checks GID. No threads, no launch. */
void trial_launch(Trial *trial, unsigned kernel, uint64_t threads, const Argument *arguments);

/* Whether a sweep should go on at the input `next`. It pauses every few seconds, so that its
 * progress is kept: the range then ends before `next`, and another trial takes the rest. */
bool trial_sweep_goes_on(Trial *trial, uint64_t next);

/* Ends the case as a skip. */
G_GNUC_PRINTF(2, 3) void trial_skip(Trial *trial, const char *reason, ...);

/* Compares an output made from `expected` with it, element by element: integers by their bits,
 * floats by their values, with zeros of either sign alike. `where` ends "element 5 of ...". */
void trial_expect(Trial *trial, Tensor *output, const void *expected, const char *where);

/* The same, where `name` gives all the words for a wrong element. */
typedef char *ElementName(size_t index, const void *context);
void trial_expect_named(Trial *trial, Tensor *output, const void *expected, ElementName *name,
                        const void *context);

/* Runs `launch` and has the trial's contract judge its `count` results against `op` on the
 * operands. Any value might be right here, so results that still hold the poison are run again
 * under another. Adds to `tally`, which the caller hands to outcome_add_tally. */
typedef void TrialLaunch(Trial *trial, Tensor *results, void *context);
void trial_judge(Trial *trial, const Judge *judge, const void *const operands[], size_t count,
                 TrialLaunch *launch, void *context, Tally *tally);

/* Counts a result that was never written. Where nothing is promised, a compiler may drop the
 * store, so it is then one more undefined value. Returns its example, if it has one. */
Example *trial_report_unwritten(Trial *trial, const Judge *judge, const uint64_t *operands);

/* The operands of one result, from an array for each. The unused ones are zero. */
void operands_at(const Judge *judge, const void *const operands[], size_t index,
                 uint64_t bits[MAX_OPERANDS]);

/* The judge for the trial's contract and device. `lanes` decides what a predicate's true is. */
void trial_init_judge(const Trial *trial, Judge *judge, const char *op, Dtype type, unsigned lanes);
