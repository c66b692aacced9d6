#include "reports/journal/weak_pass.h"
#include "reports/views.h"

enum { MOST_NAMES = 10 };

static void append_standings(GString *text, const Run *run)
{
    static const char *const headings[STANDING_COUNT] = {
        [STANDING_NEW_FAILURE] = "New failures",
        [STANDING_KNOWN_FAILURE] = "Known failures",
        [STANDING_WORSE] = "Known failures that got worse",
        [STANDING_LOST] = "Cases that are no longer run",
        [STANDING_FIXED] = "Known failures that now pass",
        [STANDING_FLAKE] = "Flakes",
        [STANDING_KNOWN_FLAKE] = "Known flakes",
    };
    for (Standing standing = STANDING_CLEAN + 1; standing < STANDING_COUNT; standing++) {
        g_autoptr(GString) names = g_string_new(NULL);
        unsigned count = 0;
        for (unsigned i = 0; i < run->results->len; i++) {
            const Result *result = run_result(run, i);
            if (result->standing == standing && count++ < MOST_NAMES)
                g_string_append_printf(names, "  %s on %s\n", result->name, result->device);
        }
        if (count > MOST_NAMES)
            g_string_append_printf(names, "  and %u more\n", count - MOST_NAMES);
        if (count)
            g_string_append_printf(text, "%s: %u\n%s", headings[standing], count, names->str);
    }
}

static unsigned count_weak_passes(const Group *group)
{
    unsigned count = 0;
    for (unsigned i = 0; i < group->count; i++)
        count += is_weak_pass(&group->results[i]);
    return count;
}

char *summary_render(const Run *run)
{
    g_autoptr(GArray) groups = run_groups(run);
    int device_width = (int)strlen("device"), suite_width = (int)strlen("suite");
    for (unsigned i = 0; i < groups->len; i++) {
        device_width = MAX(device_width, (int)strlen(g_array_index(groups, Group, i).device));
        suite_width = MAX(suite_width, (int)strlen(g_array_index(groups, Group, i).suite));
    }

    GString *text = g_string_new(NULL);
    if (groups->len) {
        g_string_printf(text, "%-*s  %-*s", device_width, "device", suite_width, "suite");
        for (Status status = 0; status < STATUS_COUNT; status++)
            g_string_append_printf(text, " %8s", status_names[status]);
        g_string_append(text, " deviate    weak\n");
    }
    unsigned totals[STATUS_COUNT] = { 0 }, weak_passes = 0;
    for (unsigned i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        g_string_append_printf(text, "%-*s  %-*s", device_width, group->device, suite_width,
                               group->suite);
        for (Status status = 0; status < STATUS_COUNT; status++) {
            g_string_append_printf(text, " %8u", group->statuses[status]);
            totals[status] += group->statuses[status];
        }
        unsigned weak = count_weak_passes(group);
        g_string_append_printf(text, " %7u %7u\n", group->deviating, weak);
        weak_passes += weak;
    }
    if (weak_passes)
        g_string_append(text, "A weak pass says little: the contract is very loose there, or "
                              "promises nothing for many inputs.\n");

    g_string_append_printf(text, "\n%u case%s", run->results->len,
                           run->results->len == 1 ? "" : "s");
    const char *separator = ": ";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status]) {
            g_string_append_printf(text, "%s%u %s", separator, totals[status],
                                   status_names[status]);
            separator = ", ";
        }
    }
    g_string_append_c(text, '\n');
    append_standings(text, run);
    for (unsigned i = 0; i < run->faults->len; i++) {
        g_autofree char *line = g_strjoin(": ", record_text(run->faults->pdata[i], "name"),
                                          record_text(run->faults->pdata[i], "reason"), NULL);
        g_autofree char *clean = text_clean(line, -1);
        g_string_append_printf(text, "%s\n", clean);
    }
    if (!run->complete) {
        g_autofree char *shortfall = run_shortfall(run);
        g_string_append_printf(text, "The run is incomplete: %s.\n", shortfall);
    }
    return g_string_free(text, false);
}
