/* Writing results.jsonl: the only state of a run. docs/output.md describes its records. */
#pragma once

#include "reports/journal/status.h"

#define JOURNAL_NAME "results.jsonl"
enum { JOURNAL_FORMAT = 1, JOURNAL_LONGEST_LINE = 1000 * 1000 };

typedef struct Journal Journal;

/* Creates the file, or goes on after its first `length` bytes. */
Journal *journal_open(const char *path, off_t length, GError **error);
/* Writes one line that begins with "record": kind. A line that cannot be written whole is taken
 * back, so the file stays valid. */
bool journal_append(Journal *journal, const char *kind, json_t *fields, GError **error);
/* The `plan` records of one device. */
bool journal_append_plan(Journal *journal, const char *device, const GPtrArray *names,
                         GError **error);
/* Whole records, each with its newline. */
bool journal_append_lines(Journal *journal, const char *lines, GError **error);
/* Puts on the disk what has waited a second or more, so that a power cut loses little. */
bool journal_sync(Journal *journal, GError **error);
bool journal_close(Journal *journal, GError **error);

/* A record as the journal has it, without the newline. */
char *journal_line(const json_t *record);

/* Sets a G_FILE_ERROR from errno, and returns false. */
bool file_failed(GError **error, const char *action, const char *path);
