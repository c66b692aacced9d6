/* The state of reading case files: where complaints point, and the files read so far. */
#pragma once

#include "suites/user/ceilings.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *path;    /* of the case file being read */
    GError *error;       /* the first complaint */
    GChecksum *checksum; /* of the case file, and of each file that it names */
    GHashTable *files;   /* by path, so that cases share an array */
    uint64_t held_bytes;
} Reader;

Reader reader_new(void);
void reader_clear(Reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* Keeps "path:line: message" as a usage error, unless there is one already, and returns false.
 * Line 0 stands for the whole file. */
G_GNUC_PRINTF(3, 4) bool refuse(Reader *reader, unsigned line, const char *message, ...);

/* Refuses a word that is none of `valid`, which ends with NULL, and names the nearest. */
bool refuse_word(Reader *reader, unsigned line, const char *kind, const char *word,
                 const char *const *valid);

/* Counts memory that stays in use against CEILING_TOTAL_BYTES. */
bool reader_hold(Reader *reader, unsigned line, uint64_t bytes);

/* The path of a file that the case file names. */
char *reader_locate(const Reader *reader, const char *name);

/* A regular file's contents, which the reader owns. */
GBytes *reader_file(Reader *reader, unsigned line, const char *path, size_t most_bytes);
