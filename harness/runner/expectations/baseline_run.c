#include "harness/runner/expectations/baseline_run.h"

#include "harness/runner/expectations/baseline_file.h"
#include "reports/deqp.h"

enum { LINES_PER_RECORD = 1000 };

bool baseline_write_accepted(JournalWriter *writer, const DeviceBaseline *accepted, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GList) names = entries_sorted_names(accepted->entries);
    for (const GList *name = names; name; name = name->next) {
        const BaselineEntry *entry = g_hash_table_lookup(accepted->entries, name->data);
        if (status_is_bad(entry->status) && is_case_name(name->data))
            baseline_format_entry(text, name->data, entry);
    }
    baseline_format_lists(text, accepted->run_errors, accepted->entries);

    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    char **line = lines;
    do {
        g_autoptr(AcceptedRecord) record = record_new(&accepted_record_type);
        field_set(&record->id, accepted->device->id);
        field_set(&record->label, accepted->device->label);
        for (; *line && record->lines->len < LINES_PER_RECORD; line++)
            g_ptr_array_add(record->lines, text_clean(*line, -1));
        if (!writer_append(writer, RECORD_ACCEPTED, record, error))
            return false;
    } while (*line);
    return true;
}

/* Starts the section from what baseline_write_accepted wrote. */
static bool inherit(BaselineSection *section, const Journal *journal, const DeviceRecord *device,
                    GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (unsigned i = 0; i < journal->accepted->len; i++) {
        const AcceptedRecord *record = journal->accepted->pdata[i];
        if (strcmp(record->id, section->device) == 0)
            g_ptr_array_extend(lines, record->lines, NULL, NULL);
    }
    g_ptr_array_add(lines, NULL);
    g_autoptr(Baseline) passed_on = baseline_parse(section->path, NULL, (GStrv)lines->pdata, error);
    if (!passed_on)
        return false;
    g_autoptr(DeviceBaseline) accepted =
        baseline_for_device(passed_on, device, journal_header_of(journal, device));
    g_hash_table_unref(section->entries);
    section->entries = g_hash_table_ref(accepted->entries);
    entries_put_all(section->run_errors, accepted->run_errors);
    return true;
}

static void take_result(BaselineSection *section, const CaseSummary *result,
                        const RunHeader *header)
{
    if (result->skip_cause == SKIP_LISTED && g_hash_table_contains(section->entries, result->name))
        return;
    BaselineEntry entry = { result->status, .must_exist = true };
    if (result->verdict == BASELINE_CLEAN || result->verdict == BASELINE_FIXED) {
        entries_put(section->entries, result->name, entry);
        return;
    }
    g_autoptr(CaseRecord) record = summary_record(result);
    g_autoptr(FailureFigures) figures = NULL;
    bool had_no_baseline = !*header->baseline && record->expected == STATUS_NONE;
    if (result->verdict == BASELINE_KNOWN_FAILURE ||
        (result->verdict == BASELINE_NEW_FAILURE && !result->bad_case && had_no_baseline)) {
        figures = figures_measured_in(failure_figures(record), header);
    } else {
        entry.status = record->expected == STATUS_NONE ? STATUS_PASS : record->expected;
        if (record->baseline)
            figures = figures_measured_in(record_copy(record->baseline), header);
    }
    entry.figures = figures;
    entries_put(section->entries, result->name, entry);
}

static bool add_device(Baseline *baseline, const Journal *journal, const DeviceRecord *device,
                       GError **error)
{
    const char *id = device->id;
    const RunHeader *header = journal_header_of(journal, device);
    BaselineSection *section = baseline_add_section(baseline, journal_path(journal), id);
    /* A run has no entries that anyone could remove, so a failure that is fixed is no error. */
    section->may_pass = true;
    section->names_its_device = true;
    g_free(section->unlabelled);
    section->unlabelled = device_without_label(device);
    if (!inherit(section, journal, device, error))
        return false;

    unsigned count;
    const CaseSummary *results = journal_results_of(journal, id, &count);
    for (unsigned i = 0; i < count; i++)
        take_result(section, &results[i], header);
    for (unsigned i = 0; i < journal->run_errors->len; i++) {
        const RunError *run_error = journal->run_errors->pdata[i];
        g_autofree char *key = run_error_key(run_error);
        if (key && strcmp(run_error->result.device, id) == 0 &&
            (!*header->baseline || !run_error_is_unexpected(run_error)))
            entries_put(section->run_errors, key, (BaselineEntry){ run_error->result.status });
    }
    return true;
}

/* `only` is the id of the one device to take, or NULL. */
static Baseline *baseline_of_run(const Journal *journal, const char *only, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    baseline->header = only ? NULL : record_copy(journal->header);
    baseline->complete = journal->complete;
    /* A device that the run was held to stays in the baseline, even if the run did not find it. */
    g_autoptr(GPtrArray) devices = record_list_new();
    for (unsigned i = 0; i < journal->devices->len; i++)
        g_ptr_array_add(devices, record_copy(journal->devices->pdata[i]));
    for (unsigned i = 0; i < journal->accepted->len; i++) {
        const AcceptedRecord *record = journal->accepted->pdata[i];
        g_ptr_array_add(devices, device_record_named(record->id, record->label));
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < devices->len; i++) {
        const DeviceRecord *device = devices->pdata[i];
        if ((!only || strcmp(device->id, only) == 0) &&
            g_hash_table_add(seen, (char *)device->id) &&
            !add_device(baseline, journal, device, error))
            return NULL;
    }
    return g_steal_pointer(&baseline);
}

static bool is_csv_of_a_run(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return strcmp(name, FAILURES_NAME) == 0 || strcmp(name, RESULTS_NAME) == 0;
}

/* A run's CSV files do not tell new failures from accepted ones. If the run that wrote this file
 * was held to such a file too, a job is feeding its own output back, and the run is read instead.
 */
static Journal *run_that_feeds_back(const char *path, const char *device_folder)
{
    g_autofree char *folder = g_path_get_dirname(device_folder);
    g_autoptr(Journal) journal = is_csv_of_a_run(path) ? journal_read(folder, NULL) : NULL;
    return journal && is_csv_of_a_run(journal->header->baseline) ? g_steal_pointer(&journal) : NULL;
}

Baseline *baseline_read(const char *path, GError **error)
{
    g_autofree char *journal_file = g_build_filename(path, JOURNAL_NAME, NULL);
    if (g_str_has_suffix(path, ".jsonl") || g_file_test(journal_file, G_FILE_TEST_EXISTS)) {
        g_autoptr(Journal) journal = journal_read(path, error);
        return journal ? baseline_of_run(journal, NULL, error) : NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute), *id = g_path_get_basename(folder);
    g_autoptr(Journal) journal = run_that_feeds_back(path, folder);
    return journal && journal_device(journal, id) ? baseline_of_run(journal, id, error)
                                                  : baseline_read_files(path, error);
}
