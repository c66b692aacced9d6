#include "reports/standing.h"

const char *const standing_names[STANDING_COUNT] = {
    "clean", "new failure", "known failure", "worse", "lost", "fixed", "flake", "known flake",
};

/* The journal keeps nine digits. */
static const double noise = 1 + 1e-6;

static const char *const figures[] = { "forbidden", "unwritten", "stray_bytes", "max_ulp" };

json_t *failure_figures(const json_t *record)
{
    json_t *kept = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (json_object_get(record, figures[i]))
            json_object_set(kept, figures[i], json_object_get(record, figures[i]));
    }
    return kept;
}

char *failure_worsening(const json_t *before, const json_t *now)
{
    for (size_t i = 0; before && i < G_N_ELEMENTS(figures); i++) {
        const json_t *figure = json_object_get(now, figures[i]);
        double was = json_number_value(json_object_get(before, figures[i]));
        if (json_number_value(figure) > was * (json_is_real(figure) ? noise : 1))
            return g_strdup_printf("%s rose from %.10g to %.10g", figures[i], was,
                                   json_number_value(figure));
    }
    return NULL;
}

static bool flag(const json_t *record, const char *key)
{
    return json_is_true(json_object_get(record, key));
}

Standing record_standing(const json_t *record)
{
    Status status = record_status(record), expected = STATUS_PASS;
    bool has_entry = status_from_name(record_text(record, "expected"), &expected);
    /* A mistake in a case file says nothing about the driver, so no list can excuse it. */
    if (flag(record, "bad_case"))
        return STANDING_NEW_FAILURE;
    if (json_array_size(json_object_get(record, "attempts")))
        return flag(record, "known_flake") ? STANDING_KNOWN_FLAKE : STANDING_FLAKE;
    if (status_is_bad(status) && status != expected)
        return flag(record, "known_flake") ? STANDING_KNOWN_FLAKE : STANDING_NEW_FAILURE;
    if (status_is_bad(status)) {
        g_autofree char *how = failure_worsening(json_object_get(record, "baseline"), record);
        return !how                          ? STANDING_KNOWN_FAILURE
               : flag(record, "known_flake") ? STANDING_KNOWN_FLAKE
                                             : STANDING_WORSE;
    }
    /* The rest of the sweep may be judged, or fail. */
    if (json_object_get(record, "part") || !has_entry)
        return STANDING_CLEAN;
    if (status == STATUS_SKIP)
        return expected == STATUS_SKIP ? STANDING_CLEAN : STANDING_LOST;
    if (status == STATUS_COMPILED && expected == STATUS_PASS)
        return STANDING_LOST;
    if (!status_is_bad(expected))
        return STANDING_CLEAN;
    return flag(record, "known_flake") ? STANDING_KNOWN_FLAKE : STANDING_FIXED;
}

bool record_is_unexpected(const json_t *record)
{
    switch (record_standing(record)) {
    case STANDING_NEW_FAILURE:
    case STANDING_WORSE:
    case STANDING_LOST:
    case STANDING_FLAKE:
        return true;
    case STANDING_FIXED:
        /* An entry that stays in a list would hide the bug's return. */
        return !flag(record, "may_pass");
    default:
        return false;
    }
}

bool fault_is_unexpected(const json_t *fault)
{
    return !status_is_bad(record_status(fault)) || record_is_unexpected(fault);
}

static char *attempts_text(const json_t *record)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: one attempt gave %s", standing_names[record_standing(record)],
                    record_text(record, "status"));
    const json_t *attempts = json_object_get(record, "attempts");
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *other = json_array_get(attempts, i);
        g_string_append_printf(text, ", another %s", record_text(other, "status"));
        if (*record_text(other, "reason"))
            g_string_append_printf(text, " (%s)", record_text(other, "reason"));
    }
    return g_string_free(text, false);
}

char *standing_text(const json_t *record)
{
    const char *expected = record_text(record, "expected");
    if (flag(record, "bad_case"))
        return g_strdup("a mistake in the case file, and no bug of the driver");
    if (json_array_size(json_object_get(record, "attempts")))
        return attempts_text(record);
    switch (record_standing(record)) {
    case STANDING_NEW_FAILURE:
        return *expected ? g_strdup_printf("new failure: the baseline has %s", expected) : NULL;
    case STANDING_KNOWN_FAILURE:
        return g_strdup("known failure");
    case STANDING_KNOWN_FLAKE:
        return g_strdup_printf("known flake: this time it gave %s", record_text(record, "status"));
    case STANDING_WORSE: {
        g_autofree char *how = failure_worsening(json_object_get(record, "baseline"), record);
        return g_strconcat("a known failure got worse: ", how, NULL);
    }
    case STANDING_LOST:
        return g_strdup_printf("lost support: the baseline has %s, and it is now %s", expected,
                               record_text(record, "status"));
    case STANDING_FIXED:
        return g_strdup_printf("fixed: the baseline has %s, and it no longer goes wrong", expected);
    default:
        return NULL;
    }
}
