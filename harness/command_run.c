#include "harness/child.h"
#include "harness/commands.h"
#include "harness/output.h"
#include "harness/supervisor.h"

static const char examples[] = "Examples:\n"
                               "  gpuconform run\n"
                               "  gpuconform run -d '^vulkan' -t '^math\\..*\\.f32' --depth full\n"
                               "  gpuconform run --driver old=old.icd --driver new=new.icd\n";

/* Keeps each line of the journal short, however many cases there are. */
enum { NAMES_PER_PLAN_RECORD = 2000 };

static void record_plan(Recorder *recorder, const FoundDevice *device, const GPtrArray *names)
{
    for (unsigned first = 0; first < names->len; first += NAMES_PER_PLAN_RECORD) {
        json_t *cases = json_array();
        for (unsigned i = first; i < MIN(names->len, first + NAMES_PER_PLAN_RECORD); i++)
            json_array_append_new(cases, json_string(names->pdata[i]));
        recorder_write(recorder, "plan",
                       json_pack("{ss so}", "device", device->id, "cases", cases));
    }
}

static void record_discovery(Recorder *recorder, const Discovery *discovery, const Plan *plan)
{
    g_autoptr(GPtrArray) names = plan_names(plan);
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        printf("%s: %s (%s)\n", device->id, record_text(device->record, "name"),
               record_text(device->record, "driver_version"));
        recorder_write(recorder, "device", json_incref(device->record));
        record_plan(recorder, device, names);
    }
    for (size_t i = 0; i < json_array_size(discovery->absent); i++) {
        json_t *absence = json_array_get(discovery->absent, i);
        bool was_asked_for = recorder->settings->drivers->len && *record_text(absence, "file");
        g_autofree char *text = absence_text(absence);
        /* With other devices to run on, nothing else would show that this driver went untested. */
        if (was_asked_for && discovery->devices->len)
            recorder_fault(recorder,
                           json_pack("{so ss ss}", "name",
                                     json_sprintf("driver %s", record_text(absence, "file")),
                                     "status", "error", "reason", record_text(absence, "reason")));
        else if (was_asked_for ||
                 (!discovery->devices->len && !json_array_size(discovery->passed_over)))
            printf("absent: %s\n", text);
        recorder_write(recorder, "absent", json_incref(absence));
    }
    for (size_t i = 0; i < json_array_size(discovery->faults); i++)
        recorder_fault(recorder, json_incref(json_array_get(discovery->faults, i)));
    if (discovery->devices->len)
        printf("Running %u cases on each, at depth %s.\n", plan->selected,
               depth_names[recorder->settings->depth]);
    fflush(stdout);
}

static void check_required(Recorder *recorder)
{
    const Patterns *required = recorder->settings->required;
    for (unsigned i = 0; i < required->len; i++) {
        bool met = false;
        GHashTableIter judged;
        g_hash_table_iter_init(&judged, recorder->judged_devices);
        for (void *id; !met && g_hash_table_iter_next(&judged, &id, NULL);)
            met = pattern_matches(required->pdata[i], id);
        g_autofree char *name = g_strconcat("require ", pattern_text(required->pdata[i]), NULL);
        if (!met)
            recorder_fault(recorder,
                           json_pack("{so ss ss}", "name", text_json(name), "status", "error",
                                     "reason", "no device that matches had a case judged"));
    }
}

static bool write_journal(const char *path, char **argv, const Settings *settings,
                          const Discovery *discovery, const Plan *plan, GError **error)
{
    Journal *journal = journal_open(path, 0, error);
    if (!journal)
        return false;
    Recorder recorder = recorder_new(journal, settings);
    recorder_write(&recorder, "run", settings_header(settings, argv));
    record_discovery(&recorder, discovery, plan);
    supervise(discovery->devices, plan, &recorder);
    if (!children_interrupted() && !recorder.error) {
        check_required(&recorder);
        double seconds = (double)(g_get_monotonic_time() - recorder.started) / G_USEC_PER_SEC;
        recorder_write(&recorder, "end", json_pack("{sf}", "seconds", seconds));
    }
    journal_close(journal, recorder.error ? NULL : &recorder.error);
    bool written = !recorder.error;
    if (!written)
        g_propagate_error(error, g_steal_pointer(&recorder.error));
    recorder_clear(&recorder);
    return written;
}

static int exit_status(const Run *run, const Discovery *discovery)
{
    bool bad = run->faults->len > 0, judged = false;
    for (unsigned i = 0; i < run->results->len; i++) {
        bad |= run_result(run, i)->unexpected;
        judged |= run_result(run, i)->status != STATUS_SKIP;
    }
    if (bad || judged)
        return bad ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
    if (run->devices->len)
        return complain(EXIT_NOTHING_TO_DO, "every case was skipped; the first because %s",
                        run_result(run, 0)->reason);
    return discovery_complain_empty(discovery);
}

static int run_plan(char **argv, const Settings *settings, const Plan *plan)
{
    g_autoptr(GError) error = NULL;
    g_auto(Discovery) discovery = { 0 };
    g_autofree char *moved_to = NULL;
    if (!discover(&discovery, settings, &error) ||
        !output_claim(settings->output, &moved_to, &error))
        return complain_of(error);
    if (moved_to)
        printf("The earlier run in this folder is now in %s.\n", moved_to);

    /* Even if the journal could not be finished, what it holds is reported. */
    g_autofree char *path = g_build_filename(settings->output, JOURNAL_NAME, NULL);
    write_journal(path, argv, settings, &discovery, plan, &error);
    g_autoptr(Run) run = run_read(path, error ? NULL : &error);
    if (run) {
        output_write_reports(settings->output, run, error ? NULL : &error);
        g_autofree char *summary = summary_render(run);
        printf("\n%s", summary);
    }
    if (error || !run)
        return complain_of(error);
    printf("Wrote %s/%s and %s.\n", settings->output, JUNIT_NAME, JOURNAL_NAME);
    return run->complete ? exit_status(run, &discovery) : EXIT_UNEXPECTED;
}

int command_run(char **argv)
{
    g_auto(Settings) settings = { 0 };
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv, OPTIONS_CASES | OPTIONS_DEVICES | OPTIONS_RUN, examples,
                        NULL, &error))
        return complain_of(error);
    g_auto(Plan) plan = plan_make(&settings);
    if (!plan.selected) {
        int status = plan_complain_empty(&settings);
        return settings.required->len ? EXIT_UNEXPECTED : status;
    }

    children_catch_signals();
    int status = run_plan(argv, &settings, &plan);
    children_pass_on_signal();
    return status;
}
