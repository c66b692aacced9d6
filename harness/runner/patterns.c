#include "harness/runner/patterns.h"

#include "harness/runner/complain.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    char *option;
    char *text;
    pcre2_code *code;
    pcre2_match_data *match;
};

void pattern_free(Pattern *pattern)
{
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

static Pattern *pattern_new(const char *option, const char *text, uint32_t flags, GError **error)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags, &status, &offset, NULL);
    if (!code) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s: bad pattern '%s': %s at offset %zu", option, text, describe(status),
                    offset);
        return NULL;
    }
    Pattern pattern = { g_strdup(option), g_strdup(text), code, pcre2_match_data_create(1, NULL) };
    return g_memdup2(&pattern, sizeof pattern);
}

Pattern *pattern_for_list(const char *place, const char *text, GError **error)
{
    Pattern *pattern = pattern_new(place, text, PCRE2_CASELESS, error);
    if (pattern)
        pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    return pattern;
}

bool patterns_compile(Patterns **patterns, const char *option, GStrv texts, GError **error)
{
    *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    for (; texts && *texts; texts++) {
        Pattern *pattern = pattern_new(option, *texts, 0, error);
        if (!pattern)
            return false;
        g_ptr_array_add(*patterns, pattern);
    }
    return true;
}

bool pattern_matches(const Pattern *pattern, const char *subject)
{
    int status = pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->match, NULL);
    /* If PCRE2 gives up, treating that as "no match" would silently drop cases. */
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
