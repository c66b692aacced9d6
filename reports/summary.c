#include "reports/views.h"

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
        g_string_append(text, " deviate\n");
    }
    unsigned totals[STATUS_COUNT] = { 0 };
    for (unsigned i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        g_string_append_printf(text, "%-*s  %-*s", device_width, group->device, suite_width,
                               group->suite);
        for (Status status = 0; status < STATUS_COUNT; status++) {
            g_string_append_printf(text, " %8u", group->statuses[status]);
            totals[status] += group->statuses[status];
        }
        g_string_append_printf(text, " %7u\n", group->deviating);
    }

    g_string_append_printf(text, "\n%u cases", run->results->len);
    const char *separator = ": ";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status]) {
            g_string_append_printf(text, "%s%u %s", separator, totals[status],
                                   status_names[status]);
            separator = ", ";
        }
    }
    g_string_append_c(text, '\n');
    for (unsigned i = 0; i < run->faults->len; i++)
        g_string_append_printf(text, "%s: %s\n", record_text(run->faults->pdata[i], "name"),
                               record_text(run->faults->pdata[i], "reason"));
    if (!run->complete)
        g_string_append_printf(text, "The run is incomplete: %u were planned.\n",
                               run->results->len + run->unrun->len);
    return g_string_free(text, false);
}
