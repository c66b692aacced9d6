#include "harness/runner/shard.h"

#include "base/random.h"
#include "reports/journal/run.h"

static bool read_number(const char *text, guint64 most, guint64 *value)
{
    return text && g_ascii_string_to_unsigned(text, 10, 0, most, value, NULL);
}

static bool set_shard(Settings *settings, const char *index, const char *count)
{
    guint64 shard, shards;
    if (!read_number(count, MOST_SHARDS, &shards) || !read_number(index, shards, &shard) || !shard)
        return false;
    settings->shard = (unsigned)shard;
    settings->shards = (unsigned)shards;
    return true;
}

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static bool read_slurm(Settings *settings, GError **error)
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
    settings->shard = (unsigned)((of[ID] - of[LEAST]) / of[STEP] + 1);
    settings->shards = (unsigned)of[COUNT];
    return true;
}

bool shard_read(Settings *settings, const char *text, GError **error)
{
    if (!text)
        return true;
    if (strcmp(text, "auto") != 0) {
        g_auto(GStrv) parts = g_strsplit(text, "/", 2);
        return (parts[0] && set_shard(settings, parts[0], parts[1])) ||
               usage_error(error,
                           "--shard: '%s' is neither auto nor K/N with K from 1 to N, such as 2/4",
                           text);
    }
    const char *node = variable("CI_NODE_INDEX"), *nodes = variable("CI_NODE_TOTAL");
    if (node && variable("SLURM_ARRAY_TASK_ID"))
        return usage_error(error,
                           "both Slurm's and GitLab's variables name a shard; give --shard K/N");
    if (variable("SLURM_ARRAY_TASK_ID"))
        return read_slurm(settings, error);
    return !node || set_shard(settings, node, nodes) ||
           usage_error(error, "CI_NODE_INDEX '%s' of CI_NODE_TOTAL '%s' is not a shard", node,
                       nodes ? nodes : "");
}

/* Rough times on a software driver, in microseconds. Only their ratios matter. */
static const struct {
    guint64 program, built_case, run_case;
} costs[DEPTH_COUNT] = {
    [DEPTH_QUICK] = { 500000, 10000, 5000 },
    [DEPTH_FULL] = { 500000, 100000, 50000 },
    [DEPTH_EXHAUSTIVE] = { 500000, 100000, 50000 },
};
enum { INPUTS_PER_MICROSECOND = 256, SMALLEST_PART = 1 << 20 };

static guint64 cost_of(const Batch *batch, const Wanted *wanted, Depth depth)
{
    guint64 build = costs[depth].program + costs[depth].built_case * (batch->end - batch->first);
    guint64 inputs = wanted->sweeps ? wanted->whole.last - wanted->whole.first + 1 : 0;
    return build / batch->wanted->len + costs[depth].run_case + inputs / INPUTS_PER_MICROSECOND;
}

/* Neighbouring batches are slow, or unsupported, together, which no estimate knows of. */
static int compare_shuffled(const void *a, const void *b, void *plan)
{
    const Batch *batches[] = { *(Batch *const *)a, *(Batch *const *)b };
    uint64_t keys[2];
    for (int i = 0; i < 2; i++) {
        Random random = random_for(0, plan_case(plan, batches[i]->first)->name);
        keys[i] = random_bits(&random);
    }
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

/* The first input of a sweep that lies past `spent` of its `cost`. */
static uint64_t input_at(const Wanted *wanted, gint64 spent, gint64 cost)
{
    gint64 parts = (gint64)((wanted->whole.last - wanted->whole.first) / SMALLEST_PART + 1);
    if (!wanted->sweeps)
        parts = 1;
    gint64 before = (CLAMP(spent, 0, cost) * parts + cost / 2) / cost;
    return before == parts ? wanted->whole.last + 1
                           : wanted->whole.first + (uint64_t)before * SMALLEST_PART;
}

/* The cases are laid end to end by cost, and the line is cut into equal lengths. */
void shard_cut(Plan *plan, const Settings *settings)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    guint64 total = 0;
    for (unsigned i = 0; i < plan->batches->len; i++) {
        Batch *batch = &g_array_index(plan->batches, Batch, i);
        g_ptr_array_add(order, batch);
        for (unsigned k = 0; k < batch->wanted->len; k++)
            total += cost_of(batch, &g_array_index(batch->wanted, Wanted, k), settings->depth);
    }
    g_ptr_array_sort_with_data(order, compare_shuffled, plan);

    gint64 from = (gint64)(total * (settings->shard - 1) / settings->shards);
    gint64 to = (gint64)(total * settings->shard / settings->shards), at = 0;
    for (unsigned i = 0; i < order->len; i++) {
        Batch *batch = order->pdata[i];
        GArray *kept = g_array_new(false, false, sizeof(Wanted));
        for (unsigned k = 0; k < batch->wanted->len; k++) {
            Wanted wanted = g_array_index(batch->wanted, Wanted, k);
            gint64 cost = (gint64)cost_of(batch, &wanted, settings->depth);
            uint64_t first = input_at(&wanted, from - at, cost);
            uint64_t end = input_at(&wanted, to - at, cost);
            wanted.part = (SweepRange){ first, end - 1 };
            if (first < end)
                g_array_append_val(kept, wanted);
            at += cost;
        }
        g_array_unref(batch->wanted);
        batch->wanted = kept;
    }
}
