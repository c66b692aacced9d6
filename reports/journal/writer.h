/* Writes a journal, which is the only state of a run. */
#pragma once

#include "reports/journal/run_records.h"

typedef struct JournalWriter JournalWriter;

/* Creates the file, or goes on after its first `length` bytes. */
JournalWriter *writer_open(const char *path, off_t length, GError **error);
/* Writes the record as one line. If the line cannot be written whole, it is taken back, so that the
 * file stays valid. */
bool writer_append(JournalWriter *writer, RecordKind kind, const void *record, GError **error);
/* Writes the names of one device's cases as `plan` records. */
bool writer_append_plan(JournalWriter *writer, const char *device, const GPtrArray *names,
                        GError **error);
/* Writes whole lines, each with its newline. */
bool writer_append_lines(JournalWriter *writer, const char *lines, GError **error);
/* Saves to the disk what has waited for a second or more, so that a power cut loses little. */
bool writer_sync(JournalWriter *writer, GError **error);
bool writer_close(JournalWriter *writer, GError **error);

/* The record as a line of a journal, without the newline. */
char *record_line(RecordKind kind, const void *record);

/* Sets a G_FILE_ERROR from errno, and returns false. */
bool file_failed(GError **error, const char *action, const char *path);
