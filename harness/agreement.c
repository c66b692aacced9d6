#include "harness/agreement.h"

#include "reports/status.h"
#include "suites/user/user.h"

#include <inttypes.h>
#include <math.h>

static void set_verdict(json_t *reply, Status status, const char *reason)
{
    json_object_set_new(reply, "status", json_string(status_names[status]));
    json_object_set_new(reply, "reason", text_json(reason));
    if (status != STATUS_FAIL)
        json_object_set_new(reply, "checked", json_integer(0));
}

static void record_blame(json_t *reply, const Ballot *ballot)
{
    const Outcome *outcome = &ballot->outcome;
    g_autofree char *forbidden = text_count(outcome->forbidden);
    g_autofree char *checked = text_count((guint64)record_count(reply, "checked"));
    g_autofree char *reason =
        g_strdup_printf("%s of %s values differ from %s", forbidden, checked,
                        ballot->is_tied ? "another device's, and no majority says which is wrong"
                                        : "those on which more devices agree");
    set_verdict(reply, STATUS_FAIL, reason);
    json_object_set_new(reply, "forbidden", json_integer((json_int_t)outcome->forbidden));
    json_t *worst = json_array();
    for (unsigned i = 0; i < outcome->worst->len; i++) {
        const Example *example = outcome->worst->pdata[i];
        json_array_append_new(
            worst, json_pack("{so so so so so so*}", "what", text_json(example->what), "got",
                             text_json(example->got), "exact", text_json(example->exact), "bound",
                             text_json(example->bound), "clause", text_json(example->clause), "ulp",
                             isfinite(example->ulp) ? json_real(example->ulp) : NULL));
    }
    json_object_update_new(
        json_array_get(worst, 0),
        json_pack("{ss sI so so}", "output", ballot->output, "index", (json_int_t)ballot->index,
                  "least", json_sprintf("bits:0x%" PRIx64, ballot->agreeing.least), "greatest",
                  json_sprintf("bits:0x%" PRIx64, ballot->agreeing.greatest)));
    json_object_set_new(reply, "worst", worst);
}

static void ballot_clear(void *data)
{
    Ballot *ballot = data;
    g_bytes_unref(ballot->outputs);
    outcome_clear(&ballot->outcome);
}

static int compare_devices(const void *a, const void *b)
{
    return strcmp(((const Ballot *)a)->device, ((const Ballot *)b)->device);
}

void user_settle(const Case *test, json_t *results)
{
    g_autoptr(GArray) ballots = g_array_new(false, false, sizeof(Ballot));
    g_array_set_clear_func(ballots, ballot_clear);
    const char *device;
    json_t *reply;
    json_object_foreach(results, device, reply) {
        if (record_status(reply) == STATUS_PASS) {
            gsize size;
            guchar *outputs = g_base64_decode(record_text(reply, "outputs"), &size);
            Ballot ballot = { device, g_bytes_new_take(outputs, size) };
            outcome_init(&ballot.outcome);
            g_array_append_val(ballots, ballot);
        }
        json_object_del(reply, "outputs");
    }
    /* Replies come in any order, which must not choose the device that an example names. */
    g_array_sort(ballots, compare_devices);

    bool is_counted = ballots->len > 1 && user_vote(test, (Ballot *)ballots->data, ballots->len);
    for (unsigned i = 0; i < ballots->len; i++) {
        const Ballot *ballot = &g_array_index(ballots, Ballot, i);
        reply = json_object_get(results, ballot->device);
        if (ballots->len == 1)
            set_verdict(reply, STATUS_SKIP,
                        "agreement: no other device has results to compare with");
        else if (!is_counted)
            set_verdict(reply, STATUS_ERROR, "a device's results did not arrive whole");
        else if (ballot->outcome.forbidden)
            record_blame(reply, ballot);
    }
}
