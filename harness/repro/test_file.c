#include "harness/repro/test_file.h"

#include "harness/repro/folder.h"
#include "harness/repro/symptom.h"
#include "suites/lib/repro_hooks.h"
#include "suites/user/user.h"

enum { TRIES_OF_A_RACE = 50 };

void test_file_free(ReproFile *file)
{
    failing_run_unref(file->failing);
    g_hash_table_unref(file->files);
    g_free(file);
}

/* A test file runs on other devices too, so it must allow all that the contract allows of any. This
 * judges the same work as if the device promised as little as it may. */
static FailingRun *judge_leniently(ReproSession *session, const FailingRun *failing)
{
    g_autoptr(json_t) request = json_deep_copy(failing->request);
    json_object_set_new(request, "lenient", json_true());
    for (unsigned turn = 0; turn < (session->is_flaky ? TRIES_OF_A_RACE : 1); turn++) {
        g_autoptr(FailingRun) seen = session_try(session, request);
        if (seen && (session->is_flaky || symptom_matches(seen, failing)))
            return g_steal_pointer(&seen);
    }
    return NULL;
}

static bool is_same_bug(const FailingRun *seen, const ShrunkBug *bug)
{
    const CaseRecord *result = seen->result;
    if (result->bad_case || seen->at_open ||
        (result->stray_bytes && !bug->spec->failing->result->stray_bytes))
        return false;
    if (!seen->trace->mismatch)
        return symptom_matches(seen, bug->spec->failing);
    /* A format may compare other elements too, or show a buffer as another type. */
    const json_t *mismatch = seen->trace->mismatch;
    return !bug->output || bug->spec->value_varies ||
           (Dtype)member_integer(mismatch, "type") != bug->output->initial->type ||
           (size_t)member_integer(mismatch, "index") != bug->index ||
           (uint64_t)member_integer(mismatch, "got_bits") == bug->got;
}

static bool case_shows_bug(ReproSession *session, const char *name, const ShrunkBug *bug)
{
    g_autoptr(json_t) request = json_pack("{ss}", "name", name);
    if (session_seeks_value(session))
        json_object_set_new(request, "symptom",
                            json_integer(bug->is_stray_write ? SYMPTOM_STRAY : SYMPTOM_FORBIDDEN));
    for (unsigned turn = 0; turn < (session->is_flaky ? TRIES_OF_A_RACE : 1); turn++) {
        g_autoptr(FailingRun) seen = session_try(session, request);
        if (seen && is_same_bug(seen, bug))
            return true;
    }
    return false;
}

/* Runs the cases of the file as `run --cases` would. */
static bool reads_back(ReproSession *session, const ReproFile *file, const ShrunkBug *bug,
                       GError **error)
{
    g_autofree char *folder = g_build_filename(session->folder, "file", NULL);
    g_autofree char *path = g_build_filename(folder, file->format->file, NULL);
    const Settings *own = session->settings;
    Settings settings = *own;
    settings.case_paths = (char *[]){ path, NULL };
    g_autoptr(GError) refusal = NULL;
    bool shows = false;
    if (folder_write(folder, file->files, &session->error) &&
        user_load(settings.case_paths, &refusal)) {
        g_autoptr(GPtrArray) cases = cases_at_depth(settings.depth);
        session_use(session, &settings);
        for (unsigned i = 0; i < cases->len && !shows; i++) {
            const Case *test = cases->pdata[i];
            shows = test->suite == &suite_user && case_shows_bug(session, test->name, bug);
        }
        session_use(session, own);
    }
    if (refusal)
        form_cannot(error, "such a file would be refused: %s", refusal->message);
    user_load(own->case_paths, session->error ? NULL : &session->error);
    folder_remove(folder);
    return shows;
}

ReproFile *test_file_new(ReproSession *session, const TestFormat *format, FailingRun *failing,
                         GError **error)
{
    bool is_stray = member_integer(failing->request, "symptom") == SYMPTOM_STRAY;
    bool is_value = session->status == STATUS_FAIL && !is_stray;
    FailingRun *lenient = is_value ? judge_leniently(session, failing) : NULL;
    g_autoptr(ReproFile) file = g_new(ReproFile, 1);
    *file = (ReproFile){ format, .failing = lenient ? lenient : failing_run_ref(failing),
                         .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                        (GDestroyNotify)g_bytes_unref) };
    file->spec = (ReproSpec){ session->settings,  session->device->record,
                              session->status,    file->failing,
                              .is_minimal = true, .value_varies = session->is_flaky };
    g_autoptr(ShrunkBug) bug = shrunk_bug_new(&file->spec, error);
    if (!bug)
        return NULL;
    bug->needs_module = is_value && !lenient;
    if (bug->needs_module && !language_is_vulkans(bug_launch(bug, 0)->language)) {
        form_cannot(error, "the value is wrong only on a device that claims what this one does, "
                           "such as subnormals, and a test file cannot ask for that");
        return NULL;
    }
    if (is_stray && !format->has_guards) {
        form_cannot(error, "it is a stray write, and the format checks only results");
        return NULL;
    }
    g_autoptr(GError) reason = NULL;
    for (unsigned turn = 0; turn <= format->has_second_try && !session_is_stopped(session);
         turn++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_clear_error(&reason);
        g_hash_table_remove_all(file->files);
        bug->is_second_try = turn > 0;
        if (!format->write(bug, text, file->files, &reason))
            continue;
        form_add_file(file->files, format->file, text->str, (gssize)text->len);
        if (reads_back(session, file, bug, &reason))
            return g_steal_pointer(&file);
    }
    if (reason)
        g_propagate_error(error, g_steal_pointer(&reason));
    return NULL;
}

char *test_file_usage(const ReproFile *file)
{
    const TestFormat *format = file->format;
    g_autofree char *own =
        format->command ? g_strdup_printf("    %s\n\nOr:\n\n", format->command) : NULL;
    return g_strdup_printf(
        "%s    gpuconform run --cases %s -t '^user\\.'%s\n\n"
        "The test fails while the bug is there. It did so when gpuconform ran it "
        "on the device above%s.\n\n",
        own ? own : "", format->file, file->spec.settings->compile_only ? " --compile-only" : "",
        file->spec.value_varies ? ", though not every time" : "");
}
