/* Whether two journals belong together. */
#pragma once

#include "base/text.h"

typedef enum {
    SAME_INPUTS, /* a case that both have had the same inputs and judge */
    SAME_PLAN,   /* and they are shards of one run */
    SAME_RUN,    /* and one can go on where the other stopped */
} Likeness;

/* Of two `run` records. Says what differs, or returns NULL. */
char *settings_difference(const json_t *before, const json_t *now, Likeness likeness);

/* The settings of a `run` record that decide its inputs and are not the default, as words such as
 * "depth=full seed=2". */
char *settings_inputs(const json_t *header);

/* Says how two `device` records differ, or returns NULL. */
char *driver_difference(const json_t *before, const json_t *now);

/* The same for a driver that was rebuilt or replaced under the same version. */
char *libraries_difference(const json_t *before, const json_t *now);

/* A short checksum, for what is too long to keep in a `run` record. */
char *settings_digest(const char *text);
