/* Whether the updates of one cell could have happened one after another. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread found the value `from` in the cell, and stored `to`. */
typedef struct {
    uint64_t from, to;
} Transition;

typedef enum {
    HISTORY_SERIAL,
    HISTORY_FOUND_TOO_OFTEN, /* `value` was found, or is final, more often than it was left */
    HISTORY_LOST,            /* `value` was left more often than it was found */
    HISTORY_UNREACHED,       /* steps through `value` form a cycle that the cell never entered */
} HistoryVerdict;

/* Looks for an order of all the steps that leads from `initial` to `final`. */
HistoryVerdict history_check(const Transition *steps, size_t count, uint64_t initial,
                             uint64_t final, uint64_t *value);
