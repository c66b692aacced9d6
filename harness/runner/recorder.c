#include "harness/runner/recorder.h"

#include "harness/runner/agreement.h"
#include "harness/runner/required.h"
#include "harness/runner/rerun_command.h"

#include <unistd.h>

enum { SHOWN_LOG_LINES = 12 };

Recorder recorder_new(Journal *journal, const Settings *settings)
{
    gint64 now = g_get_monotonic_time();
    return (Recorder){
        .journal = journal,
        .results = journal ? NULL : json_object(),
        .settings = settings,
        .held = json_object(),
        .fault_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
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
    g_hash_table_unref(recorder->fault_names);
    g_hash_table_unref(recorder->judged_devices);
    json_decref(recorder->results);
    json_decref(recorder->held);
    g_clear_error(&recorder->error);
}

void recorder_write(Recorder *recorder, const char *kind, json_t *fields)
{
    if (recorder->journal && !recorder->error)
        journal_append(recorder->journal, kind, fields, &recorder->error);
    json_decref(fields);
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

/* `label` is NULL for the record's status. */
static void print_problem(const Recorder *recorder, const json_t *record, const char *label,
                          const char *subject)
{
    g_autofree char *status = g_ascii_strup(record_text(record, "status"), -1);
    g_autofree char *standing = standing_text(record);
    g_autofree char *details = record_details(record);
    erase_progress(recorder);
    printf("%-5s %s\n", label ? label : status, subject);
    print_indented(standing ? standing : "", G_MAXUINT);
    print_indented(details, G_MAXUINT);
    print_indented(record_text(record, "log"), SHOWN_LOG_LINES);
}

void recorder_resume(Recorder *recorder, const Run *earlier)
{
    recorder->earlier = earlier;
    for (unsigned i = 0; i < earlier->faults->len; i++)
        g_hash_table_add(recorder->fault_names,
                         g_strdup(record_text(earlier->faults->pdata[i], "name")));
    add_judged_devices(recorder->judged_devices, earlier);
}

static bool was_recorded(const Recorder *recorder, const FoundDevice *device, const Case *test)
{
    return recorder->earlier && run_find(recorder->earlier, device->id, test->name);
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

const json_t *recorder_swept(const Recorder *recorder, const FoundDevice *device, const Case *test)
{
    return recorder->earlier ? run_progress(recorder->earlier, device->id, test->name) : NULL;
}

void recorder_annotate(const Recorder *recorder, const FoundDevice *device, const Case *test,
                       json_t *result)
{
    if (recorder->expectations)
        expectations_annotate(recorder->expectations, device->record, test->name, result);
}

void recorder_progress(Recorder *recorder, const FoundDevice *device, const Case *test,
                       const json_t *range)
{
    json_t *record = json_pack("{ss ss}", "device", device->id, "case", test->name);
    json_object_update(record, (json_t *)range);
    recorder_write(recorder, "progress", record);
}

static void print_case(const Recorder *recorder, const json_t *record)
{
    static const char *const labels[STANDING_COUNT] = {
        [STANDING_KNOWN_FAILURE] = "KNOWN", [STANDING_WORSE] = "WORSE",
        [STANDING_LOST] = "LOST",           [STANDING_FIXED] = "FIXED",
        [STANDING_FLAKE] = "FLAKE",         [STANDING_KNOWN_FLAKE] = "KNOWN",
    };
    Standing standing = record_standing(record);
    g_autofree char *subject =
        g_strdup_printf("%s  on %s", record_text(record, "case"), record_text(record, "device"));
    if (standing == STANDING_KNOWN_FAILURE || standing == STANDING_KNOWN_FLAKE) {
        erase_progress(recorder);
        printf("%s %s: %s\n", labels[standing], subject, record_text(record, "reason"));
    } else if (standing != STANDING_CLEAN) {
        print_problem(recorder, record, labels[standing], subject);
    }
    fflush(stdout);
}

static void write_case(Recorder *recorder, const FoundDevice *device, const Case *test,
                       json_t *result)
{
    json_t *record =
        json_pack("{ss ss ss ss ss si si sf}", "device", device->id, "case", test->name, "status",
                  "", "reason", "", "contract", contract_for(recorder->settings, device), "attempt",
                  1, "checked", 0, "seconds", 0.0);
    json_object_update(record, result);
    if (recorder->results) {
        json_object_set_new(recorder->results, device->id, record);
        return;
    }
    recorder_annotate(recorder, device, test, record);
    if (status_is_judged(record_status(record)))
        g_hash_table_add(recorder->judged_devices, (char *)device->id);
    if (status_is_bad(record_status(record)) || record_count(record, "deviates")) {
        g_autofree char *again = command_again(recorder->settings, device, test, record);
        g_autofree char *repro = command_for_repro(recorder->settings, device->id, test->name);
        json_object_set_new(record, "again", text_json(again));
        json_object_set_new(record, "repro", text_json(repro));
    } else {
        json_object_del(record, "kernel");
    }
    recorder->unexpected += record_is_unexpected(record);
    print_case(recorder, record);
    recorder_write(recorder, "case", record);
}

void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test, json_t *result)
{
    recorder->done++;
    if (!test->compares_devices) {
        write_case(recorder, device, test, result);
        json_decref(result);
        return;
    }
    if (!json_object_get(recorder->held, test->name))
        json_object_set_new(recorder->held, test->name, json_object());
    json_t *results = json_object_get(recorder->held, test->name);
    json_object_set_new(results, device->id, result);
    if (json_object_size(results) < recorder->devices->len)
        return;
    user_settle(test, results);
    for (unsigned i = 0; i < recorder->devices->len; i++) {
        const FoundDevice *each = recorder->devices->pdata[i];
        if (!was_recorded(recorder, each, test))
            write_case(recorder, each, test, json_object_get(results, each->id));
    }
    json_object_del(recorder->held, test->name);
}

void recorder_fault(Recorder *recorder, json_t *fault)
{
    if (recorder->expectations)
        expectations_annotate_fault(recorder->expectations, fault);
    char *name = g_strdup(record_text(fault, "name"));
    for (unsigned number = 2; g_hash_table_contains(recorder->fault_names, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s (%u)", record_text(fault, "name"), number);
    }
    g_hash_table_add(recorder->fault_names, name);
    json_object_set_new(fault, "name", json_string(name));
    if (json_object_get(fault, "built")) {
        g_autofree char *repro =
            command_for_repro(recorder->settings, record_text(fault, "device"), name);
        json_object_set_new(fault, "repro", text_json(repro));
    }
    print_problem(recorder, fault, NULL, name);
    fflush(stdout);
    recorder_write(recorder, "fault", fault);
}

void recorder_abort(Recorder *recorder, GError *error)
{
    recorder_write(recorder, "stop", json_pack("{so}", "reason", text_json(error->message)));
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
    if (recorder->journal && !recorder->error)
        journal_sync(recorder->journal, &recorder->error);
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
