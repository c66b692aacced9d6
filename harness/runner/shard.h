/* The --shard option, which splits one run over several machines. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned number; /* from 1 */
    unsigned count;
} Shard;

/* Sets the shard from `text`, unless that is NULL. "auto" takes the shard from Slurm's or GitLab's
 * variables, and leaves it as it is where there are none. */
bool shard_read(Shard *shard, const char *text, GError **error);
