/* An array as a case file describes it. What can be generated is not stored, so that loading is
 * quick and a worker holds only the case that it runs. */
#pragma once

#include "base/edges.h"
#include "base/random.h"
#include "base/shape.h"
#include "suites/user/ceilings.h"
#include "suites/user/number.h"

typedef enum {
    PART_STORED,
    PART_FILL,
    PART_RANGE,
    PART_UNIFORM, /* evenly over the reals from `low` to `high` */
    PART_PLACES,  /* evenly over the type's values from `low` to `high` */
    PART_BITS,    /* evenly over all bit patterns */
} PartKind;

typedef struct {
    PartKind kind;
    size_t count;
    GBytes *stored;
    mpq_t start, step;
    uint64_t low, high; /* bits; `low` is also what fills */
    bool has_seed;
    uint64_t seed;
} Part;

typedef struct {
    Dtype type;
    Shape shape;
    GPtrArray *parts; /* one after another; NULL until it has been read */
} ArraySpec;

/* What an array's surroundings say of it. */
typedef struct {
    Dtype case_type; /* what $T in a file's name stands for */
    Dtype type;
    bool type_is_stated;
    const Shape *shape; /* or NULL */
} ArrayHints;

/* The keys that give an array's values; a mapping has one of them. */
#define ARRAY_SOURCES "values file range random edges fill concat"

/* Reads `shape` or `count`, if the mapping has either. */
bool read_shape(Reader *reader, const Node *mapping, Shape *shape, bool *found);
/* A list, a file's name, or a mapping whose keys the caller has checked. */
bool read_array(Reader *reader, const Node *node, ArrayHints hints, ArraySpec *array);
bool array_fits(Reader *reader, unsigned line, Dtype type, size_t count);
/* Puts the case's type in place of $T. */
char *expand_type(const char *text, Dtype type);

void array_clear(ArraySpec *array);
Part *array_add_part(ArraySpec *array, PartKind kind, size_t count);

/* `random` serves the parts that have no seed of their own. */
void *array_generate(const ArraySpec *array, Random random);
/* False if the type cannot hold it. */
bool range_element(const Part *range, Dtype type, size_t index, uint64_t *bits);

GBytes *array_edges(Dtype type, EdgeSet set);
