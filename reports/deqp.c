#include "reports/deqp.h"

static const char *const words[STATUS_COUNT] = {
    [STATUS_PASS] = "Pass",       [STATUS_FAIL] = "Fail",  [STATUS_SKIP] = "Skip",
    [STATUS_COMPILED] = "Warn",   [STATUS_ERROR] = "Fail", [STATUS_CRASH] = "Crash",
    [STATUS_TIMEOUT] = "Timeout",
};

/* These words are read too, so that results.csv and failures.csv can both serve as a baseline. */
static const struct {
    const char *word;
    Status status;
} other_words[] = {
    { "ExpectedFail", STATUS_FAIL },
    { "Flake", STATUS_PASS },
    { "KnownFlake", STATUS_PASS },
    { "Missing", STATUS_SKIP },
    { "UnexpectedPass", STATUS_PASS },
    { "UnexpectedImprovement(Pass)", STATUS_PASS },
    { "UnexpectedImprovement(Warn)", STATUS_COMPILED },
    { "UnexpectedImprovement(Skip)", STATUS_SKIP },
    { "UnexpectedImprovement(Fail)", STATUS_FAIL },
};

const char *deqp_word(Status status)
{
    return words[status];
}

bool deqp_read_status(const char *word, Status *status)
{
    for (*status = 0; *status < STATUS_COUNT; ++*status) {
        if (g_ascii_strcasecmp(word, words[*status]) == 0)
            return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_words); i++) {
        if (g_ascii_strcasecmp(word, other_words[i].word) == 0) {
            *status = other_words[i].status;
            return true;
        }
    }
    return false;
}

static const char *word_of(const CaseSummary *result)
{
    switch (result->verdict) {
    case BASELINE_KNOWN_FAILURE:
        return "ExpectedFail";
    case BASELINE_FLAKE:
        return "Flake";
    case BASELINE_KNOWN_FLAKE:
        return "KnownFlake";
    case BASELINE_FIXED:
        return result->status == STATUS_PASS ? "UnexpectedImprovement(Pass)"
                                             : "UnexpectedImprovement(Warn)";
    case BASELINE_LOST:
        return "Missing";
    default:
        return words[result->status];
    }
}

/* The cases that were not run, and those of the baseline that no longer exist. */
static GPtrArray *missing_names(const Journal *journal, const char *device)
{
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < journal->missing->len; i++) {
        const CaseKey *planned = &g_array_index(journal->missing, CaseKey, i);
        if (strcmp(planned->device, device) == 0 && is_case_name(planned->name))
            g_ptr_array_add(names, (char *)planned->name);
    }
    for (unsigned i = 0; i < journal->run_errors->len; i++) {
        const RunError *error = journal->run_errors->pdata[i];
        for (unsigned k = 0; k < error->cases->len; k++) {
            if (strcmp(error->result.device, device) == 0 && is_case_name(error->cases->pdata[k]))
                g_ptr_array_add(names, error->cases->pdata[k]);
        }
    }
    g_ptr_array_sort(names, text_compare);
    return names;
}

static void append_row(GString *file, const char *name, const char *word, const char *seconds)
{
    g_string_append(g_string_append_c(g_string_append(file, name), ','), word);
    if (seconds)
        g_string_append(g_string_append_c(file, ','), seconds);
    g_string_append_c(file, '\n');
}

void deqp_render(const Journal *journal, const char *device, GString *results, GString *failures)
{
    g_autoptr(GPtrArray) missing = missing_names(journal, device);
    unsigned count, gone = 0;
    const CaseSummary *own = journal_results_of(journal, device, &count);
    for (unsigned i = 0; i < count || gone < missing->len;) {
        if (gone < missing->len && (i == count || strcmp(missing->pdata[gone], own[i].name) < 0)) {
            append_row(results, missing->pdata[gone], "Missing", "0");
            append_row(failures, missing->pdata[gone++], "Missing", NULL);
            continue;
        }
        const CaseSummary *result = &own[i++];
        char seconds[G_ASCII_DTOSTR_BUF_SIZE];
        append_row(results, result->name, word_of(result),
                   g_ascii_formatd(seconds, sizeof seconds, "%.3f", result->seconds));
        if (result->verdict == BASELINE_KNOWN_FAILURE)
            append_row(failures, result->name, words[result->status], NULL);
        else if (result->unexpected)
            append_row(failures, result->name, word_of(result), NULL);
    }
}
