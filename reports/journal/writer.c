#include "reports/journal/writer.h"

#include "reports/journal/status.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct JournalWriter {
    char *path;
    int fd;
    off_t length;
    gint64 unsaved_since; /* 0 while everything is on the disk */
};

bool file_failed(GError **error, const char *action, const char *path)
{
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot %s %s: %s", action,
                path, g_strerror(cause));
    return false;
}

JournalWriter *writer_open(const char *path, off_t length, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    char last = '\n';
    bool ready = fd >= 0 && ftruncate(fd, length) == 0 &&
                 (!length || pread(fd, &last, 1, length - 1) == 1) &&
                 (last == '\n' || write(fd, "\n", 1) == 1);
    if (ready)
        return g_memdup2(&(JournalWriter){ g_strdup(path), fd, length + (last != '\n') },
                         sizeof(JournalWriter));
    file_failed(error, length ? "write" : "create", path);
    if (fd >= 0)
        close(fd);
    return NULL;
}

char *record_line(RecordKind kind, const void *record)
{
    g_autoptr(json_t) line = json_pack("{ss}", "record", record_kind_names[kind]);
    g_autoptr(json_t) fields = record_to_json(record);
    /* The line of a case always starts with these keys, even if they have their default values. */
    if (kind == RECORD_CASE || kind == RECORD_PROGRESS)
        json_object_update_new(line, json_pack("{ss ss ss ss ss si si sf}", "device", "", "case",
                                               "", "status", status_names[STATUS_ERROR], "reason",
                                               "", "contract", "", "attempt", 1, "checked", 0,
                                               "seconds", 0.0));
    json_object_del(fields, "record");
    json_object_update(line, fields);
    return json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(9));
}

bool writer_append(JournalWriter *writer, RecordKind kind, const void *record, GError **error)
{
    g_autofree char *text = record_line(kind, record);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    if (strlen(line) > JOURNAL_LONGEST_LINE) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "cannot write %s: a %s record is longer than 1 MB", writer->path,
                    record_kind_names[kind]);
        return false;
    }
    return writer_append_lines(writer, line, error);
}

bool writer_append_plan(JournalWriter *writer, const char *device, const GPtrArray *names,
                        GError **error)
{
    /* Keeps each line short, however many cases there are. */
    enum { NAMES_PER_RECORD = 2000 };
    for (unsigned first = 0; first < names->len; first += NAMES_PER_RECORD) {
        g_autoptr(PlanRecord) plan = record_new(&plan_record_type);
        field_set(&plan->device, device);
        for (unsigned i = first; i < MIN(names->len, first + NAMES_PER_RECORD); i++)
            g_ptr_array_add(plan->cases, g_strdup(names->pdata[i]));
        if (!writer_append(writer, RECORD_PLAN, plan, error))
            return false;
    }
    return true;
}

bool writer_append_lines(JournalWriter *writer, const char *lines, GError **error)
{
    size_t length = strlen(lines);
    for (size_t done = 0; done < length;) {
        ssize_t written = write(writer->fd, lines + done, length - done);
        if (written < 0 && errno != EINTR) {
            file_failed(error, "write", writer->path);
            if (ftruncate(writer->fd, writer->length) != 0)
                g_prefix_error(error, "the last line is cut short: ");
            return false;
        }
        done += (size_t)MAX(written, 0);
    }
    writer->length += (off_t)length;
    if (!writer->unsaved_since)
        writer->unsaved_since = g_get_monotonic_time();
    return true;
}

/* A network file system may report a full disk only now. */
static bool save(JournalWriter *writer, GError **error)
{
    writer->unsaved_since = 0;
    return fdatasync(writer->fd) == 0 || errno == EINVAL ||
           file_failed(error, "write", writer->path);
}

bool writer_sync(JournalWriter *writer, GError **error)
{
    return !writer->unsaved_since ||
           g_get_monotonic_time() - writer->unsaved_since < G_USEC_PER_SEC || save(writer, error);
}

bool writer_close(JournalWriter *writer, GError **error)
{
    bool saved = save(writer, error);
    close(writer->fd);
    g_free(writer->path);
    g_free(writer);
    return saved;
}
