#include "reports/diff.h"
#include "harness/commands/commands.h"
#include "harness/runner/options.h"
#include "reports/journal/settings.h"

#include <stdio.h>

static const char examples[] =
    "Lists what changed between two runs, and exits with 1 if anything got worse.\n\n"
    "Examples:\n"
    "  gpuconform diff last-night results\n"
    "  gpuconform diff results results --pair vulkan-llvmpipe-old=vulkan-llvmpipe-new\n"
    "  gpuconform diff last-night results --json\n";

typedef struct {
    const Journal *old, *new;
    Settings filter; /* only its patterns are set */
    unsigned most_lines;
    bool fail_on_drift;
    bool is_worse;
    unsigned compared;
    /* The findings are kept in both forms, and one is printed. */
    GString *text;
    json_t *devices, *run_errors;
} RunComparison;

static json_t *device_json(const DeviceRecord *device)
{
    return !device ? json_null()
                   : json_pack("{so so}", "id", text_json(device->id), "driver_version",
                               text_json(device->driver_version));
}

/* Either device may be NULL. Takes `changes`. */
static void add_devices(RunComparison *comparison, const DeviceRecord *before,
                        const DeviceRecord *now, bool is_worse, const char *inputs, json_t *changes)
{
    comparison->is_worse |= is_worse;
    json_array_append_new(comparison->devices,
                          json_pack("{so so sb so? so}", "old", device_json(before), "new",
                                    device_json(now), "worse", is_worse, "inputs_differ",
                                    text_json(inputs), "changes", changes));
}

static bool is_selected(const char *name, const void *filter)
{
    return settings_select(filter, &(Case){ .name = (char *)name });
}

static char *title_of(const DeviceRecord *device)
{
    g_autofree char *title = g_strdup_printf("%s (%s)", device->id, device->driver_version);
    return g_strdelimit(text_clean(title, -1), "\n", ' ');
}

static void compare_pair(RunComparison *comparison, const DeviceRecord *before,
                         const DeviceRecord *now)
{
    g_autofree char *old_title = title_of(before), *new_title = title_of(now);
    g_autofree char *inputs =
        settings_difference(journal_header_of(comparison->old, before),
                            journal_header_of(comparison->new, now), SAME_INPUTS);
    g_auto(Diff) diff = diff_devices((DiffSide){ comparison->old, before->id },
                                     (DiffSide){ comparison->new, now->id }, !inputs, is_selected,
                                     &comparison->filter);
    g_autofree char *text = diff_render(&diff, comparison->most_lines);
    g_string_append_printf(comparison->text, "%s -> %s\n", old_title, new_title);
    if (inputs) {
        g_autofree char *clean = text_clean(inputs, -1);
        g_string_append_printf(comparison->text,
                               "  The inputs differ, so only statuses are compared: %s.\n", clean);
    }
    g_string_append_printf(comparison->text, "%s\n", text);
    comparison->compared += diff.cases;
    add_devices(comparison, before, now, diff_is_worse(&diff, comparison->fail_on_drift), inputs,
                diff_json(&diff, comparison->fail_on_drift));
}

static int compare_named(RunComparison *comparison, GStrv pairs)
{
    for (; *pairs; pairs++) {
        g_auto(GStrv) ids = g_strsplit(*pairs, "=", 2);
        if (g_strv_length(ids) != 2)
            return complain(EXIT_USAGE, "--pair: '%s' is not OLD-ID=NEW-ID", *pairs);
        const DeviceRecord *devices[2];
        for (int side = 0; side < 2; side++) {
            const Journal *journal = side ? comparison->new : comparison->old;
            g_autoptr(GString) known = g_string_new(NULL);
            for (unsigned i = 0; i < journal->devices->len; i++)
                g_string_append_printf(known, " %s", journal_device_at(journal, i)->id);
            devices[side] = journal_device(journal, ids[side]);
            if (!devices[side])
                return complain(EXIT_USAGE, "--pair: %s has no device '%s'; it has:%s",
                                journal_path(journal), ids[side], known->str);
        }
        compare_pair(comparison, devices[0], devices[1]);
    }
    return EXIT_AS_EXPECTED;
}

/* The devices that match a device of the other run: the one with its id, or else those whose ids
 * differ from it only in their labels. */
static GPtrArray *counterparts(const Journal *journal, const DeviceRecord *device)
{
    GPtrArray *found = g_ptr_array_new();
    const DeviceRecord *same = journal_device(journal, device->id);
    g_autofree char *wanted = device_without_label(device);
    for (unsigned i = 0; i < journal->devices->len; i++) {
        g_autofree char *id = device_without_label(journal->devices->pdata[i]);
        if (same ? journal->devices->pdata[i] == same : strcmp(id, wanted) == 0)
            g_ptr_array_add(found, journal->devices->pdata[i]);
    }
    return found;
}

static void compare_all(RunComparison *comparison)
{
    const Patterns *chosen = comparison->filter.devices;
    for (int side = 0; side < 2; side++) {
        const Journal *journal = side ? comparison->new : comparison->old;
        for (unsigned i = 0; i < journal->devices->len; i++) {
            const DeviceRecord *device = journal->devices->pdata[i];
            if (chosen->len && !patterns_match(chosen, device->id))
                continue;
            g_autoptr(GPtrArray) others =
                counterparts(side ? comparison->old : comparison->new, device);
            g_autofree char *title = title_of(device);
            if (!others->len) {
                g_string_append_printf(comparison->text, "%s: %s\n\n", title,
                                       side ? "a new device" : "the device has vanished");
                add_devices(comparison, side ? NULL : device, side ? device : NULL, !side, NULL,
                            json_array());
            }
            comparison->compared += !others->len;
            for (unsigned k = 0; !side && k < others->len; k++)
                compare_pair(comparison, device, others->pdata[k]);
        }
    }
}

/* A run error that happens again gets the same name with a number, as in "open ID (2)". */
static bool is_same_run_error(const RunError *before, const RunError *now)
{
    bool became_steady =
        case_record_is_flake(&before->result) && !case_record_is_flake(&now->result);
    return !became_steady && g_str_has_prefix(now->name, before->name) &&
           g_regex_match_simple("^( \\(\\d+\\))*$", now->name + strlen(before->name), 0, 0);
}

static void compare_run_errors(RunComparison *comparison)
{
    for (unsigned i = 0; i < comparison->new->run_errors->len; i++) {
        const RunError *run_error = comparison->new->run_errors->pdata[i];
        const Patterns *chosen = comparison->filter.devices;
        const char *device = run_error->result.device;
        bool is_new = !*device || !chosen->len || patterns_match(chosen, device);
        for (unsigned k = 0; k < comparison->old->run_errors->len; k++)
            is_new &= !is_same_run_error(comparison->old->run_errors->pdata[k], run_error);
        g_autofree char *line = g_strjoin(": ", run_error->name, run_error->result.reason, NULL);
        g_autofree char *clean = text_clean(line, -1);
        if (!is_new)
            continue;
        g_string_append_printf(comparison->text, "New run error: %s\n", clean);
        bool is_worse = baseline_verdict(&run_error->result) != BASELINE_KNOWN_FLAKE;
        comparison->is_worse |= is_worse;
        json_array_append_new(comparison->run_errors,
                              json_pack("{so so? sb so}", "name", text_json(run_error->name),
                                        "device", *device ? text_json(device) : NULL, "worse",
                                        is_worse, "reason", text_json(run_error->result.reason)));
    }
    if (!comparison->old->complete)
        g_string_append(comparison->text, "The old run is incomplete.\n");
    if (!comparison->new->complete)
        g_string_append(comparison->text, "The new run is incomplete.\n");
    comparison->is_worse |= !comparison->new->complete;
}

/* A mistyped pattern among good ones would hide the changes that it was meant to select. */
static int check_patterns(const RunComparison *comparison)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new(), ids = g_ptr_array_new();
    for (int side = 0; side < 2; side++) {
        const Journal *journal = side ? comparison->new : comparison->old;
        for (unsigned i = 0; i < journal->results->len; i++)
            g_ptr_array_add(names, (char *)journal_result(journal, i)->name);
        for (unsigned i = 0; i < journal->devices->len; i++)
            g_ptr_array_add(ids, (char *)journal_device_at(journal, i)->id);
    }
    const Pattern *name = patterns_find_unmatched(comparison->filter.include, names);
    const Pattern *id = patterns_find_unmatched(comparison->filter.devices, ids);
    if (!name && !id)
        return EXIT_AS_EXPECTED;
    return complain(EXIT_USAGE, "%s: '%s' matches nothing in either run",
                    name ? "--include" : "--device", pattern_text(name ? name : id));
}

static void print_json(const RunComparison *comparison)
{
    g_autoptr(json_t) all =
        json_pack("{si sb sb sb sO sO}", "format", 1, "worse", comparison->is_worse, "old_complete",
                  comparison->old->complete, "new_complete", comparison->new->complete, "devices",
                  comparison->devices, "run_errors", comparison->run_errors);
    json_dumpf(all, stdout, JSON_INDENT(2));
    putchar('\n');
}

static int compare_runs(RunComparison *comparison, GStrv paths, GStrv pairs, bool as_json)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Journal) old = journal_read(paths[0], &error);
    g_autoptr(Journal) new = old ? journal_read(paths[1], &error) : NULL;
    if (!new)
        return complain_of(error);
    comparison->old = old;
    comparison->new = new;
    if (pairs && compare_named(comparison, pairs) != EXIT_AS_EXPECTED)
        return EXIT_USAGE;
    if (!pairs)
        compare_all(comparison);
    compare_run_errors(comparison);
    if (!as_json)
        fputs(comparison->text->str, stdout);
    if (!comparison->compared && !comparison->is_worse)
        return complain(EXIT_NOTHING_TO_DO, "there is no device or case to compare");
    if (check_patterns(comparison) != EXIT_AS_EXPECTED)
        return EXIT_USAGE;
    if (as_json)
        print_json(comparison);
    else
        puts(comparison->is_worse ? "Something got worse." : "Nothing got worse.");
    return comparison->is_worse ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}

int command_diff(char **argv)
{
    g_auto(GStrv) paths = NULL, pairs = NULL, include = NULL, exclude = NULL, devices = NULL;
    gboolean counts_only = false, fail_on_drift = false, as_json = false;
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        { "include", 't', 0, many, &include, "Select only cases whose names match", "RE" },
        { "exclude", 'x', 0, many, &exclude, "Leave out cases whose names match", "RE" },
        { "device", 'd', 0, many, &devices, "Select only devices whose ids match", "RE" },
        { "pair", 0, 0, many, &pairs, "Compare these two devices, by id", "OLD=NEW" },
        { "summary", 0, 0, G_OPTION_ARG_NONE, &counts_only, "Only count the changes" },
        { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the findings as JSON" },
        { "fail-on-drift", 0, 0, G_OPTION_ARG_NONE, &fail_on_drift,
          "Count a larger error as worse even if it is allowed" },
        { G_OPTION_REMAINING, 0, 0, many, &paths, NULL, "OLD NEW" },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    g_auto(Settings) filter = { 0 };
    if (!options_parse(argv, examples, entries, &error) ||
        !patterns_compile(&filter.include, "--include", include, &error) ||
        !patterns_compile(&filter.exclude, "--exclude", exclude, &error) ||
        !patterns_compile(&filter.devices, "--device", devices, &error))
        return complain_of(error);
    if (!paths || g_strv_length(paths) != 2)
        return complain(EXIT_USAGE, "diff takes the folders of two runs: the old, then the new");
    if (as_json && counts_only)
        return complain(EXIT_USAGE, "--json lists every change, so it takes no --summary");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(json_t) compared = json_array(), run_errors = json_array();
    RunComparison comparison = { .filter = filter,
                                 .most_lines = counts_only ? 0 : G_MAXUINT,
                                 .fail_on_drift = fail_on_drift,
                                 .text = text,
                                 .devices = compared,
                                 .run_errors = run_errors };
    return compare_runs(&comparison, paths, pairs, as_json);
}
