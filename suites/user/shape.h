/* An array's extents, in C's order. */
#pragma once

#include "suites/user/ceilings.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned rank;
    uint32_t extents[CEILING_DEPTH];
} Shape;

static inline Shape shape_flat(size_t count)
{
    return (Shape){ 1, { (uint32_t)MIN(count, UINT32_MAX) } };
}

/* Stops growing at UINT32_MAX, which is past every limit. */
size_t shape_count(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);
/* As "[2, 3]". */
char *shape_format(const Shape *shape);
/* The indices of an element, likewise. */
char *shape_format_index(const Shape *shape, size_t index);

/* Widens `whole` by NumPy's rules so that `part` broadcasts to it. False if they do not fit. */
bool shape_broadcast(Shape *whole, const Shape *part);
/* The element of `part` that goes with an element of `whole`. `part` must broadcast to `whole`, or
 * have as many elements. */
size_t shape_source_index(const Shape *whole, const Shape *part, size_t index);
