/* The host's reference: which elements of its operands each result comes from. */
#pragma once

#include "suites/lib/lib.h"

enum { PROBLEM_LISTS = 4, OPERANDS = 2 };

/* One number for each axis. */
typedef struct {
    unsigned rank;
    int64_t at[ROWS_MAX_RANK];
} AxisList;

/* The first list of a problem is the first operand's shape. The others are: */
typedef enum {
    MOVE_STRIDED,   /* begins, ends, strides */
    MOVE_CONCAT,    /* the second operand's shape, the axis */
    MOVE_PAD,       /* the widths before, the widths after; the second operand is the filler */
    MOVE_TRANSPOSE, /* the operand's axis for each of the result's */
    MOVE_BROADCAST, /* the second operand's shape */
} MoveKind;

typedef struct {
    AxisList lists[PROBLEM_LISTS];
} SliceProblem;

/* Lists are separated by slashes and numbers by commas. "min" and "max" are i64's limits. */
SliceProblem problem_parse(const char *text);

/* Starts a part of a case with run_narrow, and returns the problem that is left. */
char *problem_narrow(CaseRun *run, MoveKind move, const char *text);

typedef struct {
    SliceProblem problem; /* with broadcast operands brought to one rank */
    AxisList shape;
    uint64_t count;
    uint64_t operand_counts[OPERANDS];
    /* What each coordinate of each of the result's axes adds to an operand's offset. */
    int64_t *offsets[OPERANDS][ROWS_MAX_RANK];
    int64_t window[ROWS_MAX_RANK][3]; /* of a strided slice, as the window kernel gives it */
} SliceLayout;

SliceLayout *layout_new(MoveKind move, SliceProblem problem);
void layout_free(SliceLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SliceLayout, layout_free)

/* The offsets in one operand for `count` results from `first` on. Negative ones are outside it. */
void layout_origins(const SliceLayout *layout, unsigned operand, uint64_t first, size_t count,
                    int64_t *origins);
