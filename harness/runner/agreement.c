#include "harness/runner/agreement.h"

#include "reports/journal/status.h"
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
    const CaseResult *result = &ballot->result;
    g_autofree char *forbidden = text_count(result->forbidden);
    g_autofree char *checked = text_count((guint64)record_count(reply, "checked"));
    g_autofree char *reason =
        g_strdup_printf("%s of %s values differ from %s", forbidden, checked,
                        ballot->is_tied ? "another device's, and no majority says which is wrong"
                                        : "those on which more devices agree");
    set_verdict(reply, STATUS_FAIL, reason);
    json_object_set_new(reply, "forbidden", json_integer((json_int_t)result->forbidden));
    json_t *worst = json_array();
    for (unsigned i = 0; i < result->worst->len; i++) {
        const Mismatch *example = result->worst->pdata[i];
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
    case_result_clear(&ballot->result);
}

static int compare_devices(const void *a, const void *b)
{
    return strcmp(((const Ballot *)a)->device, ((const Ballot *)b)->device);
}

void agreement_keep_repeat(json_t *first, const json_t *repeat)
{
    const char *outputs = record_text(repeat, "outputs");
    if (strcmp(outputs, record_text(first, "outputs")) == 0)
        return;
    if (!json_object_get(first, "repeats"))
        json_object_set_new(first, "repeats", json_object());
    /* The keys of an object serve as a set. */
    json_object_set_new(json_object_get(first, "repeats"), outputs, json_true());
}

/* A ballot for each device that passed by itself. Device `varied` votes with `outputs`, and the
 * others with those of their first run. `varied` may be NULL. */
static GArray *ballots_of(json_t *results, const char *varied, const char *outputs)
{
    GArray *ballots = g_array_new(false, false, sizeof(Ballot));
    g_array_set_clear_func(ballots, ballot_clear);
    const char *device;
    json_t *reply;
    json_object_foreach(results, device, reply) {
        if (record_status(reply) != STATUS_PASS)
            continue;
        gsize size;
        guchar *bytes = g_base64_decode(
            g_strcmp0(device, varied) == 0 ? outputs : record_text(reply, "outputs"), &size);
        Ballot ballot = { device, g_bytes_new_take(bytes, size) };
        case_result_init(&ballot.result);
        g_array_append_val(ballots, ballot);
    }
    /* Replies come in any order, which must not choose the device that an example names. */
    g_array_sort(ballots, compare_devices);
    return ballots;
}

/* Takes the ballots, and rewrites the replies of the devices that lose the vote. */
static void hold_vote(const Case *test, GArray *ballots, json_t *results, bool is_repeat)
{
    bool is_counted = ballots->len > 1 && user_vote(test, (Ballot *)ballots->data, ballots->len);
    for (unsigned i = 0; i < ballots->len; i++) {
        const Ballot *ballot = &g_array_index(ballots, Ballot, i);
        json_t *reply = json_object_get(results, ballot->device);
        if (record_status(reply) != STATUS_PASS)
            continue;
        if (ballots->len == 1) {
            set_verdict(reply, STATUS_SKIP,
                        "agreement: no other device has results to compare with");
        } else if (!is_counted) {
            set_verdict(reply, STATUS_ERROR, "a device's results did not arrive whole");
        } else if (ballot->result.forbidden) {
            record_blame(reply, ballot);
            if (is_repeat)
                json_object_set_new(reply, "attempts", json_pack("[{ss}]", "status", "pass"));
        }
    }
    g_array_unref(ballots);
}

void user_settle(const Case *test, json_t *results)
{
    /* A device that loses one vote still takes part in the next. */
    g_autoptr(json_t) voters = json_deep_copy(results);
    hold_vote(test, ballots_of(voters, NULL, NULL), results, false);
    const char *device, *outputs;
    json_t *reply, *unused;
    json_object_foreach(results, device, reply) {
        json_object_foreach(json_object_get(reply, "repeats"), outputs, unused)
            hold_vote(test, ballots_of(voters, device, outputs), results, true);
        json_object_del(reply, "outputs");
        json_object_del(reply, "repeats");
    }
}
