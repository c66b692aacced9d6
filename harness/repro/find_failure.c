#include "harness/repro/find_failure.h"

#include "harness/repro/symptom.h"

#include "suites/lib/repro_hooks.h"

/* A race needs several tries. A hang costs a whole timeout each time. */
enum { TRIES = 3, WHOLE_BATCH = 1 << 20, SWEEP_MARGIN = 48 * 8 };

static json_t *request_for(const ReproSession *session, const CaseRecord *record)
{
    json_t *request = json_pack("{ss}", "name", record->name);
    if (!session_seeks_value(session))
        return request;
    Symptom symptom = session->status == STATUS_PASS              ? SYMPTOM_DEVIATING
                      : record->stray_bytes && !record->forbidden ? SYMPTOM_STRAY
                                                                  : SYMPTOM_FORBIDDEN;
    json_object_set_new(request, "symptom", json_integer(symptom));
    const MismatchRecord *mismatch = record_first_mismatch(record);
    if (!mismatch)
        return request;
    json_object_set_new(request, "what", json_string(mismatch->what));
    if (*mismatch->output)
        json_object_set_new(request, "watched", record_to_json(mismatch));
    else if (symptom != SYMPTOM_STRAY)
        json_object_update_new(request, json_pack("{ss sb}", "got", mismatch->got, "unwritten",
                                                  strcmp(mismatch->got, "(unwritten)") == 0));
    return request;
}

/* The bits of a sweep's worst input: its operands, the first one highest. */
static bool worst_input(const CaseRecord *record, guint64 *bits)
{
    g_auto(GStrv) words = g_strsplit(record->name, ".", -1);
    const MismatchRecord *worst = record_first_mismatch(record);
    g_auto(GStrv) operands = g_strsplit(worst ? worst->inputs : "", ",", -1);
    Dtype type;
    if (g_strv_length(words) < 3 || !dtype_from_name(words[2], &type))
        return false;
    *bits = 0;
    for (char **operand = operands; *operand; operand++)
        *bits = *bits << (dtype_width(type) % 64) |
                g_ascii_strtoull(*operand + strcspn(*operand, "0"), NULL, 0);
    return *operands != NULL;
}

/* For a sweep, a request for only the inputs around the worst one, in the same vectors as before.
 * NULL for any other case. */
static json_t *request_nearby(const json_t *request, const CaseRecord *record)
{
    guint64 first = record->range.first, last = record->range.last, worst;
    if (!record->range.is_set || !worst_input(record, &worst) || worst < first || worst > last)
        return NULL;
    guint64 start = worst - (worst - first) % SWEEP_MARGIN;
    json_t *nearby = json_deep_copy(request);
    json_object_update_new(nearby, json_pack("{sI sI}", "from", (json_int_t)start, "to",
                                             (json_int_t)MIN(start + SWEEP_MARGIN - 1, last)));
    return nearby;
}

typedef struct {
    ReproSession *session;
    const CaseRecord *record;
    unsigned tries;    /* of each request */
    FailingRun *other; /* the first that showed something other than what the record has */
} FailureSearch;

/* Returns an attempt that shows the record's own bug. A race gives another value each time, so once
 * two tries differ, any wrong value of the record's kind counts as that bug. */
static FailingRun *try_request(FailureSearch *search, json_t *request)
{
    ReproSession *session = search->session;
    g_autoptr(FailingRun) first = NULL;
    for (unsigned turn = 0; turn < search->tries; turn++) {
        g_autoptr(FailingRun) seen = session_try(session, request);
        bool differs = turn > 0 && (seen && first ? !symptom_matches(seen, first) : seen != first);
        session->is_flaky |= differs;
        if (seen && symptom_matches_record(seen, search->record))
            return g_steal_pointer(&seen);
        if (differs && session_seeks_value(session))
            return seen ? g_steal_pointer(&seen) : g_steal_pointer(&first);
        if (seen && !search->other)
            search->other = failing_run_ref(seen);
        if (turn == 0)
            first = g_steal_pointer(&seen);
    }
    return NULL;
}

static FailingRun *find_in_batch_build(FailureSearch *search, const FailedBatch *built)
{
    g_autoptr(json_t) request =
        json_pack("{ss s[II] sb}", "name", built->around, "batch", (json_int_t)built->before,
                  (json_int_t)built->after, "only_builds", true);
    return try_request(search, request);
}

static FailingRun *try_alone_then_in_batch(FailureSearch *search, json_t *request)
{
    FailingRun *failing = try_request(search, request);
    if (failing || !search->session->settings->batch)
        return failing;
    json_object_set_new(request, "batch", json_pack("[ii]", WHOLE_BATCH, WHOLE_BATCH));
    return try_request(search, request);
}

static FailingRun *find_in_case(FailureSearch *search)
{
    g_autoptr(json_t) whole = request_for(search->session, search->record);
    g_autoptr(json_t) nearby = request_nearby(whole, search->record);
    if (nearby)
        search->tries = 1;
    FailingRun *failing = nearby ? try_alone_then_in_batch(search, nearby) : NULL;
    return failing ? failing : try_alone_then_in_batch(search, whole);
}

/* One bug can look different in another process. Corrupted memory may end in another signal, and a
 * result that is read from uninitialised memory may be another wrong value in the same place. */
static bool may_be_same_bug(const FailureSearch *search)
{
    const json_t *mismatch = search->other->trace->mismatch;
    if (!mismatch)
        return search->session->status != STATUS_ERROR;
    const MismatchRecord *recorded = record_first_mismatch(search->record);
    return strcmp(member_text(mismatch, "what"), recorded ? recorded->what : "") == 0;
}

FailingRun *find_failure(ReproSession *session, const CaseRecord *record, const FailedBatch *built,
                         FailingRun **other)
{
    FailureSearch search = { session, record, session->status == STATUS_TIMEOUT ? 1 : TRIES };

    FailingRun *failing = built ? find_in_batch_build(&search, built) : find_in_case(&search);
    if (!failing && search.other && may_be_same_bug(&search))
        failing = g_steal_pointer(&search.other);
    if (failing)
        g_clear_pointer(&search.other, failing_run_unref);
    *other = search.other;
    return failing;
}
