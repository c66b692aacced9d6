#include "harness/repro/verify.h"

#include "harness/repro/folder.h"
#include "harness/repro/symptom.h"
#include "harness/runner/signals.h"

#include <sys/wait.h>

enum { ENOUGH_IN_A_ROW = 4, MOST_RUNS = 12 };

/* Returns the exit status, or -1. */
static int run_in(const char *folder, const char *const argv[], char **output)
{
    /* The flags of a make that started this program are not for the one that it starts. */
    g_auto(GStrv) environment =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "MAKEFLAGS"), "MAKELEVEL");
    g_autofree char *printed = NULL, *complained = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    bool ran = g_spawn_sync(folder, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                            &printed, &complained, &status, &error);
    g_free(*output);
    *output = ran ? g_strconcat(complained, printed, NULL) : g_strdup(error->message);
    return ran && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* How common.template ends its output for this bug. */
static const char *verdict_for(Status status)
{
    return status == STATUS_CRASH     ? "FAIL: a crash"
           : status == STATUS_TIMEOUT ? "FAIL: a hang"
           : status == STATUS_ERROR   ? "FAIL: a failed call"
                                      : "FAIL: a wrong result";
}

/* The program may have chosen another device, which would prove nothing. */
static bool is_from_device(const ReproSource *repro, const char *output)
{
    g_autofree char *clean = text_clean(output, -1);
    return (repro_has_flag(repro, "COMPILES_ONLY") && !repro->api->driver_suffix) ||
           strstr(clean, repro->spec.device->name);
}

/* Whether the program printed the very bits that the case got. For a result that is never
 * written, those are the bits of the poison. A suite's own check prints no single value. */
static bool has_same_value(const ReproSource *repro, const char *output)
{
    const json_t *mismatch = repro->trace->mismatch;
    if (!failing_run_has_value(repro->spec.failing) || !member_integer(mismatch, "memory") ||
        json_object_get(mismatch, "check") || repro->spec.value_varies)
        return true;
    g_autofree char *what = g_regex_escape_string(member_text(mismatch, "what"), -1);
    g_autofree char *pattern = g_strdup_printf("%s.*\n +got .*\\(bits 0x%" G_GINT64_MODIFIER "x\\)",
                                               what, (guint64)member_integer(mismatch, "got_bits"));
    return g_regex_match_simple(pattern, output, G_REGEX_RAW, 0);
}

static void try_program(const ReproSource *repro, const char *folder, Verification *verification)
{
    const DeviceRecord *device = repro->spec.device;
    const char *verdict = verdict_for(repro->spec.status);
    g_autofree char *complaint =
        log_first_error(repro->spec.status == STATUS_ERROR ? repro->spec.failing->result->log : "");
    g_autofree char *number = g_strdup_printf("%d", (int)device->index);
    const char *argv[4] = { "./repro" }, **next = argv + 1;
    if (repro->api->driver_suffix)
        *next++ = device->file;
    /* Its name finds the first of a kind. */
    if (device->index)
        *next = number;

    unsigned most = repro->spec.status == STATUS_TIMEOUT ? 1 : MOST_RUNS, runs = 0, shown = 0;
    while (runs < most && (shown == runs ? runs < ENOUGH_IN_A_ROW : !shown) && !signal_caught()) {
        g_autofree char *output = NULL;
        int status = run_in(folder, argv, &output);
        bool has_run = status >= 0 && status <= 2 && is_from_device(repro, output);
        bool shows = has_run && status == 1 && strstr(output, verdict) &&
                     strstr(output, complaint) && has_same_value(repro, output);
        if (shows || !shown) {
            g_free(verification->output);
            verification->output = g_steal_pointer(&output);
        }
        if (!has_run && !shown)
            return;
        shown += shows;
        runs++;
    }
    verification->kind = !shown          ? BUG_SHOWS_NEVER
                         : shown == runs ? BUG_SHOWS_ALWAYS
                                         : BUG_SHOWS_SOMETIMES;
}

bool repro_verify(const ReproSource *repro, const char *folder, Verification *verification,
                  GError **error)
{
    g_autofree char *place = g_build_filename(folder, "program", NULL);
    *verification = (Verification){ PROGRAM_NOT_RUN };
    bool is_written = folder_write(place, repro->files, error);
    if (is_written &&
        run_in(place, (const char *[]){ "make", "-s", NULL }, &verification->output) == 0)
        try_program(repro, place, verification);
    folder_remove(place);
    return is_written;
}
