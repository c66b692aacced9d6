/* The state of reading case files: the current file, the first error, and the files read so far. */
#pragma once

#include "suites/user/limits.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *path;    /* of the case file being read */
    GError *error;       /* the first one */
    GChecksum *checksum; /* of the case file, and of each file that it names */
    GHashTable *files;   /* by path, so that cases share an array */
    GHashTable *members; /* of archives, unpacked: GBytes by "PATH:NAME" */
    uint64_t held_bytes;
} CaseReader;

CaseReader reader_new(void);
void reader_clear(CaseReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseReader, reader_clear)

/* Keeps "path:line: message" as a usage error, unless there is one already, and returns false. Line
 * 0 stands for the whole file. If the path is NULL too, only the message is kept. */
G_GNUC_PRINTF(3, 4) bool refuse(CaseReader *reader, unsigned line, const char *message, ...);

/* Refuses a word that is none of `valid`, which ends with NULL, and names the nearest. */
bool refuse_word(CaseReader *reader, unsigned line, const char *kind, const char *word,
                 const char *const *valid);

/* Counts memory that stays in use against CASE_MAX_TOTAL_BYTES. */
bool reader_hold(CaseReader *reader, unsigned line, uint64_t bytes);

/* The path of a file that the case file names. */
char *reader_locate(const CaseReader *reader, const char *name);

/* A regular file's contents, which the reader owns. */
GBytes *reader_file(CaseReader *reader, unsigned line, const char *path, size_t most_bytes);
/* A copy of a text file's contents, without a byte order mark, and with LF as its line end. */
char *reader_text(CaseReader *reader, unsigned line, const char *path);
