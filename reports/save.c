#include "reports/journal/journal.h"
#include "reports/journal/merge.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static bool append_all(Journal *journal, const char *kind, const GPtrArray *records, GError **error)
{
    for (unsigned i = 0; i < records->len; i++) {
        if (!journal_append(journal, kind, records->pdata[i], error))
            return false;
    }
    return true;
}

static bool append_plan(Journal *journal, const Run *run, const char *id, GError **error)
{
    unsigned count;
    const Result *results = run_results_of(run, id, &count);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(names, (char *)results[i].name);
    for (unsigned i = 0; i < run->unrun->len; i++) {
        const Planned *planned = &g_array_index(run->unrun, Planned, i);
        if (strcmp(planned->device, id) == 0)
            g_ptr_array_add(names, (char *)planned->name);
    }
    return journal_append_plan(journal, id, names, error);
}

static bool append_run(Journal *journal, const Run *run, GError **error)
{
    bool written = journal_append(journal, "run", run->header, error) &&
                   append_all(journal, "device", run->devices, error) &&
                   append_all(journal, "absent", run->absent, error) &&
                   append_all(journal, "accepted", run->accepted, error) &&
                   append_all(journal, "fault", run->faults, error);
    for (unsigned i = 0; written && i < run->devices->len; i++)
        written = append_plan(journal, run, record_text(run->devices->pdata[i], "id"), error);

    g_autoptr(GString) lines = g_string_new(NULL);
    for (unsigned i = 0; written && i < run->results->len; i++) {
        g_autofree char *line = run_line(run_result(run, i));
        g_string_append_c(g_string_append(lines, line), '\n');
        if (lines->len >= JOURNAL_LONGEST_LINE || i + 1 == run->results->len) {
            written = journal_append_lines(journal, lines->str, error);
            g_string_truncate(lines, 0);
        }
    }
    return written && (!run->complete || journal_append(journal, "end", NULL, error));
}

bool run_save(const Run *run, const char *path, GError **error)
{
    /* The draft gets a name that no file has. */
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY, 0666);
    if (fd < 0 || !g_close(fd, NULL))
        return file_failed(error, "create", path);
    Journal *journal = journal_open(draft, 0, error);
    if (!journal)
        return false;
    bool saved = append_run(journal, run, error);
    saved &= journal_close(journal, saved ? error : NULL);
    saved = saved && (g_rename(draft, path) == 0 || file_failed(error, "create", path));
    if (!saved)
        g_unlink(draft);
    return saved;
}
