#include "harness/recorder.h"

#include <unistd.h>

enum { SHOWN_LOG_LINES = 12 };

Recorder recorder_new(Journal *journal, const Settings *settings)
{
    gint64 now = g_get_monotonic_time();
    return (Recorder){
        .journal = journal,
        .results = journal ? NULL : json_object(),
        .settings = settings,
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

static void print_problem(const Recorder *recorder, const json_t *record, const char *subject)
{
    g_autofree char *status = g_ascii_strup(record_text(record, "status"), -1);
    g_autofree char *details = record_details(record);
    erase_progress(recorder);
    printf("%-5s %s\n", status, subject);
    print_indented(details, G_MAXUINT);
    print_indented(record_text(record, "log"), SHOWN_LOG_LINES);
}

static void append_word(GString *command, const char *word)
{
    bool is_plain = !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

/* The command that runs just this case on the same inputs. */
static char *command_again(const Settings *settings, const FoundDevice *device, const Case *test,
                           Status status)
{
    GString *command = g_string_new("gpuconform run");
    g_autofree char *name = g_regex_escape_string(test->name, -1);
    g_string_append_printf(command, " -d '^%s$' -t '^%s$'", device->id, name);
    for (unsigned i = 0; i < settings->drivers->len; i++) {
        g_autofree char *driver =
            driver_choice_text(&g_array_index(settings->drivers, DriverChoice, i));
        g_string_append(command, " --driver");
        append_word(command, driver);
    }
    if (settings->depth != DEPTH_QUICK)
        g_string_append_printf(command, " --depth %s", depth_names[settings->depth]);
    if (settings->range.first || settings->range.last != UINT32_MAX)
        g_string_append_printf(command, " --range 0x%x:0x%x", (unsigned)settings->range.first,
                               (unsigned)settings->range.last);
    if (!settings->batch)
        g_string_append(command, " --no-batch");
    if (status == STATUS_TIMEOUT)
        g_string_append_printf(command, " --timeout %g", settings->timeout);
    for (char **lacking = settings->without; lacking && *lacking; lacking++)
        g_string_append_printf(command, " --without %s", *lacking);
    if (settings->contract)
        g_string_append_printf(command, " --contract %s", settings->contract->name);
    g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT, settings->seed);
    return g_string_free(command, false);
}

void recorder_case(Recorder *recorder, const FoundDevice *device, const Case *test, json_t *result)
{
    json_t *record =
        json_pack("{ss ss ss ss ss si si sf}", "device", device->id, "case", test->name, "status",
                  "", "reason", "", "contract", contract_for(recorder->settings, device), "attempt",
                  1, "checked", 0, "seconds", 0.0);
    json_object_update_new(record, result);
    if (recorder->results) {
        json_object_set_new(recorder->results, device->id, record);
        return;
    }
    recorder->done++;
    if (record_status(record) == STATUS_PASS || record_status(record) == STATUS_FAIL)
        g_hash_table_add(recorder->judged_devices, (char *)device->id);
    if (status_is_bad(record_status(record))) {
        g_autofree char *again =
            command_again(recorder->settings, device, test, record_status(record));
        g_autofree char *subject = g_strdup_printf("%s  on %s", test->name, device->id);
        json_object_set_new(record, "again", text_json(again));
        print_problem(recorder, record, subject);
        fflush(stdout);
        recorder->bad++;
    }
    recorder_write(recorder, "case", record);
}

void recorder_fault(Recorder *recorder, json_t *fault)
{
    char *name = g_strdup(record_text(fault, "name"));
    for (unsigned number = 2; g_hash_table_contains(recorder->fault_names, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s (%u)", record_text(fault, "name"), number);
    }
    g_hash_table_add(recorder->fault_names, name);
    json_object_set_new(fault, "name", json_string(name));
    print_problem(recorder, fault, name);
    fflush(stdout);
    recorder_write(recorder, "fault", fault);
}

void recorder_show_progress(Recorder *recorder)
{
    gint64 now = g_get_monotonic_time();
    if (recorder->results ||
        now - recorder->last_shown < (recorder->is_terminal ? 1 : 50) * G_USEC_PER_SEC / 5)
        return;
    recorder->last_shown = now;

    erase_progress(recorder);
    printf("%u of %u cases done, %u went wrong", recorder->done, recorder->planned, recorder->bad);
    if (recorder->work_done > 0) {
        double spent = (double)(now - recorder->started) / G_USEC_PER_SEC;
        long left = (long)(spent * MAX(recorder->work_planned / recorder->work_done - 1, 0));
        printf(", about %ld:%02ld left", left / 60, left % 60);
    }
    if (!recorder->is_terminal)
        putchar('\n');
    fflush(stdout);
}
