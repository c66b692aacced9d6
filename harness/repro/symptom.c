#include "harness/repro/symptom.h"

const MismatchRecord *record_first_mismatch(const CaseRecord *record)
{
    return first_mismatch(record->status == STATUS_PASS ? record->deviating : record->worst);
}

char *log_first_error(const char *log)
{
    g_autoptr(GRegex) line = g_regex_new("error\\b.*: ([^\\d/\\\\\\n]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, log, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

bool failing_run_has_value(const FailingRun *failing)
{
    return failing->trace->mismatch && json_object_get(failing->request, "got");
}

static bool same_text(const json_t *a, const json_t *b, const char *key)
{
    return strcmp(member_text(a, key), member_text(b, key)) == 0;
}

/* A record's reason goes on after a semicolon to tell of other attempts. The numbers in an error
 * are often sizes, which shrink, but the number in a crash is its signal. */
static char *cause_of(const CaseRecord *result)
{
    const char *reason = result->reason;
    bool is_crash = result->status == STATUS_CRASH;
    return g_strndup(reason, strcspn(reason, is_crash ? ";" : ";" G_CSET_DIGITS));
}

/* A record may put words of its own before the cause, as when the device did not open. */
static bool same_cause(const CaseRecord *result, const CaseRecord *earlier)
{
    g_autofree char *cause = cause_of(result), *earlier_cause = cause_of(earlier);
    if (!strstr(earlier_cause, cause))
        return false;
    g_autofree char *error = log_first_error(result->log);
    g_autofree char *earlier_error = log_first_error(earlier->log);
    return !*error || !*earlier_error || strcmp(error, earlier_error) == 0;
}

bool symptom_matches_record(const FailingRun *failing, const CaseRecord *record)
{
    const json_t *mismatch = failing->trace->mismatch;
    const MismatchRecord *recorded = record_first_mismatch(record);
    if (!mismatch)
        return failing->at_open || same_cause(failing->result, record);
    return !failing_run_has_value(failing) ||
           (recorded && strcmp(member_text(mismatch, "what"), recorded->what) == 0 &&
            strcmp(member_text(mismatch, "got"), recorded->got) == 0);
}

static bool ends_in_build(const FailingRun *failing)
{
    const json_t *steps = failing->trace->steps;
    return step_is(json_array_get(steps, json_array_size(steps) - 1), "build");
}

bool symptom_matches(const FailingRun *failing, const FailingRun *earlier)
{
    const json_t *mismatch = failing->trace->mismatch, *before = earlier->trace->mismatch;
    if (!mismatch)
        return ends_in_build(failing) == ends_in_build(earlier) &&
               same_cause(failing->result, earlier->result);
    return !failing_run_has_value(failing) ||
           (same_text(mismatch, before, "got") && same_text(mismatch, before, "exact"));
}
