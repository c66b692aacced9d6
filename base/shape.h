/* The extents of an array. As in C, the last axis varies fastest. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SHAPE_MAX_RANK = 32 };

typedef struct {
    unsigned rank;
    uint32_t extents[SHAPE_MAX_RANK];
} Shape;

/* The shape with the given extents, as in SHAPE(rows, columns). */
#define SHAPE(...) ((Shape){ G_N_ELEMENTS(((const uint32_t[]){ __VA_ARGS__ })), { __VA_ARGS__ } })

static inline Shape shape_flat(size_t count)
{
    return (Shape){ 1, { (uint32_t)MIN(count, UINT32_MAX) } };
}

/* Reads a shape such as "3x5x7", after any spaces. If `end` is not NULL, it is set to the text
 * after the shape. */
Shape shape_parse(const char *text, const char **end);

/* The number of elements. It stops growing at UINT32_MAX, which no array on the host reaches. */
size_t shape_count(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);

/* These convert between an element's index and its coordinates, of which each axis has one. */
size_t shape_index(const Shape *shape, const int *coordinates);
void shape_coordinates(const Shape *shape, size_t index, int *coordinates);

/* The shape as shape_parse reads it: "2x3". */
char *shape_name(const Shape *shape);
/* The shape as a case file writes it: "[2, 3]". */
char *shape_format(const Shape *shape);
/* The coordinates of an element, in the same form. */
char *shape_format_index(const Shape *shape, size_t index);

/* Widens `whole` by NumPy's rules so that `part` broadcasts to it. False if they do not fit. */
bool shape_broadcast(Shape *whole, const Shape *part);
/* The element of `part` that goes with an element of `whole`. `part` must broadcast to `whole`, or
 * have as many elements. */
size_t shape_source_index(const Shape *whole, const Shape *part, size_t index);
