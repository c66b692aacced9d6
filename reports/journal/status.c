#include "reports/journal/status.h"

const char *const status_names[STATUS_COUNT] = {
    "pass", "fail", "skip", "compiled", "error", "crash", "timeout",
};

bool status_from_name(const char *name, Status *status)
{
    for (Status each = 0; each < STATUS_COUNT; each++) {
        if (strcmp(name, status_names[each]) == 0) {
            *status = each;
            return true;
        }
    }
    return false;
}

Status record_status(const json_t *record)
{
    Status status = STATUS_ERROR;
    status_from_name(record_text(record, "status"), &status);
    return status;
}

void record_extend_reason(json_t *record, const char *addition)
{
    json_object_set_new(record, "reason",
                        json_sprintf("%s; %s", record_text(record, "reason"), addition));
}

json_t *failure_reason(const json_t *record)
{
    g_autoptr(GString) reason = g_string_new(NULL);
    g_autofree char *forbidden = text_count(record_count(record, "forbidden"));
    g_autofree char *checked = text_count(record_count(record, "checked"));
    g_autofree char *unwritten = text_count(record_count(record, "unwritten"));
    g_autofree char *stray = text_count(record_count(record, "stray_bytes"));
    if (record_count(record, "forbidden"))
        g_string_append_printf(reason, "%s of %s values forbidden", forbidden, checked);
    if (record_count(record, "unwritten"))
        g_string_append_printf(reason, ", %s of them never written", unwritten);
    if (record_count(record, "stray_bytes"))
        g_string_append_printf(reason, "%sstray writes changed %s bytes, the first at %s",
                               reason->len ? "; " : "", stray, record_text(record, "stray_place"));
    return json_string(reason->str);
}

static void append_example(GString *text, const json_t *example)
{
    g_string_append_printf(text, "%s = %s, exact %s", record_text(example, "what"),
                           record_text(example, "got"), record_text(example, "exact"));
    const json_t *ulp = json_object_get(example, "ulp");
    if (json_number_value(ulp) > 0)
        g_string_append_printf(text, ": %.4g ulp off", json_number_value(ulp));
    if (*record_text(example, "allowed"))
        g_string_append_printf(text, "\n  allowed: %s", record_text(example, "allowed"));
    if (*record_text(example, "bound"))
        g_string_append_printf(text, " (%s)", record_text(example, "bound"));
    g_string_append_c(text, '\n');
}

static void append_examples(GString *text, const json_t *examples)
{
    for (size_t i = 0; i < json_array_size(examples); i++)
        append_example(text, json_array_get(examples, i));
    const char *clause = record_text(json_array_get(examples, 0), "clause");
    if (*clause)
        g_string_append_printf(text, "clause: %s\n", clause);
}

char *record_details(const json_t *record)
{
    GString *text = g_string_new(NULL);
    if (*record_text(record, "reason"))
        g_string_append_printf(text, "%s\n", record_text(record, "reason"));
    append_examples(text, json_object_get(record, "worst"));
    /* A flake may have crashed in one attempt and given wrong values in another. */
    const json_t *attempts = json_object_get(record, "attempts");
    for (size_t i = 0; i < json_array_size(attempts); i++)
        append_examples(text, json_object_get(json_array_get(attempts, i), "worst"));
    if (record_count(record, "deviates") && !status_is_bad(record_status(record))) {
        g_autofree char *count = text_count(record_count(record, "deviates"));
        g_string_append_printf(text, "%s values are legal but deviate; the furthest:\n", count);
        append_examples(text, json_object_get(record, "deviating"));
    }
    if (*record_text(record, "again"))
        g_string_append_printf(text, "again: %s\n", record_text(record, "again"));
    if (*record_text(record, "repro"))
        g_string_append_printf(text, "reproducer: %s\n", record_text(record, "repro"));
    return g_string_free(text, false);
}
