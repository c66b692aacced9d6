#include "harness/commands/commands.h"
#include "harness/runner/discovery.h"
#include "harness/runner/signals.h"
#include "harness/selftest/catalog.h"
#include "harness/selftest/run_searches.h"
#include "suites/user/user.h"

#include <glib/gstdio.h>

static const char own_cases[] = {
#include "harness/selftest/cases.template.inc"
};

static const char examples[] =
    "Plants faults in each device, one at a time, and checks that a case notices each.\n\n"
    "Examples:\n"
    "  gpuconform selftest\n"
    "  gpuconform selftest -d '^vulkan' --fault '^atomics$' --fault barrier\n"
    "  gpuconform selftest --list\n";

static const struct {
    const char *word;
    bool is_bad;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_NO_CASE] = { "unselected" },
    [OUTCOME_INAPPLICABLE] = { "inapplicable" },
    [OUTCOME_NOT_TRIGGERED] = { "untriggered" },
    [OUTCOME_MASKED] = { "masked" },
    [OUTCOME_INCONCLUSIVE] = { "INCONCLUSIVE", true },
    [OUTCOME_SURVIVED] = { "SURVIVED", true },
    [OUTCOME_CAUGHT] = { "caught" },
    [OUTCOME_ALLOWED] = { "allowed" },
    [OUTCOME_REFUSED] = { "REFUSED", true },
};

typedef struct {
    int name_width;
    unsigned counts[OUTCOME_COUNT]; /* on the present device */
    bool any_bad, any_caught;
} OutcomeCounts;

static int widest_name(const GPtrArray *faults)
{
    int width = 0;
    for (unsigned i = 0; i < faults->len; i++)
        width = MAX(width, (int)strlen(((const Fault *)faults->pdata[i])->name));
    return width;
}

static void show(const FaultSearch *search, void *context)
{
    OutcomeCounts *score = context;
    bool is_masked = search->outcome == OUTCOME_ALIKE || search->outcome == OUTCOME_WORSENED;
    FaultOutcome outcome = is_masked ? OUTCOME_MASKED : search->outcome;
    score->counts[outcome]++;
    score->any_bad |= outcomes[outcome].is_bad;
    score->any_caught |= outcome == OUTCOME_CAUGHT || outcome == OUTCOME_ALLOWED;

    g_autofree char *detail = g_strdelimit(g_strdup(search->detail), "\n", ' ');
    printf("  %-12s  %-*s  ", outcomes[outcome].word, score->name_width, search->fault->name);
    if (search->case_name)
        printf("%s  ", search->case_name);
    puts(detail);
    if (outcomes[outcome].is_bad && search->case_name)
        printf("  %-12s  the fault: %s; cases tried: %u\n", "", search->fault->what, search->tries);
    fflush(stdout);
}

static void show_counts(const char *id, const OutcomeCounts *score)
{
    printf("%s: %u caught", id, score->counts[OUTCOME_CAUGHT]);
    for (FaultOutcome outcome = OUTCOME_COUNT; outcome-- > 0;) {
        if (outcome != OUTCOME_CAUGHT && score->counts[outcome])
            printf(", %u %s", score->counts[outcome], outcomes[outcome].word);
    }
    puts("\n");
}

static bool test_device(const Settings *settings, const Plan *plan, FoundDevice *device,
                        const GPtrArray *faults, OutcomeCounts *score, GError **error)
{
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func((GDestroyNotify)search_free);
    for (unsigned i = 0; i < faults->len; i++) {
        const Fault *fault = faults->pdata[i];
        bool is_legal = fault_is_legal(fault, device->record, contract_for(settings, device));
        g_ptr_array_add(searches, search_new(fault, plan, settings, is_legal));
    }
    printf("%s: %s (%s)\n", device->id, device->record->name, device->record->driver_version);
    memset(score->counts, 0, sizeof score->counts);
    if (!run_searches(settings, device, searches, show, score, error))
        return false;
    if (!signal_caught())
        show_counts(device->id, score);
    return true;
}

/* Returns whether a driver that went wrong, or was asked for, goes untested. */
static bool show_untested(const Settings *settings, const Discovery *discovery)
{
    for (unsigned i = 0; i < discovery->run_errors->len; i++) {
        const RunError *error = discovery->run_errors->pdata[i];
        printf("%s: %s: %s\n", status_names[error->result.status], error->name,
               error->result.reason);
    }
    discovery_print_absences(discovery, settings);
    return discovery->run_errors->len > 0;
}

static int test_devices(const Settings *settings, const GPtrArray *faults)
{
    g_auto(Plan) plan = plan_make(settings);
    int status = plan_check_selection(&plan, settings);
    if (status != EXIT_AS_EXPECTED)
        return status;
    g_autoptr(GError) error = NULL;
    g_auto(Discovery) discovery = { 0 };
    if (!discover(&discovery, settings, &error))
        return complain_of(error);
    /* Some devices take one process at a time, so the workers that probed them must go. */
    for (unsigned i = 0; i < discovery.devices->len; i++)
        g_clear_pointer(&((FoundDevice *)discovery.devices->pdata[i])->prober, process_free);

    OutcomeCounts score = { widest_name(faults), .any_bad = show_untested(settings, &discovery) };
    for (unsigned i = 0; i < discovery.devices->len && !signal_caught(); i++) {
        if (!test_device(settings, &plan, discovery.devices->pdata[i], faults, &score, &error))
            return complain_of(error);
    }
    if (score.any_bad || signal_caught())
        return EXIT_UNEXPECTED;
    if (!discovery.devices->len)
        return discovery_complain_empty(&discovery);
    return score.any_caught ? EXIT_AS_EXPECTED
                            : complain(EXIT_NOTHING_TO_DO, "no fault could be put to the test");
}

static int list_faults(const GPtrArray *faults)
{
    int width = widest_name(faults);
    for (unsigned i = 0; i < faults->len; i++) {
        const Fault *fault = faults->pdata[i];
        printf("%-17s  %-*s  %s\n", fault->kind, width, fault->name, fault->what);
    }
    return EXIT_AS_EXPECTED;
}

static GPtrArray *select_faults(const Patterns *wanted)
{
    const GPtrArray *all = faults_all();
    GPtrArray *faults = g_ptr_array_new();
    for (unsigned i = 0; i < all->len; i++) {
        const Fault *fault = all->pdata[i];
        if (!wanted->len || patterns_match(wanted, fault->name) ||
            patterns_match(wanted, fault->kind))
            g_ptr_array_add(faults, (void *)fault);
    }
    return faults;
}

static int list_or_test(const Settings *settings, const Patterns *wanted, bool only_list)
{
    g_autoptr(GPtrArray) faults = select_faults(wanted);
    if (!faults->len)
        return complain(EXIT_NOTHING_TO_DO,
                        "no fault is selected; 'gpuconform selftest --list' prints the names");
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (unsigned i = 0; i < faults->len; i++) {
        g_ptr_array_add(words, (char *)((const Fault *)faults->pdata[i])->name);
        g_ptr_array_add(words, (char *)((const Fault *)faults->pdata[i])->kind);
    }
    const Pattern *unmatched = patterns_find_unmatched(wanted, words);
    if (unmatched)
        return complain(EXIT_USAGE, "--fault: '%s' matches no fault", pattern_text(unmatched));
    return only_list ? list_faults(faults) : test_devices(settings, faults);
}

/* Workers read case files for themselves, so these go into a file. Returns its path, if made. */
static char *add_own_cases(Settings *settings, GError **error)
{
    char *path = NULL;
    int file = g_file_open_tmp("gpuconform-XXXXXX.yaml", &path, error);
    if (file < 0 || !g_close(file, error) || !g_file_set_contents(path, own_cases, -1, error))
        return path;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **given = settings->case_paths; given && *given; given++)
        g_strv_builder_add(paths, *given);
    g_strv_builder_add(paths, path);
    g_strfreev(settings->case_paths);
    settings->case_paths = g_strv_builder_end(paths);
    user_load(settings->case_paths, error);
    return path;
}

int command_selftest(char **argv)
{
    g_auto(GStrv) chosen = NULL;
    gboolean only_list = false;
    const GOptionEntry entries[] = {
        { "fault", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen,
          "Plant only faults whose name or kind matches", "RE" },
        { "list", 0, 0, G_OPTION_ARG_NONE, &only_list, "Describe the faults, and plant none" },
        { 0 },
    };
    g_auto(Settings) settings = { 0 };
    g_autoptr(GPtrArray) wanted = NULL;
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv, OPTIONS_CASES | OPTIONS_DEVICES | OPTIONS_SEED_AND_JOBS,
                        examples, entries, &error) ||
        !patterns_compile(&wanted, "--fault", chosen, &error))
        return complain_of(error);

    signals_catch();
    g_autofree char *path = add_own_cases(&settings, &error);
    int status = error ? complain_of(error) : list_or_test(&settings, wanted, only_list);
    if (path)
        g_remove(path);
    signal_pass_on();
    return status;
}
