/* What each backend lacks, grouped by cause. A gap is a set of cases that one backend skips for the
 * same cause, or in which it does badly in the same way within one suite. A case counts once for a
 * backend, however many of its devices lack it. Gaps where another device of the run does better
 * are kept apart from those that every device has.
 *
 * What gpuconform cannot test is grouped in the same way, under MARK_UNTESTABLE. It is no gap of
 * the backend, so every report shows it apart. */
#pragma once

#include "reports/page/matrix.h"

/* One device's part in a gap. */
typedef struct {
    unsigned lacks;     /* cases */
    unsigned has;       /* cases of the gap in which it does better than a device that lacks them */
    const char *reason; /* of the first case that it lacks */
} GapShare;

/* The cases of a gap that belong to one operator or one suite. */
typedef struct {
    char *name;
    unsigned cases;
} GapPlace;

typedef struct {
    unsigned id; /* from 1 */
    const char *backend;
    char *cause; /* "no f64" */
    Mark mark;
    SkipCause skip_cause;
    bool everywhere;  /* no other device of the run does better in these cases */
    unsigned cases;   /* in which at least one of the backend's devices has this gap */
    GapShare *shares; /* one for each column */
    GArray
        *places; /* its operators, or its suites if there are many operators; the largest first */
} Gap;

typedef struct {
    GPtrArray *all; /* by backend; those that others have first, and then the largest first */
    unsigned **ids; /* by column and row: the gap of a cell, or 0. It ends with NULL. */
} Gaps;

Gaps gaps_of(const ResultMatrix *matrix);
void gaps_clear(Gaps *gaps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gaps, gaps_clear)

/* gaps.md, which report.html also shows where it may not run its script. */
char *gaps_markdown(const ResultMatrix *matrix, const Gaps *gaps);
