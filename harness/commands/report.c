#include "harness/commands/commands.h"
#include "harness/commands/output.h"
#include "harness/runner/channel.h"
#include "harness/runner/options.h"
#include "harness/runner/required.h"
#include "harness/runner/resume.h"
#include "reports/journal/merge.h"

static const char examples[] =
    "Merges the shards of a run, or runs of other machines and nights, and writes every report.\n\n"
    "Examples:\n"
    "  gpuconform report shards/* -o results\n"
    "  gpuconform report results -o results\n";

/* A shard that never began is named among the faults, and does not cost the others their report. */
static bool read_runs(GPtrArray *runs, GPtrArray *empty, GStrv paths, GError **error)
{
    for (char **path = paths; *path; path++) {
        bool is_missing = !g_file_test(*path, G_FILE_TEST_EXISTS);
        if (paths[1] && (is_missing || resume_finds_nothing(*path))) {
            g_ptr_array_add(empty, *path);
            continue;
        }
        Run *run = run_read(*path, error);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
    }
    return runs->len ||
           usage_error(error, "none of the folders holds a run; the first is %s", *paths);
}

/* A shard leaves this to the merge. */
static void check_required(Run *merged, const Run *shard)
{
    const json_t *texts = json_object_get(json_object_get(shard->header, "options"), "require");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(texts); i++) {
        g_autofree char *text = channel_to_path(json_array_get(texts, i));
        g_strv_builder_add(words, text);
    }
    g_auto(GStrv) typed = g_strv_builder_end(words);
    g_autoptr(GPtrArray) required = NULL;
    if (!*typed || !patterns_compile(&required, "--require", typed, NULL))
        return;
    g_autoptr(GHashTable) judged = g_hash_table_new(g_str_hash, g_str_equal);
    add_judged_devices(judged, merged);
    g_autoptr(json_t) unmet = unmet_requirements(required, judged);
    for (size_t i = 0; i < json_array_size(unmet); i++)
        merge_fault(merged, json_array_get(unmet, i));
}

static Run *merge(const GPtrArray *runs, const GPtrArray *empty)
{
    Run *merged = runs_merge(runs);
    for (unsigned i = 0; i < empty->len; i++) {
        g_autofree char *reason = g_strconcat(empty->pdata[i], " holds no journal", NULL);
        g_autoptr(json_t) fault = json_pack("{ss ss so}", "name", "missing run", "status", "error",
                                            "reason", text_json(reason));
        merge_fault(merged, fault);
        merged->complete = false;
    }
    for (unsigned i = 0; i < runs->len; i++) {
        if (run_is_shard(runs->pdata[i]))
            check_required(merged, runs->pdata[i]);
    }
    return merged;
}

static int report(GStrv paths, const char *folder)
{
    g_autoptr(GError) error = NULL;
    bool in_place = false;
    for (char **path = paths; *path; path++)
        in_place |= output_holds(folder, *path);
    if (in_place && paths[1])
        return complain(EXIT_USAGE, "%s is one of the runs to merge; choose another folder with -o",
                        folder);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    if (!read_runs(runs, empty, paths, &error) || !output_claim(folder, &error))
        return complain_of(error);

    g_autoptr(Run) merged = in_place ? NULL : merge(runs, empty);
    const Run *run = merged ? merged : runs->pdata[0];
    g_autofree char *journal = g_build_filename(folder, JOURNAL_NAME, NULL), *moved_to = NULL;
    if (!output_check_names(folder, run->devices, &error) ||
        (merged && !(output_move_aside(folder, run->devices, &moved_to, &error) &&
                     run_save(merged, journal, &error))) ||
        !output_write_reports(folder, run, &error))
        return complain_of(error);
    int status = output_exit_status(run);
    return status == EXIT_NOTHING_TO_DO && !run->results->len
               ? complain(status, "the runs have no case")
               : status;
}

int command_report(char **argv)
{
    g_auto(GStrv) paths = NULL;
    g_autofree char *folder = NULL;
    const GOptionEntry entries[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "Where to write", "OUT" },
        { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "DIR..." },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(argv, examples, entries, &error))
        return complain_of(error);
    if (!paths || !folder || !*folder)
        return complain(EXIT_USAGE,
                        "report takes the folders of runs, and -o with one to write to");
    return report(paths, folder);
}
