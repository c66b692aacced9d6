/* Counts and reports single values. run_check does all this for an output; a suite needs these only
 * for a check that is not element by element. */
#pragma once

#include "suites/lib/case_run.h"

typedef struct {
    MismatchSite site;
    double distance; /* from the exact value, which orders the examples; 0 puts it first */
    /* Optional texts. Without the first two, the site's values are shown in decimal. */
    const char *got, *exact, *allowed, *bound, *clause;
} WrongValue;

/* Counts values that were judged, and values that the contract leaves undefined. */
void run_count(CaseRun *run, uint64_t checked, uint64_t undefined);

/* Reports that one of the judged values is forbidden. `what` says which value it is. */
G_GNUC_PRINTF(3, 4) void run_forbid(CaseRun *run, const WrongValue *wrong, const char *what, ...);

/* Counts a byte that a stray write has changed. `offset` is as MismatchSite.skipped. */
G_GNUC_PRINTF(6, 7)
void run_stray(CaseRun *run, const Memory *memory, int64_t offset, uint8_t got, uint8_t exact,
               const char *place, ...);

/* Tells `gpuconform repro` the name and contents of a buffer or an image. */
void run_label(CaseRun *run, const Memory *memory, const char *name, Dtype type, size_t count);

/* Tells `gpuconform repro` where a mismatch lies, once it is filled in. It may be NULL. */
void run_show(CaseRun *run, const Mismatch *mismatch, const MismatchSite *site);
