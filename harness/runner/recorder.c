#include "harness/runner/recorder.h"

#include "harness/runner/agreement.h"
#include "harness/runner/required.h"
#include "harness/runner/rerun_command.h"
#include "reports/journal/explain.h"

#include <unistd.h>

enum { SHOWN_LOG_LINES = 12 };

Recorder recorder_new(JournalWriter *writer, const Settings *settings)
{
    gint64 now = g_get_monotonic_time();
    return (Recorder){
        .writer = writer,
        .results = writer ? NULL : record_list_new(),
        .settings = settings,
        .backgrounds = backgrounds_new(),
        .held = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .run_error_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .judged_devices = g_hash_table_new(g_str_hash, g_str_equal),
        .started = now,
        .last_shown = now,
        .is_terminal = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

static void erase_progress(const Recorder *recorder)
{
    if (recorder->is_terminal)
        fputs("\r\033[K", stdout);
}

void recorder_clear(Recorder *recorder)
{
    erase_progress(recorder);
    g_hash_table_unref(recorder->run_error_names);
    g_hash_table_unref(recorder->judged_devices);
    g_clear_pointer(&recorder->results, g_ptr_array_unref);
    g_hash_table_unref(recorder->held);
    backgrounds_free(recorder->backgrounds);
    g_clear_error(&recorder->error);
}

void recorder_write(Recorder *recorder, RecordKind kind, const void *record)
{
    if (recorder->writer && !recorder->error)
        writer_append(recorder->writer, kind, record, &recorder->error);
}

static void write_backgrounds(Recorder *recorder, bool all)
{
    g_autoptr(GPtrArray) records = backgrounds_pack(recorder->backgrounds, all);
    for (unsigned i = 0; i < records->len; i++)
        recorder_write(recorder, RECORD_BACKGROUND, records->pdata[i]);
}

void recorder_flush(Recorder *recorder)
{
    write_backgrounds(recorder, true);
}

static void print_indented(const char *text, unsigned most_lines)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0, shown = 0; lines[i]; i++) {
        if (*lines[i] && shown++ == most_lines) {
            puts("      (the rest is in the reports)");
            return;
        }
        if (*lines[i])
            printf("      %s\n", lines[i]);
    }
}

/* If `label` is NULL, the record's status takes its place. */
static void print_problem(const Recorder *recorder, const CaseRecord *record, const char *label,
                          const char *subject)
{
    g_autofree char *status = g_ascii_strup(status_names[record->status], -1);
    g_autofree char *verdict = baseline_verdict_text(record);
    g_autofree char *details = explain_result(record);
    erase_progress(recorder);
    printf("%-5s %s\n", label ? label : status, subject);
    print_indented(verdict ? verdict : "", G_MAXUINT);
    print_indented(details, G_MAXUINT);
    print_indented(record->log, SHOWN_LOG_LINES);
}

void recorder_resume(Recorder *recorder, const Journal *earlier)
{
    recorder->earlier = earlier;
    for (unsigned i = 0; i < earlier->run_errors->len; i++)
        g_hash_table_add(recorder->run_error_names,
                         g_strdup(((const RunError *)earlier->run_errors->pdata[i])->name));
    add_judged_devices(recorder->judged_devices, earlier);
}

static bool was_recorded(const Recorder *recorder, const FoundDevice *device, const Case *test)
{
    return recorder->earlier && journal_find(recorder->earlier, device->id, test->name);
}

bool recorder_has(const Recorder *recorder, const FoundDevice *device, const Case *test)
{
    /* A comparison needs the outputs of every device again. */
    for (unsigned i = 0; test->compares_devices && i < recorder->devices->len; i++) {
        if (!was_recorded(recorder, recorder->devices->pdata[i], test))
            return false;
    }
    return was_recorded(recorder, device, test);
}

const CaseRecord *recorder_swept(const Recorder *recorder, const FoundDevice *device,
                                 const Case *test)
{
    return recorder->earlier ? journal_progress(recorder->earlier, device->id, test->name) : NULL;
}

void recorder_annotate(const Recorder *recorder, const FoundDevice *device, const Case *test,
                       CaseRecord *result)
{
    if (recorder->expectations)
        expectations_annotate(recorder->expectations, device->record, test->name, result);
}

static void set_subject(const Recorder *recorder, const FoundDevice *device, const Case *test,
                        CaseRecord *record)
{
    field_set(&record->device, device->id);
    field_set(&record->name, test->name);
    field_set(&record->contract, contract_for(recorder->settings, device));
}

void recorder_progress(Recorder *recorder, const FoundDevice *device, const Case *test,
                       CaseRecord *range)
{
    set_subject(recorder, device, test, range);
    g_autoptr(CaseRecord) bare = record_copy(range);
    background_remove(bare);
    recorder_write(recorder, RECORD_PROGRESS, bare);
}

static void print_case(const Recorder *recorder, const CaseRecord *record)
{
    static const char *const labels[BASELINE_VERDICT_COUNT] = {
        [BASELINE_KNOWN_FAILURE] = "KNOWN", [BASELINE_WORSE] = "WORSE",
        [BASELINE_LOST] = "LOST",           [BASELINE_FIXED] = "FIXED",
        [BASELINE_FLAKE] = "FLAKE",         [BASELINE_KNOWN_FLAKE] = "KNOWN",
    };
    BaselineVerdict verdict = baseline_verdict(record);
    g_autofree char *subject = g_strdup_printf("%s  on %s", record->name, record->device);
    if (verdict == BASELINE_KNOWN_FAILURE || verdict == BASELINE_KNOWN_FLAKE) {
        erase_progress(recorder);
        printf("%s %s: %s\n", labels[verdict], subject, record->reason);
    } else if (verdict != BASELINE_CLEAN) {
        print_problem(recorder, record, labels[verdict], subject);
    }
    fflush(stdout);
}

static void write_case(Recorder *recorder, const FoundDevice *device, const Case *test,
                       CaseRecord *record)
{
    if (recorder->results) {
        g_ptr_array_add(recorder->results, record_copy(record));
        return;
    }
    recorder_annotate(recorder, device, test, record);
    if (status_is_judged(record->status))
        g_hash_table_add(recorder->judged_devices, (char *)device->id);
    if (status_is_bad(record->status) || record->deviates) {
        g_autofree char *again = command_again(recorder->settings, device, test, record);
        g_autofree char *repro = command_for_repro(recorder->settings, device->id, test->name);
        field_set(&record->again, again);
        field_set(&record->repro, repro);
    }
    backgrounds_take(recorder->backgrounds, record);
    recorder->unexpected += case_is_unexpected(record);
    print_case(recorder, record);
    recorder_write(recorder, RECORD_CASE, record);
}

/* Takes the result of a case that compares devices, and writes them all once the last has come. */
static void hold_for_vote(Recorder *recorder, const Case *test, CaseRecord *result)
{
    GPtrArray *results = g_hash_table_lookup(recorder->held, test);
    if (!results)
        g_hash_table_insert(recorder->held, (Case *)test, results = record_list_new());
    g_ptr_array_add(results, result);
    if (results->len < recorder->devices->len)
        return;
    agreement_decide(test, results);
    for (unsigned i = 0; i < recorder->devices->len; i++) {
        const FoundDevice *device = recorder->devices->pdata[i];
        for (unsigned k = 0; k < results->len && !was_recorded(recorder, device, test); k++) {
            CaseRecord *record = results->pdata[k];
            if (strcmp(record->device, device->id) == 0)
                write_case(recorder, device, test, record);
        }
    }
    g_hash_table_remove(recorder->held, test);
}

void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test,
                   CaseRecord *result)
{
    recorder->done++;
    set_subject(recorder, device, test, result);
    if (test->compares_devices) {
        hold_for_vote(recorder, test, result);
    } else {
        write_case(recorder, device, test, result);
        record_free(result);
    }
}

void recorder_run_error(Recorder *recorder, RunError *error)
{
    if (recorder->expectations)
        expectations_annotate_run_error(recorder->expectations, error);
    g_autofree char *stem = g_strdup(error->name);
    for (unsigned number = 2; g_hash_table_contains(recorder->run_error_names, error->name);
         number++)
        field_printf(&error->name, "%s (%u)", stem, number);
    g_hash_table_add(recorder->run_error_names, g_strdup(error->name));
    if (error->built) {
        g_autofree char *repro =
            command_for_repro(recorder->settings, error->result.device, error->name);
        field_set(&error->result.repro, repro);
    }
    print_problem(recorder, &error->result, NULL, error->name);
    fflush(stdout);
    recorder_write(recorder, RECORD_RUN_ERROR, error);
}

void recorder_stop(Recorder *recorder, const char *reason)
{
    g_autoptr(EndRecord) stop = record_new(&end_record_type);
    field_set(&stop->reason, reason);
    recorder_write(recorder, RECORD_STOP, stop);
}

void recorder_abort(Recorder *recorder, GError *error)
{
    recorder_stop(recorder, error->message);
    g_clear_error(&recorder->error);
    recorder->error = error;
}

bool recorder_must_stop(const Recorder *recorder)
{
    unsigned limit = recorder->settings->max_fails;
    return recorder->error || (limit && recorder->unexpected >= limit);
}

void recorder_tick(Recorder *recorder)
{
    write_backgrounds(recorder, false);
    if (recorder->writer && !recorder->error)
        writer_sync(recorder->writer, &recorder->error);
    gint64 now = g_get_monotonic_time();
    if (recorder->results ||
        now - recorder->last_shown < (recorder->is_terminal ? 1 : 50) * G_USEC_PER_SEC / 5)
        return;
    recorder->last_shown = now;

    erase_progress(recorder);
    printf("%u of %u cases done, %u unexpected", recorder->done, recorder->planned,
           recorder->unexpected);
    if (recorder->work_done > 0) {
        double spent = (double)(now - recorder->started) / G_USEC_PER_SEC;
        long left = (long)(spent * MAX(recorder->work_planned / recorder->work_done - 1, 0));
        printf(", about %ld:%02ld left", left / 60, left % 60);
    }
    if (!recorder->is_terminal)
        putchar('\n');
    fflush(stdout);
}
