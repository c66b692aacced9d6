/* An array of numbers on the host, laid out as a device's buffer holds them. */
#pragma once

#include "base/dtype.h"
#include "base/shape.h"

typedef struct {
    Dtype type;
    Shape shape;
    size_t count;
    void *data;
    size_t capacity; /* in elements */
} Array;

/* All its elements are zero. */
Array *array_new(Dtype type, Shape shape);
Array *array_copy(const Array *array);
void array_free(Array *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Array, array_free)

/* These two return a flat array that borrows its elements. It must not be freed or appended to. */
Array array_wrap(Dtype type, size_t count, const void *data);
Array array_view(const Array *array, size_t first, size_t count);

static inline size_t array_bytes(const Array *array)
{
    return dtype_array_bytes(array->type, array->count);
}

/* These four take and return bit patterns. */
static inline uint64_t array_get(const Array *array, size_t index)
{
    return dtype_load(array->type, array->data, index);
}

static inline void array_set(Array *array, size_t index, uint64_t bits)
{
    dtype_store(array->type, array->data, index, bits);
}

void array_fill(Array *array, uint64_t bits);
/* Adds an element at the end, which makes the array flat. */
void array_append(Array *array, uint64_t bits);

/* The bits of a number in any type. A float is rounded to nearest, and an integer wraps. */
uint64_t bits_of_number(Dtype type, double number);

static inline double array_get_number(const Array *array, size_t index)
{
    return dtype_decode(array->type, array_get(array, index));
}

static inline void array_set_number(Array *array, size_t index, double number)
{
    array_set(array, index, bits_of_number(array->type, number));
}

bool array_holds(const Array *array, uint64_t bits);
