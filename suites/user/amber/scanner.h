/* Splits a script into words. After the first error, or the first thing that gpuconform lacks, the
 * text seems to have ended and nothing more is refused, so a parser need not check each call. */
#pragma once

#include "base/dtype.h"
#include "suites/user/reader.h"

typedef struct {
    CaseReader *reader;
    const char *at;
    unsigned line;
    GStringChunk *strings; /* owns each word and block that is returned */
    size_t words, bytes;   /* that were read, with each round of a REPEAT counted */
    const char *lack;      /* what the script needs that gpuconform does not have, or NULL */
    unsigned lack_line;
} Scanner;

static inline bool scan_goes_on(const Scanner *scanner)
{
    return !scanner->reader->error && !scanner->lack;
}

/* These two end the reading, and return false. `what` completes "the script needs ...". */
G_GNUC_PRINTF(2, 3) bool scan_refuse(Scanner *scanner, const char *message, ...);
G_GNUC_PRINTF(2, 3) bool scan_lacks(Scanner *scanner, const char *what, ...);

/* Counts bytes against CASE_MAX_EXPANDED_BYTES. Those of the script's text count by themselves. */
bool scan_spend(Scanner *scanner, size_t bytes);

/* Moves to the next word, on this line or a later one. Returns false if there is none. */
bool scan_more(Scanner *scanner);
/* The same within a block that starts at `line`. It takes the block's END, and returns false. */
bool scan_more_in(Scanner *scanner, const char *block, unsigned line);

/* The rest stay on the line, which a backslash continues. `what` names the word in a message. */

bool scan_has_word(Scanner *scanner);
bool scan_has_number(Scanner *scanner);
/* Takes the next word only if it is this one. */
bool scan_take(Scanner *scanner, const char *word);
bool scan_require(Scanner *scanner, const char *word);
/* Returns "" if there is none. */
const char *scan_word(Scanner *scanner, const char *what);
/* The index of the word among `words`, which are separated by spaces; or -1. */
int scan_choose(Scanner *scanner, const char *what, const char *words);
/* Returns `least` after an error. */
uint32_t scan_count(Scanner *scanner, const char *what, uint32_t least, uint32_t most);
double scan_real(Scanner *scanner, const char *what);
/* Wraps to 64 bits. */
uint64_t scan_integer(Scanner *scanner);
/* Refuses any word that is left on the line. */
bool scan_end(Scanner *scanner);

/* Moves to the first match of the pattern, if there is one. */
bool scan_skip_to(Scanner *scanner, const char *pattern);
/* Takes the lines after this one, up to the first match of the pattern, or else all of them. */
const char *scan_text(Scanner *scanner, const char *end_pattern);
