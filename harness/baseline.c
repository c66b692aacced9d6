#include "harness/baseline.h"

#include "harness/list_file.h"
#include "reports/deqp.h"
#include "reports/journal.h"

/* What follows a device's id in the name of its file. */
static const char *const endings[] = { "-fails.txt", ("/" FAILURES_NAME), ".csv", ".txt" };

static void entry_free(void *data)
{
    json_decref(((Entry *)data)->figures);
    g_free(data);
}

static void section_free(void *data)
{
    Section *section = data;
    g_free(section->path);
    g_free(section->device);
    g_free(section->unlabelled);
    g_clear_pointer(&section->driver, g_ptr_array_unref);
    g_hash_table_unref(section->entries);
    g_free(section);
}

static Baseline *baseline_new(void)
{
    Baseline baseline = { g_ptr_array_new_with_free_func(section_free), .complete = true };
    return g_memdup2(&baseline, sizeof baseline);
}

void baseline_free(Baseline *baseline)
{
    g_ptr_array_unref(baseline->sections);
    json_decref(baseline->header);
    json_decref(baseline->faults);
    g_free(baseline);
}

static Section *add_section(Baseline *baseline, const char *path, const char *device)
{
    Section own = { g_strdup(path), g_strdup(device),
                    .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free) };
    Section *section = g_memdup2(&own, sizeof own);
    g_ptr_array_add(baseline->sections, section);
    return section;
}

/* A spreadsheet may put quotes around it. */
static char *bare_field(char *field)
{
    size_t length = strlen(g_strstrip(field));
    if (length < 2 || field[0] != '"' || field[length - 1] != '"')
        return field;
    field[length - 1] = '\0';
    return g_strstrip(field + 1);
}

static bool is_seconds(const char *text)
{
    char *end;
    return g_ascii_strtod(text, &end) >= 0 && !*end;
}

/* `common` is the file's first section, which holds for every version. */
static bool parse_entry(Section *section, const Section *common, const char *text, unsigned line,
                        GError **error)
{
    if (!text[strspn(text, ", \t")])
        return true; /* a spreadsheet's empty row */
    g_auto(GStrv) fields = g_strsplit(text, ",", -1);
    const char *name = bare_field(fields[0]), *word = fields[1] ? bare_field(fields[1]) : "";
    if (!*name || !*word)
        return usage_error(error, "'%.80s' is not name,Status", text);
    Entry entry = { .line = line };
    if (!deqp_read_status(word, &entry.status, &entry.flaky))
        return usage_error(error, "'%.80s' is not a status, such as Fail, Crash or Timeout", word);
    for (unsigned i = 2; fields[i]; i++) {
        const char *rest = bare_field(fields[i]);
        if (*rest && (i > 2 || !is_seconds(rest)))
            return usage_error(error, "only a time in seconds may follow the status, not '%.80s'",
                               rest);
    }
    const Entry *earlier = g_hash_table_lookup(section->entries, name);
    if (earlier || (earlier = g_hash_table_lookup(common->entries, name)))
        return usage_error(error, "%.200s is already listed on line %u", name, earlier->line);
    g_hash_table_insert(section->entries, g_strdup(name), g_memdup2(&entry, sizeof entry));
    return true;
}

/* To deqp-runner these lines are comments. */
static bool parse_directive(Baseline *baseline, Section **section, char *text, unsigned line,
                            GError **error)
{
    if (g_ascii_strcasecmp(text, "may-pass") == 0) {
        (*section)->may_pass = true;
        return true;
    }
    size_t length = strlen("driver");
    if (g_ascii_strncasecmp(text, "driver", length) != 0 || !g_ascii_isspace(text[length]))
        return usage_error(error, "after '#!' comes 'driver PATTERN' or 'may-pass'");
    *section = add_section(baseline, (*section)->path, (*section)->device);
    (*section)->line = line;
    return patterns_compile(&(*section)->driver, "driver",
                            (char *[]){ g_strstrip(text + length), NULL }, error);
}

static bool parse_lines(Baseline *baseline, const char *path, const char *device, GStrv lines,
                        GError **error)
{
    Section *common = add_section(baseline, path, device), *section = common;
    for (unsigned line = 1; lines[line - 1]; line++) {
        g_autofree char *text = list_file_trim(lines[line - 1]);
        bool valid = g_str_has_prefix(text, "#!")
                         ? parse_directive(baseline, &section, g_strstrip(text + 2), line, error)
                         : *text == '#' || parse_entry(section, common, text, line, error);
        if (!valid) {
            g_prefix_error(error, "%s:%u: ", path, line);
            return false;
        }
        section->may_pass |= common->may_pass;
    }
    return true;
}

Baseline *baseline_parse(const char *path, GStrv lines, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    return parse_lines(baseline, path, NULL, lines, error) ? g_steal_pointer(&baseline) : NULL;
}

static bool read_file(Baseline *baseline, const char *path, const char *device, GError **error)
{
    g_auto(GStrv) lines = list_file_read(path, error);
    return lines && parse_lines(baseline, path, device, lines, error);
}

char *baseline_file_of(const char *folder, const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(folder, "/", id, endings[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* The device that a file is for, or NULL. Skips, flakes and notes may lie beside it. */
static char *device_of_file(const char *name)
{
    if (g_str_has_suffix(name, "-skips.txt") || g_str_has_suffix(name, "-flakes.txt"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (g_str_has_suffix(name, endings[i])) {
            g_autofree char *id = g_strndup(name, strlen(name) - strlen(endings[i]));
            return is_device_id(id) && strchr(id, '-') ? g_steal_pointer(&id) : NULL;
        }
    }
    return NULL;
}

static bool read_folder(Baseline *baseline, const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return usage_error(error, "cannot list the folder %s", folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    backend_list_files(paths, folder, "");
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *own = g_path_get_basename(paths->pdata[i]);
        bool is_folder = g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR);
        g_autofree char *name = g_strconcat(own, is_folder ? "/" FAILURES_NAME : NULL, NULL);
        g_autofree char *path = g_strconcat(folder, "/", name, NULL);
        g_autofree char *device = device_of_file(name);
        if (!device || (is_folder && !g_file_test(path, G_FILE_TEST_EXISTS)))
            continue;
        g_autofree char *first = baseline_file_of(folder, device);
        if (first && strcmp(first, path) != 0)
            return usage_error(error, "both %s and %s are for %s", first, path, device);
        if (!read_file(baseline, path, device, error))
            return false;
    }
    return true;
}

/* Only these faults leave every case judged; any other means that something went untested. */
static json_t *known_faults(const Run *run)
{
    json_t *known = json_object();
    for (unsigned i = 0; i < run->faults->len; i++) {
        const json_t *fault = run->faults->pdata[i];
        const char *name = record_text(fault, "name");
        if ((g_str_has_prefix(name, "build ") || g_str_has_prefix(name, "close ")) &&
            !json_object_get(fault, "attempts"))
            json_object_set(known, name, json_object_get(fault, "status"));
    }
    return known;
}

static bool read_run(Baseline *baseline, const char *path, GError **error)
{
    g_autoptr(Run) run = run_read(path, error);
    if (!run)
        return false;
    baseline->header = json_incref(run->header);
    baseline->faults = known_faults(run);
    baseline->complete = run->complete;
    for (unsigned i = 0; i < run->devices->len; i++) {
        const json_t *device = run->devices->pdata[i];
        Section *section = add_section(baseline, path, record_text(device, "id"));
        /* Tonight's run is tomorrow's baseline, so there is no entry to remove. */
        section->may_pass = true;
        section->unlabelled = device_without_label(device);
        unsigned count;
        const Result *results = run_results_of(run, section->device, &count);
        for (unsigned k = 0; k < count; k++) {
            const Result *result = &results[k];
            Entry entry = { result->status };
            g_autoptr(json_t) record = status_is_bad(result->status) ? run_record(result) : NULL;
            /* A flake that has become a steady failure is news. */
            if (json_object_get(record, "attempts"))
                entry.status =
                    record_status(json_array_get(json_object_get(record, "attempts"), 0));
            else if (record)
                entry.figures = failure_figures(record);
            g_hash_table_insert(section->entries, g_strdup(result->name),
                                g_memdup2(&entry, sizeof entry));
        }
    }
    return true;
}

Baseline *baseline_read(const char *path, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    g_autofree char *journal = g_build_filename(path, JOURNAL_NAME, NULL);
    bool read = g_str_has_suffix(path, ".jsonl") || g_file_test(journal, G_FILE_TEST_EXISTS)
                    ? read_run(baseline, path, error)
                : g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder(baseline, path, error)
                                                        : read_file(baseline, path, NULL, error);
    return read ? g_steal_pointer(&baseline) : NULL;
}

bool section_names_device(const Section *section, const json_t *device)
{
    g_autofree char *id = device_without_label(device);
    return !section->device || strcmp(section->device, record_text(device, "id")) == 0 ||
           strcmp(section->unlabelled ? section->unlabelled : section->device, id) == 0;
}

GPtrArray *baseline_sections(const Baseline *baseline, const json_t *device)
{
    /* Of two versions that ran side by side, each is held to its own results. */
    const char *id = record_text(device, "id"), *chosen = NULL;
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        if (section_names_device(section, device) && (!chosen || strcmp(section->device, id) == 0))
            chosen = section->device;
    }
    GPtrArray *sections = g_ptr_array_new();
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        Section *section = baseline->sections->pdata[i];
        if (g_strcmp0(section->device, chosen) == 0 &&
            (!section->driver ||
             patterns_match(section->driver, record_text(device, "driver_version"))))
            g_ptr_array_add(sections, section);
    }
    return sections;
}
