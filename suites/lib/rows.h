/* The rows that an axis cuts a tensor into. A kernel that works along an axis sees only these. */
#pragma once

#include "base/shape.h"

enum { ROWS_MAX_RANK = 4, ROWS_FLATTENED = ROWS_MAX_RANK };

typedef struct {
    size_t rows;
    size_t extent; /* the elements in a row */
    size_t stride; /* from one of them to the next */
} Rows;

/* A negative axis counts from the end. ROWS_FLATTENED makes the whole tensor one row. */
Rows rows_of(const Shape *shape, int axis);

/* The index of a row's element in the tensor. */
static inline size_t rows_place(Rows rows, size_t row, size_t along)
{
    return (row / rows.stride * rows.extent + along) * rows.stride + row % rows.stride;
}

/* Lists of shapes in which each axis is in turn longer than a work-group, and empty. */
extern const char *const rows_shapes_of_rank[ROWS_MAX_RANK + 1];
