#include "harness/runner/shard.h"

#include "harness/runner/complain.h"
#include "reports/journal/journal.h"

static bool read_number(const char *text, guint64 most, guint64 *value)
{
    return text && g_ascii_string_to_unsigned(text, 10, 0, most, value, NULL);
}

static bool set_shard(Shard *shard, const char *index, const char *count)
{
    guint64 number, shards;
    if (!read_number(count, MOST_SHARDS, &shards) || !read_number(index, shards, &number) ||
        !number)
        return false;
    shard->number = (unsigned)number;
    shard->count = (unsigned)shards;
    return true;
}

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static bool read_slurm(Shard *shard, GError **error)
{
    enum { ID, LEAST, MOST, STEP, COUNT, VARIABLES };
    static const char *const names[] = { "ID", "MIN", "MAX", "STEP", "COUNT" };
    guint64 of[VARIABLES];
    for (int i = 0; i < VARIABLES; i++) {
        g_autofree char *name = g_strconcat("SLURM_ARRAY_TASK_", names[i], NULL);
        const char *value = i == STEP && !variable(name) ? "1" : variable(name);
        if (!read_number(value, G_MAXUINT, &of[i]))
            return usage_error(error, "%s is not set to a whole number; give --shard K/N", name);
    }
    bool is_regular = of[STEP] && of[COUNT] && of[COUNT] <= MOST_SHARDS && of[ID] >= of[LEAST] &&
                      of[ID] <= of[MOST] && of[MOST] == of[LEAST] + (of[COUNT] - 1) * of[STEP] &&
                      (of[ID] - of[LEAST]) % of[STEP] == 0;
    /* A lone task with a high number is one of a larger array that was submitted again. */
    if (!is_regular || (of[COUNT] == 1 && of[ID] > 1))
        return usage_error(error,
                           "the Slurm array is irregular (task %u of %u, from %u to %u in steps of "
                           "%u), so its shards cannot be told; give --shard K/N",
                           (unsigned)of[ID], (unsigned)of[COUNT], (unsigned)of[LEAST],
                           (unsigned)of[MOST], (unsigned)of[STEP]);
    shard->number = (unsigned)((of[ID] - of[LEAST]) / of[STEP] + 1);
    shard->count = (unsigned)of[COUNT];
    return true;
}

bool shard_read(Shard *shard, const char *text, GError **error)
{
    if (!text)
        return true;
    if (strcmp(text, "auto") != 0) {
        g_auto(GStrv) parts = g_strsplit(text, "/", 2);
        return (parts[0] && set_shard(shard, parts[0], parts[1])) ||
               usage_error(error,
                           "--shard: '%s' is neither auto nor K/N with K from 1 to N, such as 2/4",
                           text);
    }
    const char *node = variable("CI_NODE_INDEX"), *nodes = variable("CI_NODE_TOTAL");
    if (node && variable("SLURM_ARRAY_TASK_ID"))
        return usage_error(error,
                           "both Slurm's and GitLab's variables name a shard; give --shard K/N");
    if (variable("SLURM_ARRAY_TASK_ID"))
        return read_slurm(shard, error);
    return !node || set_shard(shard, node, nodes) ||
           usage_error(error, "CI_NODE_INDEX '%s' of CI_NODE_TOTAL '%s' is not a shard", node,
                       nodes ? nodes : "");
}
