/* The calls that suites used before they had a library. It goes with its last user. */
#pragma once
#include "suites/lib/report.h"
#define run_input old_input
#define run_output old_output
#define run_preset old_preset
#define run_launch old_launch
#define buffer_fetch old_fetch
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

void run_narrow_sizes(CaseRun *run, int *const sizes[], unsigned rank);
void run_judge_arrays(CaseRun *run, ErrorStats *stats, const Judge *judge,
                      const void *const operands[], const void *results, size_t first, size_t end,
                      const Memory *memory, const size_t *places);
