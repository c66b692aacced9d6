/* How a case's result stands against what was expected of it. */
#pragma once

#include "reports/journal/status.h"

typedef enum {
    STANDING_CLEAN, /* nothing went wrong, and nothing else was expected */
    STANDING_NEW_FAILURE,
    STANDING_KNOWN_FAILURE,
    STANDING_WORSE, /* a known failure with more forbidden values or a larger error */
    STANDING_LOST,  /* it was run or compiled in the baseline, and now is not */
    STANDING_FIXED,
    STANDING_FLAKE, /* its attempts differ */
    STANDING_KNOWN_FLAKE,
    STANDING_COUNT
} Standing;

extern const char *const standing_names[STANDING_COUNT];

Standing record_standing(const json_t *record);

/* Whether the case makes the exit status 1. */
bool record_is_unexpected(const json_t *record);

/* The same of a `fault` record. */
bool fault_is_unexpected(const json_t *fault);

/* The figures of a failure that a later one is compared with. */
json_t *failure_figures(const json_t *record);
/* Says how `now` is worse than `before`, which is a record or its figures, or returns NULL. Figures
 * that are only approximate have a "leeway": how many times the share of wrong values may grow. */
char *failure_worsening(const json_t *before, const json_t *now);

/* One line on a standing that a reader would not assume, or NULL. */
char *standing_text(const json_t *record);
