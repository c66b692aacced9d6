#include "harness/runner/expectations/baseline_run.h"

#include "harness/runner/expectations/baseline_file.h"
#include "reports/deqp.h"

enum { LINES_PER_RECORD = 1000 };

bool baseline_pass_on(Journal *journal, const Accepted *accepted, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GList) names = entries_sorted_names(accepted->entries);
    for (const GList *name = names; name; name = name->next) {
        const Entry *entry = g_hash_table_lookup(accepted->entries, name->data);
        if (status_is_bad(entry->status) && is_case_name(name->data))
            baseline_format_entry(text, name->data, entry);
    }
    baseline_format_lists(text, accepted->faults, accepted->entries);

    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    char **line = lines;
    do {
        json_t *chunk = json_array();
        for (; *line && json_array_size(chunk) < LINES_PER_RECORD; line++)
            json_array_append_new(chunk, text_json(*line));
        g_autoptr(json_t) record =
            json_pack("{ss sO* so}", "id", record_text(accepted->device, "id"), "label",
                      json_object_get(accepted->device, "label"), "lines", chunk);
        if (!journal_append(journal, "accepted", record, error))
            return false;
    } while (*line);
    return true;
}

/* Starts the section from what baseline_pass_on wrote. */
static bool inherit(Section *section, const Run *run, const json_t *device, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (unsigned i = 0; i < run->accepted->len; i++) {
        const json_t *record = run->accepted->pdata[i], *chunk = json_object_get(record, "lines");
        if (strcmp(record_text(record, "id"), section->device) != 0)
            continue;
        for (size_t k = 0; k < json_array_size(chunk); k++) {
            char *line = (char *)json_string_value(json_array_get(chunk, k));
            if (line)
                g_ptr_array_add(lines, line);
        }
    }
    g_ptr_array_add(lines, NULL);
    g_autoptr(Baseline) passed_on = baseline_parse(section->path, NULL, (GStrv)lines->pdata, error);
    if (!passed_on)
        return false;
    g_autoptr(Accepted) accepted =
        baseline_for_device(passed_on, device, run_header_of(run, device));
    g_hash_table_unref(section->entries);
    section->entries = g_hash_table_ref(accepted->entries);
    json_object_update(section->faults, accepted->faults);
    return true;
}

static void take_result(Section *section, const Result *result, const json_t *header)
{
    if (result_is_listed_skip(result) && g_hash_table_contains(section->entries, result->name))
        return;
    Entry entry = { result->status, .must_exist = true };
    if (result->standing == STANDING_CLEAN || result->standing == STANDING_FIXED) {
        entries_put(section->entries, result->name, entry);
        return;
    }
    g_autoptr(json_t) record = run_record(result);
    g_autoptr(json_t) figures = NULL;
    bool had_no_baseline =
        !json_object_get(header, "baseline") && !json_object_get(record, "expected");
    if (result->standing == STANDING_KNOWN_FAILURE ||
        (result->standing == STANDING_NEW_FAILURE && !result->bad_case && had_no_baseline)) {
        figures = baseline_figures(record, header);
    } else {
        entry.status = STATUS_PASS;
        status_from_name(record_text(record, "expected"), &entry.status);
        if (json_object_get(record, "baseline"))
            figures = baseline_figures(json_object_get(record, "baseline"), header);
    }
    entry.figures = figures;
    entries_put(section->entries, result->name, entry);
}

static bool add_device(Baseline *baseline, const Run *run, const json_t *device, GError **error)
{
    const char *id = record_text(device, "id");
    const json_t *header = run_header_of(run, device);
    Section *section = baseline_add_section(baseline, run_path(run), id);
    /* Tonight's run is tomorrow's baseline, so there is no entry to remove. */
    section->may_pass = true;
    section->names_its_device = true;
    g_free(section->unlabelled);
    section->unlabelled = device_without_label(device);
    if (!inherit(section, run, device, error))
        return false;

    unsigned count;
    const Result *results = run_results_of(run, id, &count);
    for (unsigned i = 0; i < count; i++)
        take_result(section, &results[i], header);
    for (unsigned i = 0; i < run->faults->len; i++) {
        const json_t *fault = run->faults->pdata[i];
        g_autofree char *key = fault_key(fault);
        if (key && strcmp(record_text(fault, "device"), id) == 0 &&
            (!json_object_get(header, "baseline") || !fault_is_unexpected(fault)))
            json_object_set(section->faults, key, json_object_get(fault, "status"));
    }
    return true;
}

/* `only` is the id of the one device to take, or NULL. */
static Baseline *baseline_of_run(const Run *run, const char *only, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    baseline->header = only ? NULL : json_incref(run->header);
    baseline->complete = run->complete;
    /* An `accepted` record names its device as a `device` record does. */
    const GPtrArray *lists[] = { run->devices, run->accepted };
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (unsigned i = 0; i < lists[list]->len; i++) {
            const json_t *device = lists[list]->pdata[i];
            const char *id = record_text(device, "id");
            if ((!only || strcmp(id, only) == 0) && g_hash_table_add(seen, (char *)id) &&
                !add_device(baseline, run, device, error))
                return NULL;
        }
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
static Run *run_that_feeds_back(const char *path, const char *device_folder)
{
    g_autofree char *folder = g_path_get_dirname(device_folder);
    g_autoptr(Run) run = is_csv_of_a_run(path) ? run_read(folder, NULL) : NULL;
    return run && is_csv_of_a_run(record_text(run->header, "baseline")) ? g_steal_pointer(&run)
                                                                        : NULL;
}

Baseline *baseline_read(const char *path, GError **error)
{
    g_autofree char *journal = g_build_filename(path, JOURNAL_NAME, NULL);
    if (g_str_has_suffix(path, ".jsonl") || g_file_test(journal, G_FILE_TEST_EXISTS)) {
        g_autoptr(Run) run = run_read(path, error);
        return run ? baseline_of_run(run, NULL, error) : NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute), *id = g_path_get_basename(folder);
    g_autoptr(Run) run = run_that_feeds_back(path, folder);
    return run && run_device(run, id) ? baseline_of_run(run, id, error)
                                      : baseline_read_files(path, error);
}
