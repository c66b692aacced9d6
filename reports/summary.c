#include "reports/journal/skip_cause.h"
#include "reports/journal/weak_pass.h"
#include "reports/views.h"

enum { MOST_NAMES = 10 };

static void append_verdicts(GString *text, const Journal *journal)
{
    static const char *const headings[BASELINE_VERDICT_COUNT] = {
        [BASELINE_NEW_FAILURE] = "New failures",
        [BASELINE_KNOWN_FAILURE] = "Known failures",
        [BASELINE_WORSE] = "Known failures that got worse",
        [BASELINE_LOST] = "Cases that are no longer run",
        [BASELINE_FIXED] = "Known failures that now pass",
        [BASELINE_FLAKE] = "Flakes",
        [BASELINE_KNOWN_FLAKE] = "Known flakes",
    };
    for (BaselineVerdict verdict = BASELINE_CLEAN + 1; verdict < BASELINE_VERDICT_COUNT;
         verdict++) {
        g_autoptr(GString) names = g_string_new(NULL);
        unsigned count = 0;
        for (unsigned i = 0; i < journal->results->len; i++) {
            const CaseSummary *result = journal_result(journal, i);
            if (result->verdict == verdict && count++ < MOST_NAMES)
                g_string_append_printf(names, "  %s on %s\n", result->name, result->device);
        }
        if (count > MOST_NAMES)
            g_string_append_printf(names, "  and %u more\n", count - MOST_NAMES);
        if (count)
            g_string_append_printf(text, "%s: %u\n%s", headings[verdict], count, names->str);
    }
}

static unsigned count_weak_passes(const SuiteSummary *group)
{
    unsigned count = 0;
    for (unsigned i = 0; i < group->count; i++)
        count += is_weak_pass(&group->results[i]);
    return count;
}

static void append_skips(GString *text, const Journal *journal)
{
    for (unsigned i = 0; i < journal->devices->len; i++) {
        const char *id = journal_device_at(journal, i)->id;
        unsigned count, kinds[SKIP_KIND_COUNT + 1] = { 0 };
        const CaseSummary *results = journal_results_of(journal, id, &count);
        for (unsigned k = 0; k < count; k++)
            kinds[results[k].skip_kind]++;
        if (kinds[SKIP_KIND_COUNT] == count)
            continue;
        g_string_append_printf(text, "Skipped on %s", id);
        const char *separator = ": ";
        for (SkipKind kind = 0; kind < SKIP_KIND_COUNT; kind++) {
            if (kinds[kind]) {
                g_string_append_printf(text, "%s%u %s", separator, kinds[kind],
                                       skip_kind_texts[kind]);
                separator = ", ";
            }
        }
        g_string_append_c(text, '\n');
    }
}

char *summary_render(const Journal *journal)
{
    g_autoptr(GArray) groups = journal_suites(journal);
    int device_width = (int)strlen("device"), suite_width = (int)strlen("suite");
    for (unsigned i = 0; i < groups->len; i++) {
        device_width =
            MAX(device_width, (int)strlen(g_array_index(groups, SuiteSummary, i).device));
        suite_width = MAX(suite_width, (int)strlen(g_array_index(groups, SuiteSummary, i).suite));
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
        const SuiteSummary *group = &g_array_index(groups, SuiteSummary, i);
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

    g_string_append_printf(text, "\n%u case%s", journal->results->len,
                           journal->results->len == 1 ? "" : "s");
    const char *separator = ": ";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals[status]) {
            g_string_append_printf(text, "%s%u %s", separator, totals[status],
                                   status_names[status]);
            separator = ", ";
        }
    }
    g_string_append_c(text, '\n');
    append_skips(text, journal);
    append_verdicts(text, journal);
    for (unsigned i = 0; i < journal->run_errors->len; i++) {
        const RunError *error = journal->run_errors->pdata[i];
        g_autofree char *line = g_strjoin(": ", error->name, error->result.reason, NULL);
        g_autofree char *clean = text_clean(line, -1);
        g_string_append_printf(text, "%s\n", clean);
    }
    if (!journal->complete) {
        g_autofree char *shortfall = journal_shortfall(journal);
        g_string_append_printf(text, "The run is incomplete: %s.\n", shortfall);
    }
    return g_string_free(text, false);
}
