#include "reports/journal/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct Journal {
    char *path;
    int fd;
    off_t length;
    gint64 unsaved_since; /* 0 while all is on the disk */
};

bool file_failed(GError **error, const char *action, const char *path)
{
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot %s %s: %s", action,
                path, g_strerror(cause));
    return false;
}

Journal *journal_open(const char *path, off_t length, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    char last = '\n';
    bool ready = fd >= 0 && ftruncate(fd, length) == 0 &&
                 (!length || pread(fd, &last, 1, length - 1) == 1) &&
                 (last == '\n' || write(fd, "\n", 1) == 1);
    if (ready)
        return g_memdup2(&(Journal){ g_strdup(path), fd, length + (last != '\n') },
                         sizeof(Journal));
    file_failed(error, length ? "write" : "create", path);
    if (fd >= 0)
        close(fd);
    return NULL;
}

char *journal_line(const json_t *record)
{
    return json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(9));
}

bool journal_append(Journal *journal, const char *kind, json_t *fields, GError **error)
{
    g_autoptr(json_t) record = json_pack("{ss}", "record", kind);
    json_object_update_missing(record, fields);
    g_autofree char *text = journal_line(record);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    if (strlen(line) > JOURNAL_LONGEST_LINE) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "cannot write %s: a %s record is longer than 1 MB", journal->path, kind);
        return false;
    }
    return journal_append_lines(journal, line, error);
}

bool journal_append_plan(Journal *journal, const char *device, const GPtrArray *names,
                         GError **error)
{
    /* Keeps each line short, however many cases there are. */
    enum { NAMES_PER_RECORD = 2000 };
    for (unsigned first = 0; first < names->len; first += NAMES_PER_RECORD) {
        json_t *cases = json_array();
        for (unsigned i = first; i < MIN(names->len, first + NAMES_PER_RECORD); i++)
            json_array_append_new(cases, json_string(names->pdata[i]));
        g_autoptr(json_t) record = json_pack("{ss so}", "device", device, "cases", cases);
        if (!journal_append(journal, "plan", record, error))
            return false;
    }
    return true;
}

bool journal_append_lines(Journal *journal, const char *lines, GError **error)
{
    size_t length = strlen(lines);
    for (size_t done = 0; done < length;) {
        ssize_t written = write(journal->fd, lines + done, length - done);
        if (written < 0 && errno != EINTR) {
            file_failed(error, "write", journal->path);
            if (ftruncate(journal->fd, journal->length) != 0)
                g_prefix_error(error, "the last line is cut short: ");
            return false;
        }
        done += (size_t)MAX(written, 0);
    }
    journal->length += (off_t)length;
    if (!journal->unsaved_since)
        journal->unsaved_since = g_get_monotonic_time();
    return true;
}

/* A network file system may report a full disk only now. */
static bool save(Journal *journal, GError **error)
{
    journal->unsaved_since = 0;
    return fdatasync(journal->fd) == 0 || errno == EINVAL ||
           file_failed(error, "write", journal->path);
}

bool journal_sync(Journal *journal, GError **error)
{
    return !journal->unsaved_since ||
           g_get_monotonic_time() - journal->unsaved_since < G_USEC_PER_SEC || save(journal, error);
}

bool journal_close(Journal *journal, GError **error)
{
    bool saved = save(journal, error);
    close(journal->fd);
    g_free(journal->path);
    g_free(journal);
    return saved;
}
