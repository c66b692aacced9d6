#include "reports/journal/baseline_verdict.h"

#include <math.h>

const char *const standing_names[STANDING_COUNT] = {
    "clean", "new failure", "known failure", "worse", "lost", "fixed", "flake", "known flake",
};

/* A baseline file keeps seven digits of an error. */
static const double noise = 1 + 1e-6;

static const char *const counts[] = { "forbidden", "unwritten", "stray_bytes" };

/* The largest error among the wrong values that a record shows. It is infinite if one of them has
 * no such figure, as a NaN in place of a number has not, and NaN if the record shows none. */
static double worst_error(const json_t *record)
{
    const json_t *examples = json_object_get(record, "worst");
    double worst = json_object_get(record, "worst_ulp") ? record_number(record, "worst_ulp") : NAN;
    for (size_t i = 0; i < json_array_size(examples); i++) {
        const json_t *ulp = json_object_get(json_array_get(examples, i), "ulp");
        worst = fmax(worst, ulp ? json_number_value(ulp) : INFINITY);
    }
    return worst;
}

json_t *failure_figures(const json_t *record)
{
    static const char *const keys[] = { "forbidden",   "checked", "unwritten",
                                        "stray_bytes", "max_ulp", "leeway" };
    json_t *kept = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (json_object_get(record, keys[i]))
            json_object_set(kept, keys[i], json_object_get(record, keys[i]));
    }
    if (isfinite(worst_error(record)))
        json_object_set_new(kept, "worst_ulp", json_real(worst_error(record)));
    return kept;
}

static char *rise(const char *figure, double was, double is)
{
    return g_strdup_printf("%s rose from %.10g to %.10g", figure, was, is);
}

/* On other inputs or another host, the same bug spoils a similar share of the values. The size of
 * its largest error varies too much to compare, unless it has become infinite. */
static char *approximate_worsening(const json_t *before, const json_t *now)
{
    enum { SPARE_VALUES = 10 };
    double scale = MAX(record_number(now, "checked") / MAX(record_number(before, "checked"), 1), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        double was = record_number(before, counts[i]), is = record_number(now, counts[i]);
        if (is > (was > 0 ? record_number(before, "leeway") * was * scale + SPARE_VALUES : 0))
            return rise(counts[i], was, is);
    }
    bool became_infinite = isfinite(worst_error(before)) && isinf(worst_error(now));
    return became_infinite ? rise("worst_ulp", worst_error(before), INFINITY) : NULL;
}

char *failure_worsening(const json_t *before, const json_t *now)
{
    if (!before)
        return NULL;
    if (json_object_get(before, "leeway"))
        return approximate_worsening(before, now);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (record_number(now, counts[i]) > record_number(before, counts[i]))
            return rise(counts[i], record_number(before, counts[i]), record_number(now, counts[i]));
    }
    if (record_number(now, "max_ulp") > record_number(before, "max_ulp") * noise)
        return rise("max_ulp", record_number(before, "max_ulp"), record_number(now, "max_ulp"));
    /* max_ulp leaves out infinite errors, and may be that of a value which is allowed. */
    if (worst_error(now) > worst_error(before) * noise)
        return rise("worst_ulp", worst_error(before), worst_error(now));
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
        if (!how && !flag(record, "flaky_range"))
            return STANDING_KNOWN_FAILURE;
        return flag(record, "known_flake") ? STANDING_KNOWN_FLAKE
               : how                       ? STANDING_WORSE
                                           : STANDING_FLAKE;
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
    case STANDING_FLAKE:
        return g_strdup("flake: beside its known failure, one range of the sweep went wrong once");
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
