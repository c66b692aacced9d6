#include "harness/patterns.h"

#include "harness/commands.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    char *option;
    char *text;
    pcre2_code *code;
    pcre2_match_data *match;
};

static void pattern_free(void *data)
{
    Pattern *pattern = data;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    g_free(pattern->option);
    g_free(pattern->text);
    g_free(pattern);
}

static const char *describe(int status)
{
    static PCRE2_UCHAR message[256];
    pcre2_get_error_message(status, message, sizeof message);
    return (const char *)message;
}

bool patterns_compile(Patterns **patterns, const char *option, GStrv texts, GError **error)
{
    *patterns = g_ptr_array_new_with_free_func(pattern_free);
    for (; texts && *texts; texts++) {
        int status;
        PCRE2_SIZE offset;
        pcre2_code *code =
            pcre2_compile((PCRE2_SPTR)*texts, PCRE2_ZERO_TERMINATED, 0, &status, &offset, NULL);
        if (!code) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        "%s: bad pattern '%s': %s at offset %zu", option, *texts, describe(status),
                        offset);
            return false;
        }
        Pattern pattern = { g_strdup(option), g_strdup(*texts), code,
                            pcre2_match_data_create(1, NULL) };
        g_ptr_array_add(*patterns, g_memdup2(&pattern, sizeof pattern));
    }
    return true;
}

bool pattern_matches(const Pattern *pattern, const char *subject)
{
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->match, NULL);
    /* Taking a pattern that gave up as "no match" would drop cases without a word. */
    if (status < PCRE2_ERROR_NOMATCH)
        exit(complain(EXIT_USAGE, "%s: bad pattern '%s': %s on '%s'", pattern->option,
                      pattern->text, describe(status), subject));
    return status >= 0;
}

bool patterns_match(const Patterns *patterns, const char *subject)
{
    for (unsigned i = 0; i < patterns->len; i++) {
        if (pattern_matches(patterns->pdata[i], subject))
            return true;
    }
    return false;
}

bool pattern_matches_any(const Pattern *pattern, const GPtrArray *subjects)
{
    for (unsigned i = 0; i < subjects->len; i++) {
        if (pattern_matches(pattern, subjects->pdata[i]))
            return true;
    }
    return false;
}

const Pattern *patterns_find_unmatched(const Patterns *patterns, const GPtrArray *subjects)
{
    for (unsigned i = 0; i < patterns->len; i++) {
        if (!pattern_matches_any(patterns->pdata[i], subjects))
            return patterns->pdata[i];
    }
    return NULL;
}

bool patterns_may_match(const Patterns *patterns, const char *beginning)
{
    for (unsigned i = 0; i < patterns->len; i++) {
        const Pattern *pattern = patterns->pdata[i];
        uint32_t options = 0;
        pcre2_pattern_info(pattern->code, PCRE2_INFO_ALLOPTIONS, &options);
        /* PCRE2 also counts a leading .* as anchored; that gives a partial match. */
        if (!(options & PCRE2_ANCHORED) ||
            pcre2_match(pattern->code, (PCRE2_SPTR)beginning, PCRE2_ZERO_TERMINATED, 0,
                        PCRE2_PARTIAL_HARD, pattern->match, NULL) != PCRE2_ERROR_NOMATCH)
            return true;
    }
    return false;
}

const char *pattern_text(const Pattern *pattern)
{
    return pattern->text;
}
