#include "suites/user/amber/scanner.h"

#include <errno.h>
#include <math.h>

#define BLANKS " \t\r\f\v"
/* Each of these is a word by itself, as in "0:1" and "1%, 2%". */
#define PUNCTUATION ",:%"

bool scan_refuse(Scanner *scanner, const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    g_autofree char *text = g_strdup_vprintf(message, arguments);
    va_end(arguments);
    return scan_goes_on(scanner) && refuse(scanner->reader, scanner->line, "%s", text);
}

bool scan_lacks(Scanner *scanner, const char *what, ...)
{
    va_list arguments;
    va_start(arguments, what);
    g_autofree char *text = g_strdup_vprintf(what, arguments);
    va_end(arguments);
    if (scan_goes_on(scanner)) {
        scanner->lack = g_string_chunk_insert(scanner->strings, text);
        scanner->lack_line = scanner->line;
    }
    return false;
}

bool scan_spend(Scanner *scanner, size_t bytes)
{
    scanner->bytes += bytes;
    if (scanner->bytes > CASE_MAX_EXPANDED_BYTES)
        scan_refuse(
            scanner,
            "with its REPEATs, files and push constants, the script passes the limit of %d MiB",
            CASE_MAX_EXPANDED_BYTES >> 20);
    return scan_goes_on(scanner);
}

static void advance(Scanner *scanner, size_t length)
{
    for (const char *end = scanner->at + length; scanner->at < end; scanner->at++)
        scanner->line += *scanner->at == '\n' && scanner->at[1];
    scan_spend(scanner, length);
}

bool scan_has_word(Scanner *scanner)
{
    while (scan_goes_on(scanner)) {
        advance(scanner, strspn(scanner->at, BLANKS));
        const char *at = scanner->at;
        if (*at == '#')
            advance(scanner, strcspn(at, "\n"));
        else if (*at == '\\' && at[1 + strspn(at + 1, BLANKS)] == '\n')
            advance(scanner, strcspn(at, "\n") + 1);
        else
            return *at && *at != '\n';
    }
    return false;
}

bool scan_has_number(Scanner *scanner)
{
    return scan_has_word(scanner) && strchr(G_CSET_DIGITS "-.", *scanner->at);
}

bool scan_more(Scanner *scanner)
{
    while (!scan_has_word(scanner) && scan_goes_on(scanner) && *scanner->at)
        advance(scanner, 1);
    return scan_has_word(scanner);
}

bool scan_more_in(Scanner *scanner, const char *block, unsigned line)
{
    if (scan_more(scanner))
        return !scan_take(scanner, "END");
    scanner->line = line;
    return scan_refuse(scanner, "the %s has no END", block);
}

/* A name may hold any character but a blank, so only a number ends early. */
static size_t word_length(Scanner *scanner)
{
    if (strchr(PUNCTUATION, *scanner->at))
        return 1;
    return strcspn(scanner->at, scan_has_number(scanner) ? BLANKS PUNCTUATION "#\n" : BLANKS "\n");
}

const char *scan_word(Scanner *scanner, const char *what)
{
    if (!scan_has_word(scanner)) {
        scan_refuse(scanner, "%s is missing", what);
        return "";
    }
    if (++scanner->words > CASE_MAX_NODES)
        scan_refuse(scanner, "with its REPEATs expanded, the script passes the limit of %d words",
                    CASE_MAX_NODES);
    const char *start = scanner->at;
    size_t quoted = *start == '"' ? strcspn(start + 1, "\"\n") : 0;
    bool is_quoted = quoted && start[1 + quoted] == '"';
    size_t length = is_quoted ? quoted : word_length(scanner);
    advance(scanner, is_quoted ? length + 2 : length);
    return g_string_chunk_insert_len(scanner->strings, start + is_quoted, (gssize)length);
}

bool scan_take(Scanner *scanner, const char *word)
{
    return scan_has_word(scanner) && strncmp(scanner->at, word, strlen(word)) == 0 &&
           word_length(scanner) == strlen(word) && *scan_word(scanner, word);
}

bool scan_require(Scanner *scanner, const char *word)
{
    return scan_take(scanner, word) ||
           scan_refuse(scanner, "expected %s, not '%.80s'", word, scan_word(scanner, word));
}

int scan_choose(Scanner *scanner, const char *what, const char *words)
{
    g_autofree char *subject = g_strconcat("the ", what, NULL);
    const char *word = scan_word(scanner, subject);
    g_auto(GStrv) valid = g_strsplit(words, " ", -1);
    for (int i = 0; valid[i] && scan_goes_on(scanner); i++) {
        if (strcmp(valid[i], word) == 0)
            return i;
    }
    if (scan_goes_on(scanner))
        refuse_word(scanner->reader, scanner->line, what, word, (const char *const *)valid);
    return -1;
}

/* A leading zero does not make a number octal. */
static bool parse_integer(const char *word, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = g_ascii_strtoull(word, &end, g_str_has_prefix(word, "0x") ? 16 : 10);
    return *word && !*end && !errno;
}

static bool parse_real(const char *word, double *value)
{
    char *end;
    *value = g_ascii_strtod(word, &end);
    return *word && !*end && end - word <= CASE_MAX_NUMBER;
}

uint32_t scan_count(Scanner *scanner, const char *what, uint32_t least, uint32_t most)
{
    const char *word = scan_word(scanner, what);
    uint64_t value;
    if (parse_integer(word, &value) && value >= least && value <= most)
        return (uint32_t)value;
    scan_refuse(scanner, "%s must be a whole number from %u to %u, not '%.80s'", what, least, most,
                word);
    return least;
}

double scan_real(Scanner *scanner, const char *what)
{
    const char *word = scan_word(scanner, what);
    double value;
    if (!parse_real(word, &value))
        scan_refuse(scanner, "%s must be a number, not '%.80s'", what, word);
    /* Without a point it is an integer, which has only one zero. */
    return strcmp(word, "-0") == 0 ? 0 : value;
}

uint64_t scan_integer(Scanner *scanner)
{
    const char *word = scan_word(scanner, "a value");
    uint64_t value;
    if (parse_integer(word, &value))
        return value;
    scan_refuse(scanner, "a value must be an integer, not '%.80s'", word);
    return 0;
}

bool scan_end(Scanner *scanner)
{
    return scan_has_word(scanner)
               ? scan_refuse(scanner, "unexpected '%.80s'", scan_word(scanner, "a word"))
               : scan_goes_on(scanner);
}

bool scan_skip_to(Scanner *scanner, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int length = 0;
    bool is_found = g_regex_match(regex, scanner->at, 0, &match) &&
                    g_match_info_fetch_pos(match, 0, &length, NULL);
    advance(scanner, (size_t)length);
    return is_found;
}

const char *scan_text(Scanner *scanner, const char *end_pattern)
{
    if (!scan_end(scanner))
        return "";
    advance(scanner, *scanner->at == '\n');
    const char *start = scanner->at;
    if (!scan_skip_to(scanner, end_pattern))
        advance(scanner, strlen(start));
    return g_string_chunk_insert_len(scanner->strings, start, scanner->at - start);
}
