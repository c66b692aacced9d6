#include "reports/journal/explain.h"

void explain_failure(CaseRecord *record)
{
    g_autoptr(GString) reason = g_string_new(NULL);
    g_autofree char *forbidden = text_count(record->forbidden);
    g_autofree char *checked = text_count(record->checked);
    g_autofree char *unwritten = text_count(record->unwritten);
    g_autofree char *stray = text_count(record->stray_bytes);
    if (record->forbidden)
        g_string_append_printf(reason, "%s of %s values forbidden", forbidden, checked);
    if (record->unwritten)
        g_string_append_printf(reason, ", %s of them never written", unwritten);
    if (record->stray_bytes)
        g_string_append_printf(reason, "%sstray writes changed %s bytes, the first at %s",
                               reason->len ? "; " : "", stray, record->stray_place);
    field_set(&record->reason, reason->str);
}

void explain_mismatch(GString *text, const MismatchRecord *mismatch)
{
    g_string_append_printf(text, "%s = %s, exact %s", mismatch->what, mismatch->got,
                           mismatch->exact);
    if (mismatch->ulp > 0)
        g_string_append_printf(text, ": %.4g ulp off", mismatch->ulp);
    if (*mismatch->allowed)
        g_string_append_printf(text, "\n  allowed: %s", mismatch->allowed);
    if (*mismatch->bound)
        g_string_append_printf(text, " (%s)", mismatch->bound);
    g_string_append_c(text, '\n');
}

static void append_mismatches(GString *text, const GPtrArray *mismatches)
{
    for (unsigned i = 0; i < mismatches->len; i++)
        explain_mismatch(text, mismatches->pdata[i]);
    const MismatchRecord *first = first_mismatch(mismatches);
    if (first && *first->clause)
        g_string_append_printf(text, "clause: %s\n", first->clause);
}

char *explain_result(const CaseRecord *record)
{
    GString *text = g_string_new(NULL);
    if (*record->reason)
        g_string_append_printf(text, "%s\n", record->reason);
    append_mismatches(text, record->worst);
    /* A flake may have crashed in one attempt and given wrong values in another. */
    for (unsigned i = 0; i < record->attempts->len; i++)
        append_mismatches(text, ((const CaseRecord *)record->attempts->pdata[i])->worst);
    if (record->deviates && !status_is_bad(record->status)) {
        g_autofree char *count = text_count(record->deviates);
        g_string_append_printf(text, "%s values are legal but deviate; the furthest:\n", count);
        append_mismatches(text, record->deviating);
    }
    if (*record->again)
        g_string_append_printf(text, "again: %s\n", record->again);
    if (*record->repro)
        g_string_append_printf(text, "reproducer: %s\n", record->repro);
    return g_string_free(text, false);
}
