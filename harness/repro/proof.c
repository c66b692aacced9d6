#include "harness/repro/proof.h"

#include "harness/repro/folder.h"
#include "harness/repro/symptom.h"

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

/* How common.template ends its output for this fault. */
static const char *verdict_for(Status status)
{
    return status == STATUS_CRASH     ? "FAIL: a crash"
           : status == STATUS_TIMEOUT ? "FAIL: a hang"
           : status == STATUS_ERROR   ? "FAIL: a failed call"
                                      : "FAIL: a wrong result";
}

/* What another device did proves nothing. */
static bool is_from_device(const Draft *draft, const char *output)
{
    g_autofree char *clean = text_clean(output, -1);
    return draft_has(draft, "COMPILES_ONLY") ||
           strstr(clean, record_text(draft->recipe.device, "name"));
}

/* Whether the program printed the very bits that the case got. Those of a result that is never
 * written are the poison's. A suite's own check prints no single value. */
static bool has_same_value(const Draft *draft, const char *output)
{
    const json_t *evidence = draft->trace->evidence;
    if (!sighting_has_value(draft->recipe.sighting) || !record_count(evidence, "memory") ||
        json_object_get(evidence, "check") || draft->recipe.value_varies)
        return true;
    g_autofree char *what = g_regex_escape_string(record_text(evidence, "what"), -1);
    g_autofree char *pattern = g_strdup_printf("%s.*\n +got .*\\(bits 0x%" G_GINT64_MODIFIER "x\\)",
                                               what, (guint64)record_count(evidence, "got_bits"));
    return g_regex_match_simple(pattern, output, G_REGEX_RAW, 0);
}

static void try_program(const Draft *draft, const char *folder, Proof *proof)
{
    const json_t *device = draft->recipe.device;
    const char *verdict = verdict_for(draft->recipe.status);
    g_autofree char *complaint = log_first_error(
        draft->recipe.status == STATUS_ERROR ? record_text(draft->recipe.sighting->reply, "log")
                                             : "");
    g_autofree char *number = g_strdup_printf("%d", (int)record_count(device, "index"));
    const char *argv[4] = { "./repro" }, **next = argv + 1;
    if (draft_has(draft, "OPENCL") || draft_has(draft, "VULKAN"))
        *next++ = record_text(device, "file");
    /* Its name finds the first of a kind. */
    if (record_count(device, "index"))
        *next = number;

    unsigned most = draft->recipe.status == STATUS_TIMEOUT ? 1 : MOST_RUNS, runs = 0, shown = 0;
    while (runs < most && (shown == runs ? runs < ENOUGH_IN_A_ROW : !shown) &&
           !children_interrupted()) {
        g_autofree char *output = NULL;
        int status = run_in(folder, argv, &output);
        bool has_run = status >= 0 && status <= 2 && is_from_device(draft, output);
        bool shows = has_run && status == 1 && strstr(output, verdict) &&
                     strstr(output, complaint) && has_same_value(draft, output);
        if (shows || !shown) {
            g_free(proof->output);
            proof->output = g_steal_pointer(&output);
        }
        if (!has_run && !shown)
            return;
        shown += shows;
        runs++;
    }
    proof->kind = !shown ? PROOF_NEVER : shown == runs ? PROOF_ALWAYS : PROOF_SOMETIMES;
}

bool draft_prove(const Draft *draft, const char *folder, Proof *proof, GError **error)
{
    g_autofree char *place = g_build_filename(folder, "program", NULL);
    *proof = (Proof){ PROOF_UNTRIED };
    bool is_written = folder_write(place, draft->files, error);
    if (is_written && run_in(place, (const char *[]){ "make", "-s", NULL }, &proof->output) == 0)
        try_program(draft, place, proof);
    folder_remove(place);
    return is_written;
}
