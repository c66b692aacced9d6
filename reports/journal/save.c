#include "reports/journal/save.h"

#include "reports/journal/writer.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static bool append_all(JournalWriter *writer, RecordKind kind, const GPtrArray *records,
                       GError **error)
{
    for (unsigned i = 0; i < records->len; i++) {
        if (!writer_append(writer, kind, records->pdata[i], error))
            return false;
    }
    return true;
}

static bool append_plan(JournalWriter *writer, const Journal *journal, const char *id,
                        GError **error)
{
    unsigned count;
    const CaseSummary *results = journal_results_of(journal, id, &count);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(names, (char *)results[i].name);
    for (unsigned i = 0; i < journal->missing->len; i++) {
        const CaseKey *planned = &g_array_index(journal->missing, CaseKey, i);
        if (strcmp(planned->device, id) == 0)
            g_ptr_array_add(names, (char *)planned->name);
    }
    return writer_append_plan(writer, id, names, error);
}

static bool append_journal(JournalWriter *writer, const Journal *journal, GError **error)
{
    bool written = writer_append(writer, RECORD_RUN, journal->header, error) &&
                   append_all(writer, RECORD_DEVICE, journal->devices, error) &&
                   append_all(writer, RECORD_ABSENT, journal->absent, error) &&
                   append_all(writer, RECORD_ACCEPTED, journal->accepted, error) &&
                   append_all(writer, RECORD_RUN_ERROR, journal->run_errors, error);
    for (unsigned i = 0; written && i < journal->devices->len; i++)
        written = append_plan(writer, journal, journal_device_at(journal, i)->id, error);

    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; written && i < journal->results->len; i++) {
        g_autofree char *line = summary_line(journal_result(journal, i));
        g_string_append_c(g_string_append(lines, line), '\n');
        if (lines->len >= JOURNAL_LONGEST_LINE || i + 1 == journal->results->len) {
            written = writer_append_lines(writer, lines->str, error);
            g_string_truncate(lines, 0);
        }
    }
    for (unsigned i = 0; written && i < journal->backgrounds->len; i++) {
        BackgroundRecord *record =
            summary_background(&g_array_index(journal->backgrounds, CaseSummary, i));
        written = writer_append(writer, RECORD_BACKGROUND, record, error);
        record_free(record);
    }
    g_autoptr(EndRecord) end = record_new(&end_record_type);
    return written && (!journal->complete || writer_append(writer, RECORD_END, end, error));
}

bool journal_save(const Journal *journal, const char *path, GError **error)
{

    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (fd < 0 || !g_close(fd, NULL))
        return file_failed(error, "create", path);
    JournalWriter *writer = writer_open(temporary, 0, error);
    if (!writer)
        return false;
    bool saved = append_journal(writer, journal, error);
    saved &= writer_close(writer, saved ? error : NULL);
    saved = saved && (g_rename(temporary, path) == 0 || file_failed(error, "create", path));
    if (!saved)
        g_unlink(temporary);
    return saved;
}
