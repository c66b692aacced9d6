#include "harness/commands/commands.h"
#include "harness/commands/dump_folder.h"
#include "harness/commands/output.h"
#include "harness/runner/expectations/baseline_file.h"
#include "harness/runner/expectations/baseline_run.h"
#include "harness/runner/required.h"
#include "harness/runner/resume.h"
#include "harness/runner/settings_record.h"
#include "harness/runner/signals.h"
#include "harness/runner/supervisor.h"
#include "suites/user/user.h"

static const char examples[] =
    "Examples:\n"
    "  gpuconform run\n"
    "  gpuconform run -d '^vulkan' -t '^math\\..*\\.f32' --depth full\n"
    "  gpuconform run --driver old=old.icd --driver new=new.icd\n"
    "  gpuconform run -t '^math\\.sin\\.f32\\.v1$' --no-batch --dump code\n"
    "  gpuconform run --baseline baselines --shard 2/4 --resume -o tonight/2\n";

/* What a run starts from. */
typedef struct {
    Settings *settings;
    const Plan *plan;
    RunHeader *header;
    Expectations expectations;
    Discovery discovery;
    Journal *earlier; /* that is resumed, or NULL */
} RunSetup;

/* A resumed run finds the same run errors again, and records only those that are new. */
static void record_new_errors(Recorder *recorder, const GPtrArray *errors)
{
    for (unsigned i = 0; i < errors->len; i++) {
        RunError *error = errors->pdata[i];
        if (!recorder->earlier || !g_hash_table_contains(recorder->run_error_names, error->name))
            recorder_run_error(recorder, error);
    }
}

static void record_start(Recorder *recorder, const RunSetup *setup)
{
    const Discovery *discovery = &setup->discovery;
    const Settings *settings = setup->settings;
    g_autoptr(GPtrArray) names = plan_names(setup->plan);
    if (settings->baseline)
        printf("Baseline: %s\n", settings->baseline);
    if (settings->baseline && baseline_has_plain_entries(setup->expectations.baseline))
        puts(
            "  Entries with only a name and a status cannot catch a failure that gets worse, lost\n"
            "  support or a missing device. 'gpuconform baseline' adds what it takes.");
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        printf("%s: %s (%s)\n", device->id, device->record->name, device->record->driver_version);
        expectations_announce(&setup->expectations, device->record);
        if (!recorder->earlier) {
            recorder_write(recorder, RECORD_DEVICE, device->record);
            if (!recorder->error)
                writer_append_plan(recorder->writer, device->id, names, &recorder->error);
        }
    }
    const GPtrArray *accepted = setup->expectations.accepted;
    for (unsigned i = 0; !recorder->earlier && !recorder->error && i < accepted->len; i++)
        baseline_write_accepted(recorder->writer, accepted->pdata[i], &recorder->error);
    discovery_print_absences(discovery, settings);
    for (unsigned i = 0; !recorder->earlier && i < discovery->absent->len; i++)
        recorder_write(recorder, RECORD_ABSENT, discovery->absent->pdata[i]);
    g_autoptr(GPtrArray) vanished =
        expectations_vanished(&setup->expectations, settings, setup->plan, discovery);
    record_new_errors(recorder, vanished);
    record_new_errors(recorder, discovery->run_errors);
    if (discovery->devices->len && settings->shard.count > 1)
        printf("Shard %u of %u. ", settings->shard.number, settings->shard.count);
    if (discovery->devices->len)
        printf("Running %u case%s on each, at depth %s.\n", names->len, names->len == 1 ? "" : "s",
               depth_names[settings->depth]);
    if (recorder->earlier)
        printf("Resuming: %u results are kept.\n", recorder->earlier->results->len);
    fflush(stdout);
}

static void record_end(Recorder *recorder, const Discovery *discovery)
{
    if (recorder->done < recorder->planned) {
        g_autofree char *reason =
            g_strdup_printf("it stopped at --max-fails %u", recorder->settings->max_fails);
        recorder_stop(recorder, reason);
        return;
    }
    /* A shard may hold no case for the device, so the merge decides. */
    for (unsigned i = 0; recorder->settings->shard.count > 1 && i < discovery->devices->len; i++)
        g_hash_table_add(recorder->judged_devices,
                         (char *)((const FoundDevice *)discovery->devices->pdata[i])->id);
    g_autoptr(GPtrArray) unmet =
        unmet_requirements(recorder->settings->required, recorder->judged_devices);
    record_new_errors(recorder, unmet);
    g_autoptr(EndRecord) end = record_new(&end_record_type);
    end->seconds = (double)(g_get_monotonic_time() - recorder->started) / G_USEC_PER_SEC;
    recorder_write(recorder, RECORD_END, end);
}

static bool write_journal(const char *path, const RunSetup *setup, GError **error)
{
    JournalWriter *writer = writer_open(path, setup->earlier ? setup->earlier->length : 0, error);
    if (!writer)
        return false;
    Recorder recorder = recorder_new(writer, setup->settings);
    recorder.expectations = &setup->expectations;
    if (setup->earlier)
        recorder_resume(&recorder, setup->earlier);
    recorder_write(&recorder, setup->earlier ? RECORD_RESUME : RECORD_RUN, setup->header);
    record_start(&recorder, setup);
    supervise(setup->discovery.devices, setup->plan, &recorder);
    if (!signal_caught())
        record_end(&recorder, &setup->discovery);
    writer_close(writer, recorder.error ? NULL : &recorder.error);
    bool written = !recorder.error;
    if (!written)
        g_propagate_error(error, g_steal_pointer(&recorder.error));
    recorder_clear(&recorder);
    return written;
}

/* Reads and checks all that needs no device. */
static bool read_files(RunSetup *setup, GError **error)
{
    Settings *settings = setup->settings;
    if (settings->resume && (!output_claim(settings->output, "-o", error) ||
                             !resume_read(settings->output, &setup->earlier, error)))
        return false;
    /* A finished run leaves nothing to resume. Its results cannot speak for the driver that is
     * installed today, so a new run takes its place. */
    g_autoptr(Journal) finished =
        setup->earlier && setup->earlier->complete ? g_steal_pointer(&setup->earlier) : NULL;
    if (finished && !resume_check_settings(finished, setup->header, SAME_INPUTS, error))
        return false;
    if (finished)
        printf("The run of %s in this folder is already complete, so a new one starts.\n",
               finished->header->started);

    /* A baseline that was in the output folder has been moved aside since. */

    g_autofree char *part = output_part(settings->output, settings->baseline);
    if (part && setup->earlier && *setup->earlier->header->baseline) {
        g_free(settings->baseline);
        settings->baseline = g_strcompress(setup->earlier->header->baseline);
    }
    if (!expectations_read(&setup->expectations, settings, setup->plan, setup->header, error))
        return false;
    RunDigests *digests = setup->header->digests;
    field_set(&digests->plan, setup->plan->digest);
    field_take(&digests->case_files, user_digest());
    field_take(&digests->expectations, expectations_digest(&setup->expectations));
    setup->header->selected = setup->plan->selected;
    return !setup->earlier || resume_check_settings(setup->earlier, setup->header, SAME_RUN, error);
}

static bool prepare_folder(RunSetup *setup, GError **error)
{
    const Settings *settings = setup->settings;
    if (setup->earlier && !resume_check_devices(setup->earlier, &setup->discovery, error))
        return false;
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (unsigned i = 0; i < setup->discovery.devices->len; i++)
        g_ptr_array_add(devices, ((FoundDevice *)setup->discovery.devices->pdata[i])->record);
    if (!output_check_names(settings->output, devices, error))
        return false;
    bool is_resumed = setup->earlier && journal_has_results(setup->earlier);
    if (settings->dump && !dump_folder_prepare(settings, devices, is_resumed, error))
        return false;
    if (is_resumed)
        return true;
    g_clear_pointer(&setup->earlier, journal_free);
    g_autofree char *moved_to = NULL;
    g_autofree char *part = output_part(settings->output, settings->baseline);
    if (!(settings->resume || output_claim(settings->output, "-o", error)) ||
        !output_move_aside(settings->output, devices, &moved_to, error))
        return false;
    g_autofree char *moved = part && moved_to ? g_build_filename(moved_to, part, NULL) : NULL;
    bool was_moved = moved && g_file_test(moved, G_FILE_TEST_EXISTS);
    if (settings->baseline)
        field_take(&setup->header->baseline,
                   g_strescape(was_moved ? moved : settings->baseline, NULL));
    return true;
}

static bool apply_baseline(RunSetup *setup, GError **error)
{
    expectations_apply(&setup->expectations, &setup->discovery, setup->header);
    const GPtrArray *accepted = setup->expectations.accepted;
    for (unsigned i = 0; setup->settings->compile_only && i < accepted->len; i++) {
        if (!device_baseline_check(accepted->pdata[i], setup->settings->baseline, error))
            return false;
    }
    return true;
}

static int carry_out(RunSetup *setup)
{
    const char *folder = setup->settings->output;
    g_autoptr(GError) error = NULL;
    if (!read_files(setup, &error) || !discover(&setup->discovery, setup->settings, &error))
        return complain_of(error);
    /* Discovery may not have finished, so nothing is written, and an earlier run stays in place. */
    if (signal_caught())
        return EXIT_UNEXPECTED;
    if (!apply_baseline(setup, &error) || !prepare_folder(setup, &error))
        return complain_of(error);

    /* Even if the journal could not be finished, what it holds is reported. */
    g_autofree char *path = g_build_filename(folder, JOURNAL_NAME, NULL);
    write_journal(path, setup, &error);
    g_autoptr(Journal) journal = journal_read(path, error ? NULL : &error);
    if (journal)
        output_write_reports(folder, journal, error ? NULL : &error);
    if (error || !journal) {
        complain(0, "%s", error ? error->message : path);
        return journal && !journal->complete
                   ? complain(EXIT_HARNESS, "once that is mended, add --resume to finish the run")
                   : EXIT_HARNESS;
    }
    int status = output_exit_status(journal);
    return status == EXIT_NOTHING_TO_DO && !journal->devices->len
               ? discovery_complain_empty(&setup->discovery)
               : status;
}

int command_run(char **argv)
{
    g_auto(Settings) settings = { 0 };
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv,
                        OPTIONS_CASES | OPTIONS_DEVICES | OPTIONS_RUN | OPTIONS_SHARD, examples,
                        NULL, &error))
        return complain_of(error);
    g_auto(Plan) plan = plan_make(&settings);
    int status = plan_check_selection(&plan, &settings);
    if (status != EXIT_AS_EXPECTED)
        return !plan.selected && settings.required->len ? EXIT_UNEXPECTED : status;

    RunSetup setup = { &settings, &plan, settings_header(&settings, argv) };
    signals_catch();
    status = carry_out(&setup);
    discovery_clear(&setup.discovery);
    expectations_clear(&setup.expectations);
    g_clear_pointer(&setup.earlier, journal_free);
    record_free(setup.header);
    signal_pass_on();
    return status;
}
