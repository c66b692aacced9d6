/* The values of one type that a judge accepts. They are found by asking it, so the two agree. */
#pragma once

#include "base/dtype.h"

#include <glib.h>

typedef bool Accepts(uint64_t bits, const void *context);

/* The bit patterns of the least and the greatest value. -0 lies just below +0. */
typedef struct {
    uint64_t least, greatest;
} ValueRun;

typedef struct {
    Dtype type;
    GArray *runs; /* of ValueRun, ascending */
    bool has_nan;
} ValueSet;

/* An empty set. */
ValueSet value_set_new(Dtype type);
void value_set_clear(ValueSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueSet, value_set_clear)

/* Adds the run of accepted values around `seed`, if that is accepted. */
void value_set_grow(ValueSet *set, uint64_t seed, Accepts *accepts, const void *context);

/* Whether a value lies in a run. No NaN does. */
bool value_run_holds(Dtype type, ValueRun run, uint64_t bits);

/* Such as "-0 or [0x1p+0, 0x1.000002p+0] or nan". */
char *value_set_format(const ValueSet *set);
