#include "harness/commands/commands.h"
#include "harness/commands/output.h"
#include "harness/runner/child.h"
#include "harness/runner/expectations/baseline_file.h"
#include "harness/runner/expectations/baseline_run.h"
#include "harness/runner/required.h"
#include "harness/runner/resume.h"
#include "harness/runner/supervisor.h"
#include "suites/user/user.h"

static const char examples[] =
    "Examples:\n"
    "  gpuconform run\n"
    "  gpuconform run -d '^vulkan' -t '^math\\..*\\.f32' --depth full\n"
    "  gpuconform run --driver old=old.icd --driver new=new.icd\n"
    "  gpuconform run --baseline baselines --shard 2/4 --resume -o tonight/2\n";

/* What a run starts from. */
typedef struct {
    Settings *settings;
    const Plan *plan;
    json_t *header;
    Expectations expectations;
    Discovery discovery;
    Run *earlier; /* that is resumed, or NULL */
} Setup;

/* A resumed run finds again what the first found at its start. */
static void record_new_fault(Recorder *recorder, json_t *fault)
{
    if (!recorder->earlier ||
        !g_hash_table_contains(recorder->fault_names, record_text(fault, "name")))
        recorder_fault(recorder, json_incref(fault));
    json_decref(fault);
}

static void record_start(Recorder *recorder, const Setup *setup)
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
        printf("%s: %s (%s)\n", device->id, record_text(device->record, "name"),
               record_text(device->record, "driver_version"));
        expectations_announce(&setup->expectations, device->record);
        if (!recorder->earlier) {
            recorder_write(recorder, "device", json_incref(device->record));
            if (!recorder->error)
                journal_append_plan(recorder->journal, device->id, names, &recorder->error);
        }
    }
    const GPtrArray *accepted = setup->expectations.accepted;
    for (unsigned i = 0; !recorder->earlier && !recorder->error && i < accepted->len; i++)
        baseline_pass_on(recorder->journal, accepted->pdata[i], &recorder->error);
    discovery_print_absences(discovery, settings);
    for (size_t i = 0; !recorder->earlier && i < json_array_size(discovery->absent); i++)
        recorder_write(recorder, "absent", json_incref(json_array_get(discovery->absent, i)));
    g_autoptr(json_t) faults =
        expectations_vanished(&setup->expectations, settings, setup->plan, discovery);
    json_array_extend(faults, discovery->faults);
    for (size_t i = 0; i < json_array_size(faults); i++)
        record_new_fault(recorder, json_incref(json_array_get(faults, i)));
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
        recorder_write(
            recorder, "stop",
            json_pack("{so}", "reason",
                      json_sprintf("it stopped at --max-fails %u", recorder->settings->max_fails)));
        return;
    }
    /* A shard may hold no case for the device, so the merge decides. */
    for (unsigned i = 0; recorder->settings->shard.count > 1 && i < discovery->devices->len; i++)
        g_hash_table_add(recorder->judged_devices,
                         (char *)((const FoundDevice *)discovery->devices->pdata[i])->id);
    g_autoptr(json_t) unmet =
        unmet_requirements(recorder->settings->required, recorder->judged_devices);
    for (size_t i = 0; i < json_array_size(unmet); i++)
        record_new_fault(recorder, json_incref(json_array_get(unmet, i)));
    double seconds = (double)(g_get_monotonic_time() - recorder->started) / G_USEC_PER_SEC;
    recorder_write(recorder, "end", json_pack("{sf}", "seconds", seconds));
}

static bool write_journal(const char *path, const Setup *setup, GError **error)
{
    Journal *journal = journal_open(path, setup->earlier ? setup->earlier->length : 0, error);
    if (!journal)
        return false;
    Recorder recorder = recorder_new(journal, setup->settings);
    recorder.expectations = &setup->expectations;
    if (setup->earlier)
        recorder_resume(&recorder, setup->earlier);
    recorder_write(&recorder, setup->earlier ? "resume" : "run", json_incref(setup->header));
    record_start(&recorder, setup);
    supervise(setup->discovery.devices, setup->plan, &recorder);
    if (!children_interrupted())
        record_end(&recorder, &setup->discovery);
    journal_close(journal, recorder.error ? NULL : &recorder.error);
    bool written = !recorder.error;
    if (!written)
        g_propagate_error(error, g_steal_pointer(&recorder.error));
    recorder_clear(&recorder);
    return written;
}

/* Everything that can be refused without a device. */
static bool read_files(Setup *setup, GError **error)
{
    Settings *settings = setup->settings;
    if (settings->resume && (!output_claim(settings->output, error) ||
                             !resume_read(settings->output, &setup->earlier, error)))
        return false;
    /* A finished run leaves nothing to resume. Its results cannot speak for the driver that is
     * installed today, so a new run takes its place. */
    g_autoptr(Run) finished =
        setup->earlier && setup->earlier->complete ? g_steal_pointer(&setup->earlier) : NULL;
    if (finished && !resume_check_settings(finished, setup->header, SAME_INPUTS, error))
        return false;
    if (finished)
        printf("The run of %s in this folder is already complete, so a new one starts.\n",
               record_text(finished->header, "started"));

    /* A baseline that was in the output folder has been moved aside since. */
    const json_t *began = setup->earlier ? setup->earlier->header : NULL;
    g_autofree char *part = output_part(settings->output, settings->baseline);
    if (part && json_object_get(began, "baseline")) {
        g_free(settings->baseline);
        settings->baseline = channel_to_path(json_object_get(began, "baseline"));
    }
    if (!expectations_read(&setup->expectations, settings, setup->plan, setup->header, error))
        return false;
    g_autofree char *digest = expectations_digest(&setup->expectations);
    g_autofree char *case_files = user_digest();
    json_object_set_new(setup->header, "digests",
                        json_pack("{ss ss* ss*}", "plan", setup->plan->digest, "case_files",
                                  case_files, "expectations", digest));
    json_object_set_new(setup->header, "selected", json_integer(setup->plan->selected));
    return !setup->earlier || resume_check_settings(setup->earlier, setup->header, SAME_RUN, error);
}

static bool prepare_folder(Setup *setup, GError **error)
{
    const Settings *settings = setup->settings;
    if (setup->earlier && !resume_check_devices(setup->earlier, &setup->discovery, error))
        return false;
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (unsigned i = 0; i < setup->discovery.devices->len; i++)
        g_ptr_array_add(devices, ((FoundDevice *)setup->discovery.devices->pdata[i])->record);
    if (!output_check_names(settings->output, devices, error))
        return false;
    if (setup->earlier && run_has_results(setup->earlier))
        return true;
    g_clear_pointer(&setup->earlier, run_free);
    g_autofree char *moved_to = NULL;
    g_autofree char *part = output_part(settings->output, settings->baseline);
    if (!(settings->resume || output_claim(settings->output, error)) ||
        !output_move_aside(settings->output, devices, &moved_to, error))
        return false;
    g_autofree char *moved = part && moved_to ? g_build_filename(moved_to, part, NULL) : NULL;
    if (settings->baseline)
        json_object_set_new(setup->header, "baseline",
                            channel_from_path(moved && g_file_test(moved, G_FILE_TEST_EXISTS)
                                                  ? moved
                                                  : settings->baseline));
    return true;
}

static int carry_out(Setup *setup)
{
    const char *folder = setup->settings->output;
    g_autoptr(GError) error = NULL;
    if (!read_files(setup, &error) || !discover(&setup->discovery, setup->settings, &error))
        return complain_of(error);
    /* The devices found so far are not all, and an earlier run stays where it is. */
    if (children_interrupted())
        return EXIT_UNEXPECTED;
    if (!prepare_folder(setup, &error))
        return complain_of(error);

    /* Even if the journal could not be finished, what it holds is reported. */
    g_autofree char *path = g_build_filename(folder, JOURNAL_NAME, NULL);
    expectations_apply(&setup->expectations, &setup->discovery, setup->header);
    write_journal(path, setup, &error);
    g_autoptr(Run) run = run_read(path, error ? NULL : &error);
    if (run)
        output_write_reports(folder, run, error ? NULL : &error);
    if (error || !run) {
        complain(0, "%s", error ? error->message : path);
        return run && !run->complete
                   ? complain(EXIT_HARNESS, "once that is mended, add --resume to finish the run")
                   : EXIT_HARNESS;
    }
    int status = output_exit_status(run);
    return status == EXIT_NOTHING_TO_DO && !run->devices->len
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

    Setup setup = { &settings, &plan, settings_header(&settings, argv) };
    children_catch_signals();
    status = carry_out(&setup);
    discovery_clear(&setup.discovery);
    expectations_clear(&setup.expectations);
    g_clear_pointer(&setup.earlier, run_free);
    json_decref(setup.header);
    children_pass_on_signal();
    return status;
}
