/* Shapes, and the rows that an axis cuts them into. */
#pragma once

#include "suites/lib/suite.h"

enum { ROWS_MAX_RANK = 4, ROWS_FLATTENED = ROWS_MAX_RANK };

/* A tensor, seen as the rows that lie along one axis. */
typedef struct {
    size_t rows;
    size_t extent; /* elements in a row */
    size_t stride; /* from one of them to the next */
} Rows;

static inline size_t rows_count(Rows rows)
{
    return rows.rows * rows.extent;
}

static inline size_t rows_place(Rows rows, size_t row, size_t along)
{
    return (row / rows.stride * rows.extent + along) * rows.stride + row % rows.stride;
}

/* Separated by spaces. Each axis is in turn longer than a group, and empty. */
extern const char *const rows_shapes_of_rank[ROWS_MAX_RANK + 1];

/* `shape` is like "3x5x7". A negative axis counts from the end, and ROWS_FLATTENED is all. */
Rows rows_of(const char *shape, int axis);

/* Starts a part of a case with run_narrow, and returns the shape that is left. */
char *shape_narrow(CaseRun *run, const char *shape);
