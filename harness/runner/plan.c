#include "harness/runner/plan.h"

#include "base/random.h"
#include "base/spelling.h"
#include "harness/runner/caselist.h"
#include "reports/journal/settings.h"

static SelectedCase select_case(const Settings *settings, const Case *test, unsigned index)
{
    /* If --range holds none of the case's inputs, the case is run as usual and reports that. */
    if (test->sweep_inputs <= settings->range.first)
        return (SelectedCase){ index };
    SweepRange whole = { settings->range.first, MIN(settings->range.last, test->sweep_inputs - 1) };
    return (SelectedCase){ index, true, whole, whole };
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

static guint64 cost_of(const Batch *batch, const SelectedCase *selected, Depth depth)
{
    guint64 build = costs[depth].program + costs[depth].built_case * (batch->end - batch->first);
    guint64 inputs = selected->sweeps ? selected->whole.last - selected->whole.first + 1 : 0;
    return build / batch->selected->len + costs[depth].run_case + inputs / INPUTS_PER_MICROSECOND;
}

/* Neighbouring batches tend to be slow or unsupported together, which the estimate cannot know. So
 * they are shuffled by name. */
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
static uint64_t input_at(const SelectedCase *selected, gint64 spent, gint64 cost)
{
    gint64 parts = (gint64)((selected->whole.last - selected->whole.first) / SMALLEST_PART + 1);
    if (!selected->sweeps)
        parts = 1;
    gint64 before = (CLAMP(spent, 0, cost) * parts + cost / 2) / cost;
    return before == parts ? selected->whole.last + 1
                           : selected->whole.first + (uint64_t)before * SMALLEST_PART;
}

/* Leaves only this shard's share in the plan. The cases are laid end to end by cost, and that line
 * is cut into equal lengths, so the split depends on nothing but the plan. A cut that falls in a
 * sweep splits its inputs. */
static void keep_own_shard(Plan *plan, const Settings *settings)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    guint64 total = 0;
    for (unsigned i = 0; i < plan->batches->len; i++) {
        Batch *batch = &g_array_index(plan->batches, Batch, i);
        g_ptr_array_add(order, batch);
        for (unsigned k = 0; k < batch->selected->len; k++)
            total +=
                cost_of(batch, &g_array_index(batch->selected, SelectedCase, k), settings->depth);
    }
    g_ptr_array_sort_with_data(order, compare_shuffled, plan);

    gint64 from = (gint64)(total * (settings->shard.number - 1) / settings->shard.count);
    gint64 to = (gint64)(total * settings->shard.number / settings->shard.count), at = 0;
    for (unsigned i = 0; i < order->len; i++) {
        Batch *batch = order->pdata[i];
        GArray *kept = g_array_new(false, false, sizeof(SelectedCase));
        for (unsigned k = 0; k < batch->selected->len; k++) {
            SelectedCase selected = g_array_index(batch->selected, SelectedCase, k);
            gint64 cost = (gint64)cost_of(batch, &selected, settings->depth);
            uint64_t first = input_at(&selected, from - at, cost);
            uint64_t end = input_at(&selected, to - at, cost);
            selected.part = (SweepRange){ first, end - 1 };
            if (first < end)
                g_array_append_val(kept, selected);
            at += cost;
        }
        g_array_unref(batch->selected);
        batch->selected = kept;
    }
}

Plan plan_make(const Settings *settings)
{
    Plan plan = { cases_at_depth(settings->depth), g_array_new(false, false, sizeof(Batch)) };
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned first = 0, end; first < plan.cases->len; first = end) {
        end = first + 1;
        while (settings->batch && end < plan.cases->len &&
               strcmp(plan_case(&plan, end)->batch, plan_case(&plan, first)->batch) == 0)
            end++;
        Batch batch = { first, end, g_array_new(false, false, sizeof(SelectedCase)) };
        for (unsigned i = first; i < end; i++) {
            const Case *test = plan_case(&plan, i);
            if (!settings_select(settings, test))
                continue;
            SelectedCase selected = select_case(settings, test, i);
            g_array_append_val(batch.selected, selected);
            g_string_append_c(g_string_append(names, test->name), '\n');
        }
        plan.selected += batch.selected->len;
        if (batch.selected->len)
            g_array_append_val(plan.batches, batch);
        else
            g_array_unref(batch.selected);
    }
    plan.digest = settings_digest(names->str);
    if (settings->shard.count > 1)
        keep_own_shard(&plan, settings);
    return plan;
}

void plan_clear(Plan *plan)
{
    for (unsigned i = 0; i < plan->batches->len; i++)
        g_array_unref(g_array_index(plan->batches, Batch, i).selected);
    g_array_unref(plan->batches);
    g_ptr_array_unref(plan->cases);
    g_free(plan->digest);
}

GPtrArray *plan_names(const Plan *plan)
{
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < plan->batches->len; i++) {
        const GArray *selected = g_array_index(plan->batches, Batch, i).selected;
        for (unsigned k = 0; k < selected->len; k++)
            g_ptr_array_add(names,
                            plan_case(plan, g_array_index(selected, SelectedCase, k).index)->name);
    }
    g_ptr_array_sort(names, text_compare);
    return names;
}

GPtrArray *case_names(const GPtrArray *cases)
{
    GPtrArray *names = g_ptr_array_sized_new(cases->len);
    for (unsigned i = 0; i < cases->len; i++)
        g_ptr_array_add(names, ((Case *)cases->pdata[i])->name);
    return names;
}

static int complain_of_empty_plan(const Settings *settings)
{
    Settings deeper = *settings;
    while (++deeper.depth < DEPTH_COUNT) {
        g_auto(Plan) plan = plan_make(&deeper);
        if (plan.selected)
            return complain(EXIT_NOTHING_TO_DO, "no case is selected; --depth %s has %u that match",
                            depth_names[deeper.depth], plan.selected);
    }
    return complain(EXIT_NOTHING_TO_DO, "no case is selected; 'gpuconform list' prints the names");
}

static int complain_of_unmatched(const Pattern *pattern, Depth depth)
{
    while (++depth < DEPTH_COUNT) {
        g_autoptr(GPtrArray) cases = cases_at_depth(depth);
        g_autoptr(GPtrArray) names = case_names(cases);
        if (pattern_matches_any(pattern, names))
            return complain(EXIT_USAGE, "--include: '%s' matches a case only with --depth %s",
                            pattern_text(pattern), depth_names[depth]);
    }
    return complain(EXIT_USAGE,
                    "--include: '%s' matches no case; 'gpuconform list' prints the names",
                    pattern_text(pattern));
}

/* `names` are those of the run's depth. */
static int complain_of_missing(const char *name, GPtrArray *names, const Settings *settings)
{
    const char *place = g_hash_table_lookup(settings->listed, name);
    for (Depth depth = settings->depth + 1; depth < DEPTH_COUNT; depth++) {
        g_autoptr(GPtrArray) cases = cases_at_depth(depth);
        g_autoptr(GPtrArray) deeper = case_names(cases);
        if (g_ptr_array_find_with_equal_func(deeper, name, g_str_equal, NULL))
            return complain(EXIT_USAGE, "%s: %s is a case only with --depth %s", place, name,
                            depth_names[depth]);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggest_word(name, (const char *const *)names->pdata);
    return complain(EXIT_USAGE, "%s: no case is named '%.200s'%s", place, name,
                    *hint ? hint : "; 'gpuconform list' prints the names");
}

int plan_check_selection(const Plan *plan, const Settings *settings)
{
    g_autoptr(GPtrArray) names = case_names(plan->cases);
    const char *missing = settings->listed ? caselist_find_missing(settings->listed, names) : NULL;
    if (missing)
        return complain_of_missing(missing, names, settings);
    if (!plan->selected)
        return complain_of_empty_plan(settings);
    const Pattern *unmatched = patterns_find_unmatched(settings->include, names);
    return unmatched ? complain_of_unmatched(unmatched, settings->depth) : EXIT_AS_EXPECTED;
}
