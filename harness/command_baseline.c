/* Writes or updates baseline files from a run. People's comments, and the entries of cases that the
 * run did not settle, stay as they are. */
#include "harness/baseline.h"
#include "harness/commands.h"
#include "harness/list_file.h"
#include "reports/deqp.h"
#include "reports/journal.h"

#include <stdio.h>

static const char examples[] =
    "Writes a run's failures as a baseline, or brings one up to date. A PATH that ends in .csv or\n"
    ".txt is one device's file; any other is a folder with a file for each device.\n\n"
    "Examples:\n"
    "  gpuconform baseline results -o baselines\n"
    "  gpuconform baseline results -d pocl -o pocl-fails.txt --tie-to-driver\n";

typedef struct {
    GStrv lines;
    GString *additions;
    unsigned added, changed, removed;
} Edit;

static const Entry *entry_in(const GPtrArray *sections, const char *name)
{
    const Entry *entry = NULL;
    for (unsigned i = sections->len; i-- > 0 && !entry;)
        entry = g_hash_table_lookup(((Section *)sections->pdata[i])->entries, name);
    return entry;
}

/* A line that is to go is replaced by this. */
static const char removed_line[] = "\n";

static void apply_result(Edit *edit, const Entry *entry, const Result *result)
{
    bool is_bad = status_is_bad(result->status);
    /* A flake, a skip and a passing part of a sweep do not show that a fault is there or gone. */
    if (result->standing == STANDING_FLAKE || result->standing == STANDING_KNOWN_FLAKE ||
        result->status == STATUS_SKIP || (result->partial && !is_bad) || (entry && entry->flaky))
        return;
    g_autofree char *line = g_strconcat(result->name, ",", deqp_word(result->status), NULL);
    if (!entry && is_bad) {
        g_string_append_printf(edit->additions, "%s\n", line);
        edit->added++;
    } else if (entry && (is_bad || status_is_bad(entry->status)) &&
               strcmp(deqp_word(entry->status), deqp_word(result->status)) != 0) {
        g_free(edit->lines[entry->line - 1]);
        edit->lines[entry->line - 1] = g_strdup(is_bad ? line : removed_line);
        *(is_bad ? &edit->changed : &edit->removed) += 1;
    }
}

/* How many lines come before the additions, which end the last section that holds. */
static unsigned place_of_additions(Edit *edit, const Baseline *baseline, const GPtrArray *sections,
                                   const json_t *device, bool tie)
{
    const Section *last = sections->pdata[sections->len - 1];
    if (!last->driver && (tie || baseline->sections->len > 1) && edit->added) {
        g_autofree char *version = g_regex_escape_string(record_text(device, "driver_version"), -1);
        g_autofree char *directive =
            g_strdup_printf("#! driver ^%s$\n", g_strdelimit(version, "\r\n", '.'));
        g_string_prepend(edit->additions, directive);
        return g_strv_length(edit->lines);
    }
    unsigned index;
    g_ptr_array_find(baseline->sections, last, &index);
    return index + 1 < baseline->sections->len
               ? ((const Section *)baseline->sections->pdata[index + 1])->line - 1
               : g_strv_length(edit->lines);
}

static bool update_file(const char *path, const Run *run, const json_t *device, bool tie,
                        GError **error)
{
    g_auto(GStrv) lines =
        g_file_test(path, G_FILE_TEST_EXISTS) ? list_file_read(path, error) : g_new0(char *, 1);
    g_autoptr(Baseline) baseline = lines ? baseline_parse(path, lines, error) : NULL;
    if (!baseline)
        return false;
    g_autoptr(GPtrArray) sections = baseline_sections(baseline, device);
    g_autoptr(GString) additions = g_string_new(NULL), text = g_string_new(NULL);
    Edit edit = { lines, additions };
    unsigned count;
    const Result *results = run_results_of(run, record_text(device, "id"), &count);
    for (unsigned i = 0; i < count; i++)
        apply_result(&edit, entry_in(sections, results[i].name), &results[i]);

    unsigned place = place_of_additions(&edit, baseline, sections, device, tie);
    for (unsigned i = 0; i == 0 || lines[i - 1]; i++) {
        if (i == place)
            g_string_append(text, additions->str);
        if (lines[i] && strcmp(lines[i], removed_line) != 0)
            g_string_append_printf(text, "%s\n", lines[i]);
    }
    bool is_needed = edit.added || edit.changed || edit.removed || !*lines;
    if (is_needed && !g_file_set_contents(path, text->str, -1, error))
        return false;
    printf("%s: %u added, %u changed, %u removed\n", path, edit.added, edit.changed, edit.removed);
    return true;
}

/* The file for each chosen device, by path. */
static bool choose_files(GHashTable *files, const Run *run, const Patterns *chosen,
                         const char *output, GError **error)
{
    bool is_file = !g_file_test(output, G_FILE_TEST_IS_DIR) &&
                   (g_str_has_suffix(output, ".csv") || g_str_has_suffix(output, ".txt") ||
                    g_file_test(output, G_FILE_TEST_EXISTS));
    g_autofree char *journal = g_build_filename(output, JOURNAL_NAME, NULL);
    if (g_file_test(journal, G_FILE_TEST_EXISTS))
        return usage_error(error, "%s holds a run; choose another folder with -o", output);
    for (unsigned i = 0; i < run->devices->len; i++) {
        json_t *device = run->devices->pdata[i];
        if (chosen->len && !patterns_match(chosen, record_text(device, "id")))
            continue;
        g_autofree char *id = device_without_label(device);
        g_autofree char *path = is_file ? g_strdup(output) : baseline_file_of(output, id);
        if (!path)
            path = g_strconcat(output, "/", id, ".csv", NULL);
        const json_t *other = g_hash_table_lookup(files, path);
        if (other)
            return usage_error(error, "both %s and %s would go into %s; choose one with --device",
                               record_text(other, "id"), record_text(device, "id"), path);
        g_hash_table_insert(files, g_steal_pointer(&path), device);
    }
    return is_file || !g_hash_table_size(files) || g_mkdir_with_parents(output, 0777) == 0 ||
           file_failed(error, "create", output);
}

int command_baseline(char **argv)
{
    g_auto(GStrv) paths = NULL, devices = NULL;
    g_autofree char *output = NULL;
    gboolean tie = false;
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The baseline", "PATH" },
        { "device", 'd', 0, many, &devices, "Only devices whose id matches", "RE" },
        { "tie-to-driver", 0, 0, G_OPTION_ARG_NONE, &tie,
          "Let new entries hold for this version only" },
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

    g_autoptr(Run) run = run_read(*paths, &error);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!run || !choose_files(files, run, chosen, output, &error))
        return complain_of(error);
    g_autoptr(GList) order = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    for (const GList *path = order; path; path = path->next) {
        if (!update_file(path->data, run, g_hash_table_lookup(files, path->data), tie, &error))
            return complain_of(error);
    }
    return order ? EXIT_AS_EXPECTED : complain(EXIT_NOTHING_TO_DO, "the run has no such device");
}
