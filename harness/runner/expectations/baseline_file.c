#include "harness/runner/expectations/baseline_file.h"

#include "harness/runner/expectations/list_file.h"
#include "harness/runner/expectations/name_set.h"
#include "reports/deqp.h"

#include <math.h>

/* What follows a device's id in the name of its file. */
static const char *const endings[] = { "-fails.txt", ("/" FAILURES_NAME), ".csv", ".txt" };

/* The numbers of a "#! measured" line, in the order in which they are written. */
static const struct {
    const char *name;
    size_t offset;
    const char *format;
} numbers[] = {
    { "forbidden", offsetof(FailureFigures, forbidden), "%.0f" },
    { "checked", offsetof(FailureFigures, checked), "%.0f" },
    { "unwritten", offsetof(FailureFigures, unwritten), "%.0f" },
    { "stray_bytes", offsetof(FailureFigures, stray_bytes), "%.0f" },
    { "max_ulp", offsetof(FailureFigures, max_ulp), "%.7g" },
    { "worst_ulp", offsetof(FailureFigures, worst_ulp), "%.7g" },
    { "leeway", offsetof(FailureFigures, leeway), "%.0f" },
};

typedef struct {
    Baseline *baseline;
    BaselineSection
        *common; /* the file's first section, which holds for every version of the driver */
    BaselineSection *section; /* the one being read */
    GHashTable *measured;     /* BaselineEntry with the figures of each name in `section` */
    unsigned line;
    bool has_rows; /* a header or an entry has been seen, so no title can follow */
    GError *title; /* what is wrong with the first row that was taken for a title */
    char *device;
    bool may_be_absent, approximate;
} BaselineParser;

static bool is_seconds(char *text)
{
    char *end;
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), &end) >= 0 && !*end;
}

static bool parse_entry(BaselineParser *parser, GStrv cells, GError **error)
{
    g_autofree char *name = g_ascii_strdown(cells[0], -1);
    BaselineEntry entry = { .line = parser->line };
    if (!*name || !cells[1] || !*cells[1])
        return usage_error(error, "'%.80s' is not name,Status", *name ? cells[0] : cells[1]);
    if (!deqp_read_status(cells[1], &entry.status))
        return usage_error(error, "'%.80s' is not a status, such as Fail, Crash or Timeout",
                           cells[1]);
    for (unsigned i = 2; cells[i]; i++) {
        if (*cells[i] && (i > 2 || !is_seconds(cells[i])))
            return usage_error(error, "only a time in seconds may follow the status, not '%.80s'",
                               cells[i]);
    }
    const BaselineEntry *earlier = g_hash_table_lookup(parser->section->entries, name);
    if (earlier || (earlier = g_hash_table_lookup(parser->common->entries, name)))
        return usage_error(error, "%.200s is already listed on line %u", name, earlier->line);
    entries_put(parser->section->entries, name, entry);
    return true;
}

static bool parse_row(BaselineParser *parser, GStrv cells, GError **error)
{
    if (!parser->has_rows && list_file_is_header(cells[0])) {
        parser->has_rows = true;
        return true;
    }
    /* A row above the table is a title, unless it starts with a case's name. */
    bool is_title = !parser->has_rows && !g_regex_match_simple("^[a-z]\\S*\\.\\S*\\.", cells[0],
                                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    g_autoptr(GError) problem = NULL;
    if (parse_entry(parser, cells, &problem)) {
        parser->has_rows = true;
        return true;
    }
    if (!is_title)
        g_propagate_error(error, g_steal_pointer(&problem));
    else if (!parser->title)
        g_propagate_prefixed_error(&parser->title, g_steal_pointer(&problem),
                                   "%s:%u: ", parser->common->path, parser->line);
    return is_title;
}

static bool parse_figure(BaselineEntry *entry, GString *inputs, const char *word, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    if (strcmp(word, "error") == 0) {
        entry->status = STATUS_ERROR;
        return true;
    }
    const char *const settings[] = { "depth", "seed", "contract", "range", NULL };
    if (sides[1] && g_strv_contains(settings, sides[0])) {
        g_string_append_printf(inputs, "%s%s", inputs->len ? " " : "", word);
        return true;
    }
    for (size_t i = 0; sides[1] && i < G_N_ELEMENTS(numbers); i++) {
        char *end;
        double value = g_ascii_strtod(sides[1], &end);
        if (strcmp(sides[0], numbers[i].name) == 0 && end > sides[1] && !*end && value >= 0 &&
            isfinite(value)) {
            G_STRUCT_MEMBER(double, entry->figures, numbers[i].offset) = value;
            return true;
        }
    }
    return usage_error(error, "'%.80s' is not a figure, such as forbidden=8 or max_ulp=1.5", word);
}

static bool parse_measured(BaselineParser *parser, GStrv words, GError **error)
{
    g_autoptr(FailureFigures) figures = record_new(&failure_figures_type);
    g_autoptr(GString) inputs = g_string_new(NULL);
    BaselineEntry entry = { STATUS_FAIL, figures };
    for (char **word = words + 1; *word; word++) {
        if (!parse_figure(&entry, inputs, *word, error))
            return false;
    }
    field_set(&figures->inputs, inputs->str);
    BaselineEntry *known = g_hash_table_lookup(parser->measured, words[0]);
    if (!known)
        known = entries_put(parser->measured, words[0], entry);
    const FailureMeasurement *earlier = entry_measurement(known, figures);
    if (earlier)
        return usage_error(error, "%.200s is already measured on line %u", words[0], earlier->line);
    entry_add_measurement(known, figures, parser->line);
    return true;
}

/* Gives each entry its figures, which may stand above it in a file that was sorted. Figures whose
 * entry was deleted have no effect, and the next update of the file drops them. */
static void end_section(BaselineParser *parser)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, parser->measured);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        BaselineEntry measured = *(BaselineEntry *)value;
        const BaselineEntry *entry = g_hash_table_lookup(parser->section->entries, name);
        if (entry && entry->status == STATUS_FAIL) {
            measured.line = entry->line;
            entries_put(parser->section->entries, name, measured);
        } else {
            entry_list_measurement_lines(&measured, parser->section->written_lines);
        }
    }
    g_hash_table_remove_all(parser->measured);
}

static bool parse_names(BaselineParser *parser, Status status, const char *text, GError **error)
{
    g_autoptr(GPtrArray) names = name_set_unfold(text);
    if (!names)
        return usage_error(error, "'%.80s' is not a list of cases, such as math.(cos|sin).f32.v1",
                           text);
    for (unsigned i = 0; i < names->len; i++)
        entries_put(parser->section->ran, names->pdata[i],
                    (BaselineEntry){ status, .must_exist = true });
    g_array_append_val(parser->section->written_lines, parser->line);
    return true;
}

static bool parse_run_error(BaselineParser *parser, GStrv words, GError **error)
{
    Status status;
    if (!status_from_name(words[0], &status) || !status_is_bad(status))
        return usage_error(error, "'%.80s' is not error, crash or timeout", words[0]);
    g_autofree char *key = g_strjoinv(" ", words + 1);
    entries_put(parser->section->run_errors, key, (BaselineEntry){ status });
    g_array_append_val(parser->section->written_lines, parser->line);
    return true;
}

static bool start_section(BaselineParser *parser, char *pattern, GError **error)
{
    end_section(parser);
    parser->section =
        baseline_add_section(parser->baseline, parser->common->path, parser->common->device);
    parser->section->line = parser->line;
    return patterns_compile(&parser->section->driver, "driver", (char *[]){ pattern, NULL }, error);
}

/* `text` is what follows "#!". */
static bool parse_directive(BaselineParser *parser, char *text, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", lower, G_REGEX_RAW, 0);
    const char *name = *words ? *words : "";
    unsigned count = *words ? g_strv_length(words) - 1 : 0;
    if (strcmp(name, "driver") == 0 && count)
        return start_section(parser, g_strstrip(text + strlen(name)), error);
    if (strcmp(name, "measured") == 0 && count)
        return parse_measured(parser, words + 1, error);
    if (strcmp(name, "ran") == 0 && count == 1)
        return parse_names(parser, STATUS_PASS, words[1], error);
    if (strcmp(name, "compiled") == 0 && count == 1)
        return parse_names(parser, STATUS_COMPILED, words[1], error);
    if (strcmp(name, "run-error") == 0 && count > 1)
        return parse_run_error(parser, words + 1, error);

    if (strcmp(name, "device") == 0 && count == 1 && is_device_id(words[1])) {
        if (parser->device && strcmp(parser->device, words[1]) != 0)
            return usage_error(error,
                               "the file is already for %s; a folder holds one for each device",
                               parser->device);
        g_free(parser->device);
        parser->device = g_strdup(words[1]);
    } else if (strcmp(lower, "may-pass") == 0) {
        parser->section->may_pass = true;
    } else if (strcmp(lower, "may-be-absent") == 0) {
        parser->may_be_absent = true;
    } else if (strcmp(lower, "approximate") == 0) {
        parser->approximate = true;
    } else {
        return usage_error(error, "after '#!' comes 'driver PATTERN', 'may-pass', 'device ID', "
                                  "'may-be-absent', 'approximate', or a line that 'gpuconform "
                                  "baseline' wrote");
    }
    return true;
}

static bool parse_line(BaselineParser *parser, const char *line, GError **error)
{
    g_auto(GStrv) cells = list_file_cells(line);
    if (!*cells)
        return true;
    if (g_str_has_prefix(*cells, "#!")) {
        parser->has_rows = true;
        return parse_directive(parser, g_strstrip(*cells + 2), error);
    }
    return **cells == '#' || parse_row(parser, cells, error);
}

/* Passes on to each section what the file says as a whole. */
static void end_file(BaselineParser *parser, unsigned first_section)
{
    end_section(parser);
    for (unsigned i = first_section; i < parser->baseline->sections->len; i++) {
        BaselineSection *section = parser->baseline->sections->pdata[i];
        section->may_pass |= parser->common->may_pass;
        section->may_be_absent = parser->may_be_absent;
        section->approximate = parser->approximate;
        section->names_its_device = parser->device != NULL;
        /* In a folder the file's name decides, so that a copy can serve another device. */
        if (!section->device) {
            section->device = g_strdup(parser->device);
            section->unlabelled = g_strdup(parser->device);
        }
    }
}

static bool parse_lines(Baseline *baseline, const char *path, const char *device, GStrv lines,
                        GError **error)
{
    unsigned first_section = baseline->sections->len;
    BaselineSection *common = baseline_add_section(baseline, path, device);
    g_autoptr(GHashTable) measured = entries_new();
    BaselineParser parser = { baseline, common, common, measured };
    bool valid = true;
    while (valid && lines[parser.line])
        valid = parse_line(&parser, lines[parser.line++], error);
    if (!valid) {
        g_prefix_error(error, "%s:%u: ", path, parser.line);
    } else if (parser.title && !parser.has_rows) {
        /* A title with nothing below it means that this is some other kind of file. */
        g_propagate_error(error, g_steal_pointer(&parser.title));
        valid = false;
    }
    end_file(&parser, first_section);
    g_clear_error(&parser.title);
    g_free(parser.device);
    return valid;
}

Baseline *baseline_parse(const char *path, const char *device, GStrv lines, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    return parse_lines(baseline, path, device, lines, error) ? g_steal_pointer(&baseline) : NULL;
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
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    if (!dir)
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

Baseline *baseline_read_files(const char *path, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    bool read = g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder(baseline, path, error)
                                                      : read_file(baseline, path, NULL, error);
    return read ? g_steal_pointer(&baseline) : NULL;
}

bool baseline_has_plain_entries(const Baseline *baseline)
{
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const BaselineSection *section = baseline->sections->pdata[i];
        if (!section->names_its_device)
            return true;
        GHashTableIter each;
        g_hash_table_iter_init(&each, section->entries);
        for (void *entry; g_hash_table_iter_next(&each, NULL, &entry);) {
            if (((BaselineEntry *)entry)->status == STATUS_FAIL &&
                !((BaselineEntry *)entry)->figures)
                return true;
        }
    }
    return false;
}

void baseline_format_entry(GString *text, const char *name, const BaselineEntry *entry)
{
    g_string_append_printf(text, "%s,%s\n", name, deqp_word(entry->status));
    baseline_format_measurement(text, name, entry);
}

void baseline_format_measurement(GString *text, const char *name, const BaselineEntry *entry)
{
    if (entry->status == STATUS_ERROR)
        g_string_append_printf(text, "#! measured %s error\n", name);
    if (entry->status != STATUS_FAIL || !entry->figures)
        return;
    g_string_append_printf(text, "#! measured %s", name);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        double value = G_STRUCT_MEMBER(double, entry->figures, numbers[i].offset);
        if (isfinite(value))
            g_string_append_printf(
                text, " %s=%s", numbers[i].name,
                g_ascii_formatd(digits, sizeof digits, numbers[i].format, value));
    }
    if (*entry->figures->inputs)
        g_string_append_printf(text, " %s", entry->figures->inputs);
    g_string_append(text, "\n");
}

static void format_names(GString *text, const char *directive, const GPtrArray *names)
{
    g_autoptr(GPtrArray) lines = name_set_fold(names);
    for (unsigned i = 0; i < lines->len; i++)
        g_string_append_printf(text, "#! %s %s\n", directive, (char *)lines->pdata[i]);
}

void baseline_format_lists(GString *text, GHashTable *run_errors, GHashTable *entries)
{
    g_autoptr(GList) keys = entries_sorted_names(run_errors);
    for (const GList *key = keys; key; key = key->next) {
        const BaselineEntry *entry = g_hash_table_lookup(run_errors, key->data);
        g_string_append_printf(text, "#! run-error %s %s\n", status_names[entry->status],
                               (char *)key->data);
    }

    g_autoptr(GPtrArray) ran = g_ptr_array_new(), compiled = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, entries);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const BaselineEntry *entry = value;
        if (entry->must_exist && entry->status != STATUS_SKIP)
            g_ptr_array_add(entry->status == STATUS_COMPILED ? compiled : ran, name);
    }
    format_names(text, "ran", ran);
    format_names(text, "compiled", compiled);
}
