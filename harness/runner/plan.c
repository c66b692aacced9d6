#include "harness/runner/plan.h"

#include "harness/commands/commands.h"
#include "harness/runner/shard.h"
#include "reports/journal/settings.h"

static Wanted wanted_of(const Settings *settings, const Case *test, unsigned index)
{
    /* A range that holds none of its inputs is left to the case, which says so. */
    if (test->sweep_inputs <= settings->range.first)
        return (Wanted){ index };
    SweepRange whole = { settings->range.first, MIN(settings->range.last, test->sweep_inputs - 1) };
    return (Wanted){ index, true, whole, whole };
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
        Batch batch = { first, end, g_array_new(false, false, sizeof(Wanted)) };
        for (unsigned i = first; i < end; i++) {
            const Case *test = plan_case(&plan, i);
            if (!settings_select(settings, test))
                continue;
            Wanted wanted = wanted_of(settings, test, i);
            g_array_append_val(batch.wanted, wanted);
            g_string_append_c(g_string_append(names, test->name), '\n');
        }
        plan.selected += batch.wanted->len;
        if (batch.wanted->len)
            g_array_append_val(plan.batches, batch);
        else
            g_array_unref(batch.wanted);
    }
    plan.digest = settings_digest(names->str);
    if (settings->shards > 1)
        shard_cut(&plan, settings);
    return plan;
}

void plan_clear(Plan *plan)
{
    for (unsigned i = 0; i < plan->batches->len; i++)
        g_array_unref(g_array_index(plan->batches, Batch, i).wanted);
    g_array_unref(plan->batches);
    g_ptr_array_unref(plan->cases);
    g_free(plan->digest);
}

GPtrArray *plan_names(const Plan *plan)
{
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < plan->batches->len; i++) {
        const GArray *wanted = g_array_index(plan->batches, Batch, i).wanted;
        for (unsigned k = 0; k < wanted->len; k++)
            g_ptr_array_add(names, plan_case(plan, g_array_index(wanted, Wanted, k).index)->name);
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

int plan_check_selection(const Plan *plan, const Settings *settings)
{
    if (!plan->selected)
        return complain_of_empty_plan(settings);
    g_autoptr(GPtrArray) names = case_names(plan->cases);
    const Pattern *unmatched = patterns_find_unmatched(settings->include, names);
    return unmatched ? complain_of_unmatched(unmatched, settings->depth) : EXIT_AS_EXPECTED;
}
