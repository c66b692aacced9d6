/* What a suite tells `gpuconform repro`: where a wrong value lies, what would have been right, and
 * how the work can be made smaller. In an ordinary run none of it has any effect. */
#pragma once

#include "references/judge/value_set.h"
#include "suites/lib/case_result.h"
#include "suites/lib/suite.h"

enum { MAX_SHRINK_AXES = 8 };

/* One way in which a part of a case can shrink. */
typedef struct {
    size_t count;
    /* Where the elements along it are independent, the results from one to the next; any window of
     * them may then be chosen. 0 for a size of a shape, which only gets smaller. */
    size_t stride;
    size_t first;
} ShrinkAxis;

/* The value behind an Mismatch. The memory must still be allocated. */
typedef struct {
    const Memory *memory;
    Dtype type;
    size_t index; /* among the results */
    /* Bytes that come before it besides `index` elements, from the start of a buffer's payload or
     * of an image's rows as they were last fetched. */
    int64_t skipped;
    uint64_t got;
    uint64_t exact; /* all that is right, unless one of the following is set */

    const void *expected; /* each element of a tensor; zeros of either sign are alike */

    Accepts
        *accepts; /* every run of its values holds `exact`, a neighbour, a zero or an infinity */
    const void *context;

    const Judge *judge; /* with an array for each operand */
    const void *const *operands;

    const char *check; /* C source that defines check(): see docs/repro.md */

    /* With no memory, the program that was built last had to be refused. Its log had to hold this
     * text, which may be empty; NULL where no log is owed. */
    const char *logged;
} MismatchSite;

typedef enum { SYMPTOM_FORBIDDEN, SYMPTOM_DEVIATING, SYMPTOM_STRAY } Symptom;

typedef struct {
    void (*narrow)(void *context, CaseRun *run, ShrinkAxis *axes, unsigned rank);
    void (*label)(void *context, const Memory *memory, const char *name, Dtype type, size_t count);
    void (*see)(void *context, Symptom symptom, const Mismatch *mismatch, const MismatchSite *site);
    void *context;
} ReproHooks;

/* Starts a part of the case, before any of its memory is allocated. May shrink the axes, and the
 * suite then runs just what is left of them. No axis becomes empty. */
void run_narrow(CaseRun *run, ShrinkAxis *axes, unsigned rank);
/* The same for the sizes of a shape, in place. */
void run_narrow_sizes(CaseRun *run, int *const sizes[], unsigned rank);

/* Names a buffer's payload or an image. A Tensor does this for itself. */
void run_label(CaseRun *run, const Memory *memory, const char *name, Dtype type, size_t count);

/* Points at an example of the outcome's, once that is filled in. It may be NULL. */
void run_show(CaseRun *run, const Mismatch *mismatch, const MismatchSite *site);

/* Counts a byte that was changed by a stray write. `offset` is as MismatchSite.skipped. */
G_GNUC_PRINTF(6, 7)
void run_stray(CaseRun *run, const Memory *memory, int64_t offset, uint8_t got, uint8_t exact,
               const char *place, ...);

/* stats_judge_arrays on the results from `first` to `end`, which `memory` holds in the same order
 * or at the given `places`. */
void run_judge_arrays(CaseRun *run, ErrorStats *stats, const Judge *judge,
                      const void *const operands[], const void *results, size_t first, size_t end,
                      const Memory *memory, const size_t *places);
