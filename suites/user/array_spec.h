/* An array as a case file describes it. Values that can be generated are not stored, so loading is
 * quick, and a worker holds only the values of the case that it runs. */
#pragma once

#include "base/random.h"
#include "base/shape.h"
#include "suites/user/limits.h"
#include "suites/user/number.h"

typedef enum {
    PART_STORED,
    PART_FILL,
    PART_RANGE,
    PART_UNIFORM,  /* evenly over the reals from `low` to `high` */
    PART_ORDINALS, /* evenly over the type's values from `low` to `high` */
    PART_BITS,     /* evenly over all bit patterns */
} ArrayPartKind;

typedef struct {
    ArrayPartKind kind;
    size_t count;
    GBytes *stored; /* repeated if it is shorter than the part */
    mpq_t start, step;
    uint64_t low, high; /* as bits; a PART_FILL repeats `low` */
    bool has_seed;
    uint64_t seed;
} ArrayPart;

typedef struct {
    Dtype type;
    Shape shape;
    GPtrArray *parts; /* one after another; NULL until it has been read */
} ArraySpec;

void array_spec_clear(ArraySpec *array);
ArrayPart *array_spec_add_part(ArraySpec *array, ArrayPartKind kind, size_t count);

/* Refuses an array that passes the limit on its size. */
bool array_fits(CaseReader *reader, unsigned line, Dtype type, size_t count);

/* Returns the values. `random` is used for the parts that have no seed of their own. */
void *array_spec_generate(const ArraySpec *array, Random random);
/* Computes one element of a range. Returns false if the type cannot hold it. */
bool range_element(const ArrayPart *range, Dtype type, size_t index, uint64_t *bits);
