/* One case being run on one device. After the first error every call here does nothing, so a
 * suite checks only buffer_fetch's result. */
#pragma once

#include "backends/device.h"
#include "base/random.h"
#include "suites/lib/repro_hooks.h"

struct CaseRun {
    Device *device;
    Program *program;
    const GPtrArray *kernels; /* as the suite listed them for this case */
    const Contract *contract;
    Depth depth;
    SweepRange range;
    bool starts_whole_sweep; /* the range is the first part of all inputs */
    gint64 pause_at;         /* on the monotonic clock; 0 for never */
    size_t padding;          /* results at the end that run_judge leaves alone */
    /* The one input to run, in place of the case's own; or NULL. A vector case has MAX_OPERANDS
     * of these for each lane. */
    const uint64_t *only_operands;
    size_t only_count; /* how many operands `eval` was given */
    Random random;     /* fixed by the seed and the case's name */
    CaseResult result;
    void (*on_progress)(void);     /* restarts the supervisor's timeout */
    const ReproHooks *repro_hooks; /* set only while a reproducer is made */
};

/* A device buffer between guard bytes. */
typedef struct Buffer Buffer;

/* `data` is copied. A kernel that changes an input has made a stray write. */
Buffer *run_input(CaseRun *run, const char *name, Dtype type, size_t count, const void *data);

/* Each element starts as the complement of its expected bits, which no comparison accepts. With
 * `expected` NULL, as for scratch space, it starts as a fixed pattern. */
Buffer *run_output(CaseRun *run, const char *name, Dtype type, size_t count, const void *expected);

/* An output that starts as `data`, for a kernel that works in place. */
Buffer *run_preset(CaseRun *run, const char *name, Dtype type, size_t count, const void *data);

/* Evidence.check for an output that run_expect compares. The text is not copied. */
void buffer_set_check(Buffer *buffer, const char *check);

/* The contents, owned by the tensor. NULL after an error. */
const void *buffer_fetch(Buffer *buffer);

/* Checks the guards, and that an input is unchanged. */
void buffer_free(Buffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buffer, buffer_free)

Argument buffer_argument(const Buffer *buffer);

/* Launches the case's kernel number `kernel` with at least `threads` threads: whole groups, and
 * perhaps a few groups more. The kernel checks GID. No threads, no launch. */
void run_launch(CaseRun *run, unsigned kernel, uint64_t threads, const Argument *arguments);

/* Whether a sweep should go on at the input `next`. It pauses every few seconds, so that its
 * progress is kept: the range then ends before `next`, and another trial takes the rest. */
bool run_sweep_goes_on(CaseRun *run, uint64_t next);

/* Ends the case as a skip. */
G_GNUC_PRINTF(2, 3) void run_skip(CaseRun *run, const char *reason, ...);
/* The same with the reason "SUBJECT: WHY". Reports group such skips by their subject. */
G_GNUC_PRINTF(3, 4) void run_lacks(CaseRun *run, const char *subject, const char *why, ...);

/* Compares an output made from `expected` with it, element by element: integers by their bits,
 * floats by their values, with zeros of either sign alike. `where` ends "element 5 of ...". */
void run_expect(CaseRun *run, Buffer *output, const void *expected, const char *where);

/* The same, where `name` gives all the words for a wrong element. */
typedef char *ElementName(size_t index, const void *context);
void run_expect_named(CaseRun *run, Buffer *output, const void *expected, ElementName *name,
                      const void *context);

/* Runs `launch` and has the trial's contract judge its `count` results against `op` on the
 * operands. Any value might be right here, so results that still hold the poison are run again
 * under another. Adds to `tally`, which the caller hands to case_result_add_stats. */
typedef void LaunchCallback(CaseRun *run, Buffer *results, void *context);
void run_judge(CaseRun *run, const Judge *judge, const void *const operands[], size_t count,
               LaunchCallback *launch, void *context, ErrorStats *stats);

/* Counts a result that was never written. Where nothing is promised, a compiler may drop the
 * store, so it is then one more undefined value. Returns its example, if it has one. */
Mismatch *run_report_unwritten(CaseRun *run, const Judge *judge, const uint64_t *operands);

/* The operands of one result, from an array for each. The unused ones are zero. */
void operands_at(const Judge *judge, const void *const operands[], size_t index,
                 uint64_t bits[MAX_OPERANDS]);

/* The judge for the trial's contract and device. `lanes` decides what a predicate's true is. */
void run_init_judge(const CaseRun *run, Judge *judge, const char *op, Dtype type, unsigned lanes);
