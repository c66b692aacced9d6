#include "reports/journal/baseline_verdict.h"

#include <math.h>

const char *const baseline_verdict_names[BASELINE_VERDICT_COUNT] = {
    "clean", "new failure", "known failure", "worse", "lost", "fixed", "flake", "known flake",
};

/* A baseline file keeps only seven digits of an error. */
static const double rounding_slack = 1 + 1e-6;

static double count_or_unknown(int64_t count)
{
    return count ? (double)count : NAN;
}

static double or_zero(double figure)
{
    return isnan(figure) ? 0 : figure;
}

FailureFigures *failure_figures(const CaseRecord *record)
{
    FailureFigures *figures = record_new(&failure_figures_type);
    figures->forbidden = count_or_unknown(record->forbidden);
    figures->checked = (double)record->checked;
    figures->unwritten = count_or_unknown(record->unwritten);
    figures->stray_bytes = count_or_unknown(record->stray_bytes);
    figures->max_ulp = record->max_ulp;
    /* A wrong value with no error in ulps, such as a NaN in place of a number, is the worst. */
    for (unsigned i = 0; i < record->worst->len; i++) {
        double ulp = ((const MismatchRecord *)record->worst->pdata[i])->ulp;
        figures->worst_ulp = fmax(figures->worst_ulp, isnan(ulp) ? INFINITY : ulp);
    }
    return figures;
}

static char *rise(const char *figure, double was, double is)
{
    return g_strdup_printf("%s rose from %.10g to %.10g", figure, was, is);
}

/* On other inputs or another host, the same bug spoils a similar share of the values, so
 * approximate figures allow a larger count. */
static double highest_count(const FailureFigures *before, const FailureFigures *now, double was)
{
    enum { SPARE_VALUES = 10 };
    if (isnan(before->leeway) || was <= 0)
        return was;
    double scale = MAX(now->checked / MAX(or_zero(before->checked), 1), 1);
    return before->leeway * was * scale + SPARE_VALUES;
}

static char *worsening_since(const FailureFigures *before, const CaseRecord *record)
{
    if (!before)
        return NULL;
    g_autoptr(FailureFigures) now = failure_figures(record);
    const struct {
        const char *name;
        double was, is;
    } counts[] = {
        { "forbidden", or_zero(before->forbidden), or_zero(now->forbidden) },
        { "unwritten", or_zero(before->unwritten), or_zero(now->unwritten) },
        { "stray_bytes", or_zero(before->stray_bytes), or_zero(now->stray_bytes) },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i].is > highest_count(before, now, counts[i].was))
            return rise(counts[i].name, counts[i].was, counts[i].is);
    }
    /* On other inputs the largest error varies too much to compare, unless it becomes infinite. */
    bool is_exact = isnan(before->leeway);
    if (is_exact && now->max_ulp > or_zero(before->max_ulp) * rounding_slack)
        return rise("max_ulp", or_zero(before->max_ulp), now->max_ulp);
    /* max_ulp leaves out infinite errors, and may be that of a value which is allowed. */
    if ((is_exact || isinf(now->worst_ulp)) && now->worst_ulp > before->worst_ulp * rounding_slack)
        return rise("worst_ulp", before->worst_ulp, now->worst_ulp);
    return NULL;
}

char *failure_worsening(const CaseRecord *before, const CaseRecord *now)
{
    g_autoptr(FailureFigures) figures = failure_figures(before);
    return worsening_since(figures, now);
}

/* The verdict if no list of flakes named the case. */
static BaselineVerdict verdict_unless_listed(const CaseRecord *record)
{
    Status status = record->status, expected = record->expected;
    if (case_record_is_flake(record))
        return BASELINE_FLAKE;
    if (status_is_bad(status) && status != expected)
        return BASELINE_NEW_FAILURE;
    if (status_is_bad(status)) {
        g_autofree char *how = worsening_since(record->baseline, record);
        return how ? BASELINE_WORSE : record->flaky_range ? BASELINE_FLAKE : BASELINE_KNOWN_FAILURE;
    }
    /* One shard's part of a sweep shows no change, since another part may be judged, or fail. */
    if (record->part.is_set || expected == STATUS_NONE)
        return BASELINE_CLEAN;
    if (status == STATUS_SKIP)
        return expected == STATUS_SKIP ? BASELINE_CLEAN : BASELINE_LOST;
    if (status == STATUS_COMPILED && status_is_judged(expected))
        return BASELINE_LOST;
    return status_is_bad(expected) ? BASELINE_FIXED : BASELINE_CLEAN;
}

BaselineVerdict baseline_verdict(const CaseRecord *record)
{
    /* A mistake in a case file says nothing about the driver, so no list can excuse it. */
    if (record->bad_case)
        return BASELINE_NEW_FAILURE;
    BaselineVerdict verdict = verdict_unless_listed(record);
    bool may_be_flake =
        verdict != BASELINE_CLEAN && verdict != BASELINE_KNOWN_FAILURE && verdict != BASELINE_LOST;
    return may_be_flake && record->known_flake ? BASELINE_KNOWN_FLAKE : verdict;
}

bool case_is_unexpected(const CaseRecord *record)
{
    switch (baseline_verdict(record)) {
    case BASELINE_NEW_FAILURE:
    case BASELINE_WORSE:
    case BASELINE_LOST:
    case BASELINE_FLAKE:
        return true;
    case BASELINE_FIXED:
        /* If the entry stayed in the baseline, it would hide the bug's return. */
        return !record->may_pass;
    default:
        return false;
    }
}

bool run_error_is_unexpected(const RunError *error)
{
    return !status_is_bad(error->result.status) || case_is_unexpected(&error->result);
}

static char *attempts_text(const CaseRecord *record)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: one attempt gave %s",
                    baseline_verdict_names[baseline_verdict(record)], status_names[record->status]);
    for (unsigned i = 0; i < record->attempts->len; i++) {
        const CaseRecord *other = record->attempts->pdata[i];
        g_string_append_printf(text, ", another %s", status_names[other->status]);
        if (*other->reason)
            g_string_append_printf(text, " (%s)", other->reason);
    }
    return g_string_free(text, false);
}

char *baseline_verdict_text(const CaseRecord *record)
{
    const char *status = status_names[record->status];
    const char *expected = record->expected == STATUS_NONE ? "" : status_names[record->expected];
    if (record->bad_case)
        return g_strdup("a mistake in the case file, and no bug of the driver");
    if (case_record_is_flake(record))
        return attempts_text(record);
    switch (baseline_verdict(record)) {
    case BASELINE_NEW_FAILURE:
        return *expected ? g_strdup_printf("new failure: the baseline has %s", expected) : NULL;
    case BASELINE_KNOWN_FAILURE:
        return g_strdup("known failure");
    case BASELINE_FLAKE:
        return g_strdup("flake: beside its known failure, one range of the sweep went wrong once");
    case BASELINE_KNOWN_FLAKE:
        return g_strdup_printf("known flake: this time it gave %s", status);
    case BASELINE_WORSE: {
        g_autofree char *how = worsening_since(record->baseline, record);
        return g_strconcat("a known failure got worse: ", how, NULL);
    }
    case BASELINE_LOST:
        return g_strdup_printf("lost support: the baseline has %s, and it is now %s", expected,
                               status);
    case BASELINE_FIXED:
        return g_strdup_printf("fixed: the baseline has %s, and it no longer goes wrong", expected);
    default:
        return NULL;
    }
}
