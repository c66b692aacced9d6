#include "reports/deqp.h"

static const char *const words[STATUS_COUNT] = {
    [STATUS_PASS] = "Pass",       [STATUS_FAIL] = "Fail",  [STATUS_SKIP] = "Skip",
    [STATUS_COMPILED] = "Warn",   [STATUS_ERROR] = "Fail", [STATUS_CRASH] = "Crash",
    [STATUS_TIMEOUT] = "Timeout",
};

/* So that either file that a run writes can be a baseline. */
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

static const char *word_of(const Result *result)
{
    switch (result->standing) {
    case STANDING_KNOWN_FAILURE:
        return "ExpectedFail";
    case STANDING_FLAKE:
        return "Flake";
    case STANDING_KNOWN_FLAKE:
        return "KnownFlake";
    case STANDING_FIXED:
        return result->status == STATUS_PASS ? "UnexpectedImprovement(Pass)"
                                             : "UnexpectedImprovement(Warn)";
    case STANDING_LOST:
        return "Missing";
    default:
        return words[result->status];
    }
}

/* The cases that were not run, and those of the baseline that no longer exist. */
static GPtrArray *missing_names(const Run *run, const char *device)
{
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < run->unrun->len; i++) {
        const Planned *planned = &g_array_index(run->unrun, Planned, i);
        if (strcmp(planned->device, device) == 0 && is_case_name(planned->name))
            g_ptr_array_add(names, (char *)planned->name);
    }
    for (unsigned i = 0; i < run->faults->len; i++) {
        const json_t *fault = run->faults->pdata[i], *cases = json_object_get(fault, "cases");
        for (size_t k = 0; k < json_array_size(cases); k++) {
            const char *name = json_string_value(json_array_get(cases, k));
            if (strcmp(record_text(fault, "device"), device) == 0 && name && is_case_name(name))
                g_ptr_array_add(names, (char *)name);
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

void deqp_render(const Run *run, const char *device, GString *results, GString *failures)
{
    g_autoptr(GPtrArray) missing = missing_names(run, device);
    unsigned count, gone = 0;
    const Result *own = run_results_of(run, device, &count);
    for (unsigned i = 0; i < count || gone < missing->len;) {
        if (gone < missing->len && (i == count || strcmp(missing->pdata[gone], own[i].name) < 0)) {
            append_row(results, missing->pdata[gone], "Missing", "0");
            append_row(failures, missing->pdata[gone++], "Missing", NULL);
            continue;
        }
        const Result *result = &own[i++];
        char seconds[G_ASCII_DTOSTR_BUF_SIZE];
        append_row(results, result->name, word_of(result),
                   g_ascii_formatd(seconds, sizeof seconds, "%.3f", result->seconds));
        if (result->standing == STANDING_KNOWN_FAILURE)
            append_row(failures, result->name, words[result->status], NULL);
        else if (result->unexpected)
            append_row(failures, result->name, word_of(result), NULL);
    }
}
