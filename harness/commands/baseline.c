/* Writes or updates baseline files from a run. People's comments, and the entries of cases that the
 * run did not settle, stay as they are. */
#include "harness/commands/commands.h"
#include "harness/runner/expectations/baseline_file.h"
#include "harness/runner/expectations/list_file.h"
#include "reports/journal/writer.h"

#include <stdio.h>

static const char examples[] =
    "Accepts a run's results as a baseline, or brings one up to date. A PATH that ends in .csv or\n"
    ".txt is one device's file; any other is a folder with a file for each device.\n\n"
    "Examples:\n"
    "  gpuconform baseline results -o baselines\n"
    "  gpuconform baseline results -d pocl -o pocl-fails.txt --tie-to-driver\n";

/* A baseline file that is being brought up to date for one device. */
typedef struct {
    GStrv lines; /* one that is to go is replaced by NULL */
    unsigned line_count;
    const Journal *journal;
    const DeviceRecord *device;
    DeviceBaseline *accepted; /* what the file says, and then what it is to say */
    GString *additions;
    unsigned added, changed, removed;
} BaselineEdit;

/* `text` ends with a newline, or is NULL to remove the line. `line` counts from 1, or is 0. */
static void replace_line(BaselineEdit *edit, unsigned line, const char *text)
{
    if (!line)
        return;
    g_free(edit->lines[line - 1]);
    edit->lines[line - 1] = text ? g_strndup(text, strlen(text) - 1) : NULL;
}

static void remove_entry(BaselineEdit *edit, const BaselineEntry *entry)
{
    replace_line(edit, entry->line, NULL);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(unsigned));
    entry_list_measurement_lines(entry, lines);
    for (unsigned i = 0; i < lines->len; i++)
        replace_line(edit, g_array_index(lines, unsigned, i), NULL);
}

/* The entry still has the right status. Its figures for other depths stay as they are. */
static void update_figures(BaselineEdit *edit, const BaselineEntry *entry, const char *name,
                           const BaselineEntry *now)
{
    g_autoptr(GString) text = g_string_new(NULL);
    baseline_format_measurement(text, name, now);
    const FailureMeasurement *measured =
        entry_measurement(entry, now->status == STATUS_FAIL ? now->figures : NULL);
    unsigned line = measured ? measured->line : 0;
    g_autofree char *present =
        g_strconcat(edit->lines[(line ? line : entry->line) - 1], "\n", NULL);
    if (!text->len || strcmp(present, text->str) == 0)
        return;
    if (!line)
        g_string_prepend(text, present);
    replace_line(edit, line ? line : entry->line, text->str);
    edit->changed++;
}

static void update_entry(BaselineEdit *edit, const BaselineEntry *entry, const CaseSummary *result)
{
    bool is_listed = entry && entry->line, is_bad = status_is_bad(result->status);
    if (!is_bad) {
        if (is_listed && entry->status != result->status) {
            remove_entry(edit, entry);
            edit->removed++;
        }
        return;
    }
    g_autoptr(CaseRecord) record = summary_record(result);
    /* The figures of one shard's part of a sweep would be too low for the whole. */
    g_autoptr(FailureFigures) figures =
        result->partial ? NULL
                        : figures_measured_in(failure_figures(record),
                                              journal_header_of(edit->journal, edit->device));
    const BaselineEntry now = { result->status, figures };
    if (is_listed && entry->status == result->status) {
        update_figures(edit, entry, result->name, &now);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    baseline_format_entry(text, result->name, &now);
    if (is_listed) {
        remove_entry(edit, entry);
        replace_line(edit, entry->line, text->str);
    } else {
        g_string_append(edit->additions, text->str);
    }
    *(is_listed ? &edit->changed : &edit->added) += 1;
}

static void apply_result(BaselineEdit *edit, const CaseSummary *result)
{
    /* None of these shows that a bug is there, or that it is gone. */
    if (result->skip_cause == SKIP_LISTED || result->bad_case ||
        (result->partial && !status_is_bad(result->status)))
        return;
    if (result->verdict != BASELINE_FLAKE && result->verdict != BASELINE_KNOWN_FLAKE)
        update_entry(edit, g_hash_table_lookup(edit->accepted->entries, result->name), result);
    entries_put(edit->accepted->entries, result->name,
                (BaselineEntry){ result->status, .must_exist = true });
}

static void apply_run_errors(BaselineEdit *edit)
{
    const Journal *journal = edit->journal;
    const RunOptions *options = journal_header_of(journal, edit->device)->options;
    /* Only a run of everything shows that a run error is gone. */
    if (journal->complete && !header_is_shard(journal->header) && !options->include->len &&
        !options->exclude->len && !options->caselist->len)
        g_hash_table_remove_all(edit->accepted->run_errors);
    for (unsigned i = 0; i < journal->run_errors->len; i++) {
        const RunError *error = journal->run_errors->pdata[i];
        if (strcmp(error->result.device, edit->device->id) != 0)
            continue;
        g_autofree char *key = run_error_key(error);
        if (key)
            entries_put(edit->accepted->run_errors, key, (BaselineEntry){ error->result.status });
        for (unsigned k = 0; k < error->cases->len; k++)
            apply_result(edit,
                         &(CaseSummary){ .name = error->cases->pdata[k], .status = STATUS_SKIP });
    }
}

/* Removes the lists that are about to be written again. Returns the first of their lines, or 0. */
static unsigned remove_lists(BaselineEdit *edit, const BaselineSection *section)
{
    unsigned first = 0;
    for (unsigned i = 0; i < section->written_lines->len; i++) {
        unsigned line = g_array_index(section->written_lines, unsigned, i);
        replace_line(edit, line, NULL);
        first = first ? MIN(first, line) : line;
    }
    return first;
}

/* Returns how many lines come before the additions. They go into the last section that holds for
 * the driver's version, or into a new one for that version. */
static unsigned place_additions(BaselineEdit *edit, const Baseline *baseline, bool tie)
{
    g_autoptr(GPtrArray) sections = baseline_sections(baseline, edit->device);
    const BaselineSection *last = sections->pdata[sections->len - 1];
    if (!last->driver && (tie || baseline->sections->len > 1)) {
        g_autofree char *version = g_regex_escape_string(edit->device->driver_version, -1);
        g_autofree char *directive =
            g_strdup_printf("#! driver ^%s$\n", g_strdelimit(version, "\r\n", '.'));
        g_string_prepend(edit->additions, directive);
        return edit->line_count;
    }
    unsigned lists_line = remove_lists(edit, last);
    if (lists_line)
        return lists_line - 1;
    unsigned index;
    g_ptr_array_find(baseline->sections, last, &index);
    return index + 1 < baseline->sections->len
               ? ((const BaselineSection *)baseline->sections->pdata[index + 1])->line - 1
               : edit->line_count;
}

static char *updated_text(BaselineEdit *edit, const Baseline *baseline, bool tie)
{
    unsigned count;
    const CaseSummary *results = journal_results_of(edit->journal, edit->device->id, &count);
    for (unsigned i = 0; i < count; i++)
        apply_result(edit, &results[i]);
    apply_run_errors(edit);
    if (!((const BaselineSection *)baseline->sections->pdata[0])->names_its_device) {
        g_autofree char *id = device_without_label(edit->device);
        g_autofree char *directive = g_strdup_printf("#! device %s\n", id);
        g_string_prepend(edit->additions, directive);
    }
    baseline_format_lists(edit->additions, edit->accepted->run_errors, edit->accepted->entries);

    unsigned place = place_additions(edit, baseline, tie);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i <= edit->line_count; i++) {
        if (i == place)
            g_string_append(text, edit->additions->str);
        if (edit->lines[i])
            g_string_append_printf(text, "%s\n", edit->lines[i]);
    }
    return g_string_free(text, false);
}

/* `is_named` says that the file's name is the device's id, which then decides whose it is. */
static bool update_file(const char *path, bool is_named, const Journal *journal,
                        const DeviceRecord *device, bool tie, GError **error)
{
    g_auto(GStrv) lines =
        g_file_test(path, G_FILE_TEST_EXISTS) ? list_file_read(path, error) : g_new0(char *, 1);
    g_autofree char *id = is_named ? device_without_label(device) : NULL;
    g_autoptr(Baseline) baseline = lines ? baseline_parse(path, id, lines, error) : NULL;
    if (!baseline)
        return false;
    const BaselineSection *first = baseline->sections->pdata[0];
    if (!section_names_device(first, device))
        return usage_error(error, "%s is the baseline of %s; give %s a file of its own", path,
                           first->device, device->id);
    g_autoptr(DeviceBaseline) accepted =
        baseline_for_device(baseline, device, journal_header_of(journal, device));
    if (!device_baseline_check(accepted, path, error))
        return false;
    g_autoptr(GString) additions = g_string_new(NULL);
    BaselineEdit edit = { g_strdupv(lines), g_strv_length(lines), journal, device, accepted,
                          additions };
    g_autofree char *text = updated_text(&edit, baseline, tie);
    for (unsigned i = 0; i < edit.line_count; i++)
        g_free(edit.lines[i]);
    g_free(edit.lines);
    if (!g_file_set_contents(path, text, -1, error))
        return false;
    printf("%s: %u added, %u changed, %u removed\n", path, edit.added, edit.changed, edit.removed);
    return true;
}

static bool names_one_file(const char *output)
{
    return !g_file_test(output, G_FILE_TEST_IS_DIR) &&
           (g_str_has_suffix(output, ".csv") || g_str_has_suffix(output, ".txt") ||
            g_file_test(output, G_FILE_TEST_EXISTS));
}

/* The file for each chosen device, by path. */
static bool choose_files(GHashTable *files, const Journal *journal, const Patterns *chosen,
                         const char *output, GError **error)
{
    bool is_file = names_one_file(output);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_autofree char *journal_file = g_build_filename(output, JOURNAL_NAME, NULL);
    if (g_file_test(journal_file, G_FILE_TEST_EXISTS))
        return usage_error(error, "%s holds a run; choose another folder with -o", output);
    for (unsigned i = 0; i < journal->devices->len; i++) {
        DeviceRecord *device = journal->devices->pdata[i];
        if (chosen->len && !patterns_match(chosen, device->id))
            continue;
        g_ptr_array_add(ids, (char *)device->id);
        g_autofree char *id = device_without_label(device);
        g_autofree char *path = is_file ? g_strdup(output) : baseline_file_of(output, id);
        if (!path)
            path = g_strconcat(output, "/", id, ".csv", NULL);
        const DeviceRecord *other = g_hash_table_lookup(files, path);
        if (other)
            return usage_error(error, "both %s and %s would go into %s; choose one with --device",
                               other->id, device->id, path);
        g_hash_table_insert(files, g_steal_pointer(&path), device);
    }
    const Pattern *unmatched = ids->len ? patterns_find_unmatched(chosen, ids) : NULL;
    if (unmatched)
        return usage_error(error, "--device: '%s' matches no device of the run",
                           pattern_text(unmatched));
    return is_file || !g_hash_table_size(files) || g_mkdir_with_parents(output, 0777) == 0 ||
           file_failed(error, "create", output);
}

/* Warns of what a baseline cannot accept, since a later run will still fail on it. */
static void say_what_is_left_out(const Journal *journal)
{
    for (unsigned i = 0; i < journal->results->len; i++) {
        const CaseSummary *result = journal_result(journal, i);
        if (result->verdict == BASELINE_FLAKE)
            complain(0, "not accepted: %s on %s is a flake, which belongs in a --flakes file",
                     result->name, result->device);
        else if (result->bad_case)
            complain(0, "not accepted: the case file of %s has a mistake", result->name);
    }
    for (unsigned i = 0; i < journal->run_errors->len; i++) {
        const RunError *run_error = journal->run_errors->pdata[i];
        g_autofree char *key = run_error_key(run_error);
        if (!key && !run_error->cases->len && run_error_is_unexpected(run_error))
            complain(0, "not accepted: %s: %s", run_error->name, run_error->result.reason);
    }
    if (!journal->complete)
        complain(0, "the run is incomplete, so the baseline lacks some of its cases");
}

int command_baseline(char **argv)
{
    g_auto(GStrv) paths = NULL, devices = NULL;
    g_autofree char *output = NULL;
    gboolean tie = false;
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The baseline to write or update",
          "PATH" },
        { "device", 'd', 0, many, &devices, "Select only devices whose ids match", "RE" },
        { "tie-to-driver", 0, 0, G_OPTION_ARG_NONE, &tie,
          "Make new entries hold only for this version of the driver" },
        { G_OPTION_REMAINING, 0, 0, many, &paths, NULL, "DIR" },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) chosen = NULL;
    if (!options_parse(argv, examples, entries, &error) ||
        !patterns_compile(&chosen, "--device", devices, &error))
        return complain_of(error);
    if (!paths || paths[1] || !output || !*output)
        return complain(EXIT_USAGE,
                        "baseline takes the folder of one run, and -o with the baseline");

    g_autoptr(Journal) journal = journal_read(*paths, &error);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!journal || !choose_files(files, journal, chosen, output, &error))
        return complain_of(error);
    g_autoptr(GList) order = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    for (const GList *path = order; path; path = path->next) {
        if (!update_file(path->data, !names_one_file(output), journal,
                         g_hash_table_lookup(files, path->data), tie, &error))
            return complain_of(error);
    }
    say_what_is_left_out(journal);
    return order ? EXIT_AS_EXPECTED : complain(EXIT_NOTHING_TO_DO, "the run has no such device");
}
