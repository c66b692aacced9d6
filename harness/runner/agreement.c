#include "harness/runner/agreement.h"

#include "harness/runner/worker/records.h"
#include "suites/user/vote.h"

#include <inttypes.h>

void agreement_keep_repeat(CaseRecord *first, const CaseRecord *repeat)
{
    if (strcmp(repeat->outputs, first->outputs) != 0 &&
        !g_ptr_array_find_with_equal_func(first->repeats, repeat->outputs, g_str_equal, NULL))
        g_ptr_array_add(first->repeats, g_strdup(repeat->outputs));
}

static void leave_unjudged(CaseRecord *record, bool is_only_voter)
{
    g_autoptr(CaseRecord) verdict =
        is_only_voter
            ? case_record_new_skip(SKIP_HARNESS, SKIP_FEATURE, "agreement",
                                   "agreement: no other device has results to compare with")
            : case_record_new(STATUS_ERROR, "a device's results did not arrive whole");
    case_record_set_status(record, verdict);
    record->checked = 0;
}

static void record_lost_vote(CaseRecord *record, const DeviceVote *vote)
{
    const CaseResult *result = &vote->result;
    g_autofree char *forbidden = text_count(result->forbidden);
    g_autofree char *checked = text_count((guint64)record->checked);
    record->status = STATUS_FAIL;
    record->forbidden = (int64_t)result->forbidden;
    field_printf(&record->reason, "%s of %s values differ from %s", forbidden, checked,
                 vote->is_tied ? "another device's, and no majority says which is wrong"
                               : "those on which more devices agree");
    for (unsigned i = 0; i < result->worst->len; i++)
        g_ptr_array_add(record->worst, record_of_mismatch(result->worst->pdata[i]));
    MismatchRecord *worst = record->worst->pdata[0];
    field_set(&worst->output, vote->output);
    worst->index = (int64_t)vote->index;
    field_printf(&worst->least, "bits:0x%" PRIx64, vote->agreeing.least);
    field_printf(&worst->greatest, "bits:0x%" PRIx64, vote->agreeing.greatest);
}

/* Each device votes with the outputs of its first run, but `repeated` votes with `outputs`. That
 * device may be NULL. A device that has lost an earlier vote still takes part. */
static void hold_vote(const Case *test, const GPtrArray *voters, const CaseRecord *repeated,
                      const char *outputs)
{
    g_autofree DeviceVote *votes = g_new(DeviceVote, voters->len);
    for (unsigned i = 0; i < voters->len; i++) {
        const CaseRecord *voter = voters->pdata[i];
        const char *text = repeated && voter == repeated ? outputs : voter->outputs;
        gsize size;
        guchar *bytes = g_base64_decode(text, &size);
        votes[i] = (DeviceVote){ voter->device, g_bytes_new_take(bytes, size) };
        case_result_init(&votes[i].result);
    }
    bool is_counted = voters->len > 1 && user_vote(test, votes, voters->len);
    for (unsigned i = 0; i < voters->len; i++) {
        CaseRecord *voter = voters->pdata[i];
        if (voter->status == STATUS_PASS && !is_counted) {
            leave_unjudged(voter, voters->len == 1);
        } else if (voter->status == STATUS_PASS && votes[i].result.forbidden) {
            record_lost_vote(voter, &votes[i]);
            if (repeated)
                g_ptr_array_add(voter->attempts, case_record_new(STATUS_PASS, NULL));
        }
        g_bytes_unref(votes[i].outputs);
        case_result_clear(&votes[i].result);
    }
}

static int compare_devices(const void *a, const void *b)
{
    return strcmp((*(CaseRecord *const *)a)->device, (*(CaseRecord *const *)b)->device);
}

void agreement_decide(const Case *test, const GPtrArray *results)
{
    g_autoptr(GPtrArray) voters = g_ptr_array_new();
    for (unsigned i = 0; i < results->len; i++) {
        if (((const CaseRecord *)results->pdata[i])->status == STATUS_PASS)
            g_ptr_array_add(voters, results->pdata[i]);
    }
    /* Results come in any order, which must not decide which device a mismatch names. */
    g_ptr_array_sort(voters, compare_devices);
    hold_vote(test, voters, NULL, NULL);
    for (unsigned i = 0; i < voters->len; i++) {
        const CaseRecord *voter = voters->pdata[i];
        for (unsigned k = 0; k < voter->repeats->len; k++)
            hold_vote(test, voters, voter, voter->repeats->pdata[k]);
    }
    for (unsigned i = 0; i < results->len; i++) {
        CaseRecord *record = results->pdata[i];
        field_set(&record->outputs, NULL);
        g_ptr_array_set_size(record->repeats, 0);
    }
}
