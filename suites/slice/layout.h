/* The host's reference: which elements of its operands each result comes from. */
#pragma once

#include "suites/cumsum/rows.h"

#include <glib.h>
#include <stdint.h>

enum { PROBLEM_LISTS = 4, OPERANDS = 2 };

/* One number an axis. */
typedef struct {
    unsigned rank;
    int64_t at[ROWS_MAX_RANK];
} Axes;

/* The first list of a problem is the first operand's shape. The others are: */
typedef enum {
    MOVE_STRIDED,   /* begins, ends, strides */
    MOVE_CONCAT,    /* the second operand's shape, the axis */
    MOVE_PAD,       /* the widths before, the widths after; the second operand is the filler */
    MOVE_TRANSPOSE, /* the operand's axis for each of the result's */
    MOVE_BROADCAST, /* the second operand's shape */
} Move;

typedef struct {
    Axes lists[PROBLEM_LISTS];
} Problem;

/* Lists are separated by slashes and numbers by commas. "min" and "max" are i64's limits. */
Problem problem_parse(const char *text);

/* Starts a part of a case with run_narrow, and returns the problem that is left. */
char *problem_narrow(CaseRun *run, Move move, const char *text);

typedef struct {
    Problem problem; /* with broadcast operands brought to one rank */
    Axes shape;
    uint64_t count;
    uint64_t operand_counts[OPERANDS];
    /* What each coordinate of each of the result's axes adds to an operand's offset. */
    int64_t *offsets[OPERANDS][ROWS_MAX_RANK];
    int64_t window[ROWS_MAX_RANK][3]; /* of a strided slice, as window.kernel gives it */
} Layout;

Layout *layout_new(Move move, Problem problem);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* The offsets in one operand for `count` results from `first` on. Negative ones are outside it. */
void layout_origins(const Layout *layout, unsigned operand, uint64_t first, size_t count,
                    int64_t *origins);
