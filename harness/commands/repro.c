#include "harness/commands/commands.h"
#include "harness/repro/assemble.h"
#include "harness/repro/find_failure.h"
#include "harness/repro/folder.h"
#include "harness/repro/note.h"
#include "harness/repro/shrink.h"
#include "harness/repro/symptom.h"

static const char examples[] =
    "Makes a C program, a Makefile and a note from one case of the run in DIR that failed, "
    "deviated,\n"
    "crashed, hung or did not build. It needs the run's device.\n\n"
    "Examples:\n"
    "  gpuconform repro results -d pocl -t '^math\\.sin\\.f32\\.v4$' -o repro\n"
    "  make -C repro && repro/repro\n";

enum { DEFAULT_SHRINK_SECONDS = 120, ROUNDS_OF_A_RACE = 50 };

typedef struct {
    GStrv folders, device_texts, case_texts;
    char *output, *shrink_text;
    Patterns *devices, *cases;
    double shrink_seconds;
} ReproOptions;

static void options_clear(ReproOptions *options)
{
    g_strfreev(options->folders);
    g_strfreev(options->device_texts);
    g_strfreev(options->case_texts);
    g_free(options->output);
    g_free(options->shrink_text);
    g_clear_pointer(&options->devices, g_ptr_array_unref);
    g_clear_pointer(&options->cases, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReproOptions, options_clear)

static bool read_options(ReproOptions *options, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "device", 'd', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->device_texts, "The device's id",
          "RE" },
        { "include", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->case_texts, "The case's name",
          "RE" },
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "Where to write (repro)",
          "DIR" },
        { "shrink-time", 0, 0, G_OPTION_ARG_FILENAME, &options->shrink_text,
          "Stop shrinking after this long (120)", "SECONDS" },
        { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->folders, NULL, "DIR" },
        { 0 },
    };
    if (!options_parse(argv, examples, entries, error))
        return false;
    if (!options->folders || options->folders[1])
        return usage_error(error, "repro takes the folder of one run");
    guint64 seconds = DEFAULT_SHRINK_SECONDS;
    if (options->shrink_text &&
        !g_ascii_string_to_unsigned(options->shrink_text, 10, 0, G_MAXINT, &seconds, NULL))
        return usage_error(error, "--shrink-time: '%s' is not a whole number of seconds",
                           options->shrink_text);
    options->shrink_seconds = (double)seconds;
    options->output = options->output ? options->output : g_strdup("repro");
    return patterns_compile(&options->devices, "--device", options->device_texts, error) &&
           patterns_compile(&options->cases, "--include", options->case_texts, error) &&
           folder_check(options->output, error);
}

static bool matches(const Patterns *patterns, const char *subject)
{
    return !patterns->len || patterns_match(patterns, subject);
}

/* A batch that did not build although its halves did. No case shows that bug. */
static json_t *choose_failed_batch(const Run *run, const ReproOptions *options)
{
    for (unsigned i = 0; i < run->faults->len; i++) {
        json_t *fault = run->faults->pdata[i];
        if (json_object_get(fault, "built") &&
            matches(options->devices, record_text(fault, "device")) &&
            matches(options->cases, record_text(fault, "name")))
            return fault;
    }
    return NULL;
}

/* The first result that went wrong, or else a failed batch, or else the first result that deviates.
 * Says so where there is a choice, and why where there is none. */
static json_t *choose_record(const Run *run, const ReproOptions *options)
{
    const Result *chosen = NULL, *any = NULL;
    unsigned matching = 0, wrong = 0;
    for (unsigned i = 0; i < run->results->len; i++) {
        const Result *result = run_result(run, i);
        if (!matches(options->devices, result->device) || !matches(options->cases, result->name))
            continue;
        any = result;
        matching++;
        bool is_bad = status_is_bad(result->status);
        if (!is_bad && !result->deviates)
            continue;
        wrong++;
        if (!chosen || (is_bad && !status_is_bad(chosen->status)))
            chosen = result;
    }
    json_t *batch = choose_failed_batch(run, options);
    if (batch && !(chosen && status_is_bad(chosen->status)))
        return json_incref(batch);
    if (wrong > 1)
        printf("%u results match; this is the first. -d and -t choose another.\n", wrong);
    else if (!matching)
        complain(0, "no result of this run matches -d and -t");
    else if (!chosen && matching == 1)
        complain(0, "nothing to reproduce: %s on %s has the status %s and does not deviate",
                 any->name, any->device, status_names[any->status]);
    else if (!chosen)
        complain(0, "nothing to reproduce: none of the %u matching results went wrong or deviates",
                 matching);
    return chosen ? run_record(chosen) : NULL;
}

typedef struct {
    const ReproOptions *options;
    const json_t *record;
    ReproSession session;
    GPtrArray *shrink_notes;
} ReproJob;

/* The plainest ReproSource that shows the bug, or else the plainest. */
static ReproSource *choose_source(ReproJob *work, const FailingRun *least, const FailingRun *first,
                                  Verification *verification)
{
    const ReproSession *session = &work->session;
    ReproSpec specs[3];
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        specs[i] = (ReproSpec){ session->settings,
                                session->device->record,
                                session->status,
                                i < 2 ? least : first,
                                i == 0,
                                1,
                                .value_varies = session->is_flaky };
    ReproSpec chosen = specs[0];
    for (size_t i = 0; i < (least == first ? 2 : 3) && !session_is_stopped(session); i++) {
        g_autoptr(ReproSource) repro = repro_assemble(specs[i]);
        Verification tried;
        repro_verify(repro, session->folder, &tried, &work->session.error);
        bool shows = tried.kind == BUG_SHOWS_ALWAYS || tried.kind == BUG_SHOWS_SOMETIMES;
        g_free(i == 0 || shows ? verification->output : tried.output);
        if (i == 0 || shows) {
            *verification = tried;
            chosen = specs[i];
        }
        if (shows)
            break;
    }
    if (chosen.failing != least) {
        g_ptr_array_set_size(work->shrink_notes, 0);
        g_ptr_array_add(
            work->shrink_notes,
            g_strdup("Less work showed the fault only within the harness, so this is all of it."));
    }
    if (!symptom_matches_record(first, work->record))
        g_ptr_array_insert(
            work->shrink_notes, 0,
            g_strdup(session_seeks_value(session)
                         ? "The wrong value changes from run to run, so this one is "
                           "not the one that the run reported."
                         : "The driver did not end in quite the same way as in the run."));
    if (verification->kind == BUG_SHOWS_ALWAYS && session->is_flaky)
        verification->kind = BUG_SHOWS_SOMETIMES;
    chosen.rounds =
        verification->kind == BUG_SHOWS_SOMETIMES || session->is_flaky ? ROUNDS_OF_A_RACE : 1;
    return repro_assemble(chosen);
}

static int complain_unseen(const ReproJob *work, const FailingRun *other)
{
    if (other) {
        g_autofree char *summary =
            repro_summary(&(ReproSpec){ .status = work->session.status, .failing = other });
        return complain(EXIT_UNEXPECTED,
                        "the fault did not show again, but another one did. Run the case again to "
                        "make a reproducer of that one: %s",
                        summary);
    }
    const json_t *reply = work->session.last_reply;
    const char *reason = record_text(reply, "reason");
    return complain(EXIT_UNEXPECTED,
                    "the fault did not show again: the case's status is now %s%s%s",
                    record_text(reply, "status"), *reason ? ": " : "", reason);
}

static int report(const ReproJob *work, const ReproSource *repro, const Verification *verification)
{
    const char *output = work->options->output;
    g_autofree char *summary = repro_summary(&repro->spec), *quoted = g_shell_quote(output);
    for (unsigned i = 0; i < work->shrink_notes->len; i++)
        puts(work->shrink_notes->pdata[i]);
    printf("%s\nWrote repro.c, its Makefile and the note repro.md. To run it: make -C %s run\n",
           summary, quoted);
    if (verification->kind == BUG_SHOWS_NEVER)
        return complain(EXIT_UNEXPECTED,
                        "the case shows the fault, but the program that was written does not");
    if (verification->kind == PROGRAM_NOT_RUN)
        return complain(EXIT_AS_EXPECTED, "the program could not be tried here; repro.md says why");
    printf("It was built and run here, and showed the fault%s.\n",
           verification->kind == BUG_SHOWS_SOMETIMES ? ", though not every time" : "");
    return EXIT_AS_EXPECTED;
}

static int reproduce(ReproJob *work)
{
    ReproSession *session = &work->session;
    g_autoptr(FailingRun) other = NULL;
    g_autoptr(FailingRun) first = find_failure(session, work->record, &other);
    if (!first)
        return session_is_stopped(session) ? EXIT_HARNESS : complain_unseen(work, other);
    if (!first->at_open && !json_array_size(first->trace->steps))
        return complain(EXIT_NOTHING_TO_DO,
                        "nothing to reproduce, since no call reached the driver: %s",
                        record_text(first->reply, "reason"));
    g_autoptr(FailingRun) least =
        shrink_failure(session, first, work->options->shrink_seconds, work->shrink_notes);
    /* Some devices take one process at a time. */
    g_clear_pointer(&session->child, child_free);

    Verification verification = { PROGRAM_NOT_RUN };
    g_autoptr(ReproSource) repro = choose_source(work, least, first, &verification);
    g_autofree char *note = note_text(repro, work->record, work->shrink_notes, &verification);
    g_free(verification.output);
    repro_add_file(repro, "repro.md", note, -1);
    if (session_is_stopped(session) ||
        !folder_write(work->options->output, repro->files, &session->error))
        return EXIT_HARNESS;
    return report(work, repro, &verification);
}

static int reproduce_on(FoundDevice *device, const Settings *settings, const json_t *record,
                        const ReproOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("gpuconform-repro-XXXXXX", &error);
    if (!folder)
        return complain_of(error);
    g_autoptr(GPtrArray) shrink_notes = g_ptr_array_new_with_free_func(g_free);
    Status status = status_is_bad(record_status(record)) ? record_status(record) : STATUS_PASS;
    ReproJob work = { options, record, { settings, device, folder, status }, shrink_notes };
    int exit_status = reproduce(&work);
    if (work.session.error)
        exit_status = complain_of(work.session.error);
    session_clear(&work.session);
    folder_remove(folder);
    return exit_status;
}

static int find_and_reproduce(const Run *run, const json_t *record, const ReproOptions *options)
{
    const char *device_id = record_text(record, "device");
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings = { 0 };
    g_auto(Discovery) discovery = { 0 };
    g_autofree char *id = g_regex_escape_string(device_id, -1),
                    *pattern = g_strconcat("^", id, "$", NULL);
    if (!settings_from_run(&settings, run, &error))
        return complain_of(error);
    g_ptr_array_unref(settings.devices);
    if (!patterns_compile(&settings.devices, "--device", (char *[]){ pattern, NULL }, &error) ||
        !discover(&discovery, &settings, &error))
        return complain_of(error);
    if (!discovery.devices->len)
        return complain(EXIT_NOTHING_TO_DO,
                        "%s is not on this machine, and a reproducer is confirmed on its device",
                        device_id);
    FoundDevice *device = discovery.devices->pdata[0];
    if (!repro_has_template(device->record))
        return complain(EXIT_NOTHING_TO_DO, "there is no template for programs of this backend");
    const char *then = record_text(run_device(run, device_id), "driver_version");
    const char *now = record_text(device->record, "driver_version");
    if (json_object_get(record, "built"))
        puts(record_text(record, "name"));
    else
        printf("%s on %s\n", record_text(record, "case"), device_id);
    if (strcmp(then, now) != 0)
        complain(0, "the driver's version was %s in the run, and is now %s", then, now);
    fflush(stdout);
    return reproduce_on(device, &settings, record, options);
}

int command_repro(char **argv)
{
    g_auto(ReproOptions) options = { 0 };
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run =
        read_options(&options, argv, &error) ? run_read(options.folders[0], &error) : NULL;
    if (!run)
        return complain_of(error);
    g_autoptr(json_t) record = choose_record(run, &options);
    if (!record)
        return EXIT_NOTHING_TO_DO;
    children_catch_signals();
    int status = find_and_reproduce(run, record, &options);
    children_pass_on_signal();
    return status;
}
