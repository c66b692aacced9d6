#include "reports/show.h"
#include "harness/commands/commands.h"
#include "harness/runner/options.h"
#include "reports/journal/background.h"

#include <stdio.h>

static const char examples[] =
    "Prints each matching result of the run in DIR: its values, the clause that they were judged\n"
    "by, its kernel and its log. It reads only the journal, and needs no device.\n\n"
    "Examples:\n"
    "  gpuconform show results -d pocl -t '^math\\.sin\\.f32\\.v4$'\n"
    "  gpuconform show results -t '^integer\\.rem\\.i32' | less\n";

static bool is_selected(const Settings *filter, const char *device, const char *name)
{
    return (!filter->devices->len || patterns_match(filter->devices, device)) &&
           settings_select(filter, &(Case){ .name = (char *)name });
}

static bool check_patterns(const Journal *journal, const Settings *filter, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new(), ids = g_ptr_array_new();
    for (unsigned i = 0; i < journal->results->len; i++)
        g_ptr_array_add(names, (char *)journal_result(journal, i)->name);
    for (unsigned i = 0; i < journal->missing->len; i++)
        g_ptr_array_add(names, (char *)g_array_index(journal->missing, CaseKey, i).name);
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned i = 0; i < journal->devices->len; i++) {
        g_ptr_array_add(ids, (char *)journal_device_at(journal, i)->id);
        g_string_append_printf(known, " %s", journal_device_at(journal, i)->id);
    }
    const Pattern *name = patterns_find_unmatched(filter->include, names);
    const Pattern *id = patterns_find_unmatched(filter->devices, ids);
    if (id)
        return usage_error(error, "--device: '%s' matches no device of this run; it has:%s",
                           pattern_text(id), known->len ? known->str : " none");
    return !name ||
           usage_error(error, "--include: '%s' matches no case of this run", pattern_text(name));
}

static unsigned show_results(const Journal *journal, const Settings *filter)
{
    g_autoptr(BackgroundIndex) backgrounds = NULL;
    const char *device = "";
    unsigned shown = 0;
    for (unsigned i = 0; i < journal->results->len; i++) {
        const CaseSummary *result = journal_result(journal, i);
        if (!is_selected(filter, result->device, result->name))
            continue;
        if (strcmp(device, result->device) != 0) {
            device = result->device;
            g_clear_pointer(&backgrounds, background_index_free);
            backgrounds = background_index_new(journal, device);
        }
        g_autoptr(CaseRecord) background = background_index_read(backgrounds, result->name);
        g_autofree char *text = show_render(journal, result, background);
        printf("%s%s", shown++ ? "\n----------------------------------------\n\n" : "", text);
    }
    return shown;
}

int command_show(char **argv)
{
    g_auto(GStrv) folders = NULL, include = NULL, exclude = NULL, devices = NULL;
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        { "include", 't', 0, many, &include, "Select only cases whose names match", "RE" },
        { "exclude", 'x', 0, many, &exclude, "Leave out cases whose names match", "RE" },
        { "device", 'd', 0, many, &devices, "Select only devices whose ids match", "RE" },
        { G_OPTION_REMAINING, 0, 0, many, &folders, NULL, "DIR" },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    g_auto(Settings) filter = { 0 };
    if (!options_parse(argv, examples, entries, &error) ||
        !patterns_compile(&filter.include, "--include", include, &error) ||
        !patterns_compile(&filter.exclude, "--exclude", exclude, &error) ||
        !patterns_compile(&filter.devices, "--device", devices, &error))
        return complain_of(error);
    if (!folders || folders[1])
        return complain(EXIT_USAGE, "show takes the folder of one run");
    g_autoptr(Journal) journal = journal_read(folders[0], &error);
    if (!journal || !check_patterns(journal, &filter, &error))
        return complain_of(error);
    return show_results(journal, &filter)
               ? EXIT_AS_EXPECTED
               : complain(EXIT_NOTHING_TO_DO, "no result of this run matches%s",
                          journal->complete ? "" : "; the run is incomplete");
}
