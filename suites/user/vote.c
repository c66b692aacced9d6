/* Compares devices with each other. A value's support is the number of devices that it is close
 * to. Of two values that are not close, the one with less support is blamed, and on a tie both
 * are: so no disagreement passes, and a majority clears its members. */
#include "suites/user/run.h"
#include "suites/user/user.h"

typedef struct {
    const UserCase *test;
    uint64_t state;
    GPtrArray *values; /* generated once an example needs them */
    Ballot *ballots;
    unsigned count;
    uint64_t *results; /* of one element, by device */
    unsigned *support;
} Poll;

/* Neither device is the reference, so either may stand for it. */
static bool are_close(const Port *port, uint64_t a, uint64_t b)
{
    return tolerance_judge_value(&port->tolerance, port->type, a, b).verdict == VERDICT_ALLOWED ||
           tolerance_judge_value(&port->tolerance, port->type, b, a).verdict == VERDICT_ALLOWED;
}

typedef struct {
    const Port *port;
    uint64_t value;
} Rival;

static bool agrees_with(uint64_t bits, const void *context)
{
    const Rival *rival = context;
    return are_close(rival->port, rival->value, bits);
}

static void point_at(Ballot *ballot, size_t index, Rival rival)
{
    g_auto(ValueSet) set = value_set_new(rival.port->type);
    value_set_grow(&set, rival.value, agrees_with, &rival);
    ballot->output = rival.port->name;
    ballot->index = index;
    ballot->agreeing = set.runs->len ? g_array_index(set.runs, ValueRun, 0)
                                     : (ValueRun){ rival.value, rival.value };
}

static void blame(Poll *poll, const Port *port, size_t index, unsigned device, unsigned rival)
{
    Ballot *ballot = &poll->ballots[device];
    ballot->is_tied |= poll->support[rival] == poll->support[device];
    uint64_t own = poll->results[device], other = poll->results[rival];
    double error = tolerance_judge_value(&port->tolerance, port->type, other, own).error;
    Mismatch *mismatch = case_result_forbid_at(&ballot->result, error);
    if (!mismatch)
        return;
    if (!poll->values)
        poll->values = generate_sources(poll->test, poll->state);
    g_autofree char *other_text = user_format_result(port, other);
    mismatch->what = user_name_element(poll->test, poll->values, port, index);
    mismatch->got = user_format_result(port, own);
    mismatch->exact =
        g_strdup_printf("unknown; %s has %s", poll->ballots[rival].device, other_text);
    mismatch->ulp = error;
    user_cite(mismatch, poll->test, port);
    if (!ballot->output)
        point_at(ballot, index, (Rival){ port, other });
}

static void poll_element(Poll *poll, const Port *port, size_t index)
{
    for (unsigned a = 0; a < poll->count; a++) {
        poll->support[a] = 0;
        for (unsigned b = 0; b < poll->count; b++)
            poll->support[a] += are_close(port, poll->results[a], poll->results[b]);
    }
    for (unsigned a = 0; a < poll->count; a++) {
        unsigned rival = a;
        for (unsigned b = 0; b < poll->count && poll->support[a] < poll->count; b++) {
            if ((rival == a ? poll->support[b] >= poll->support[a]
                            : poll->support[b] > poll->support[rival]) &&
                !are_close(port, poll->results[a], poll->results[b]))
                rival = b;
        }
        if (rival != a)
            blame(poll, port, index, a, rival);
    }
}

bool user_vote(const Case *test, Ballot *ballots, unsigned count)
{
    g_autofree uint64_t *results = g_new(uint64_t, count);
    g_autofree unsigned *support = g_new(unsigned, count);
    Poll poll = { user_case_of(test->spec), .ballots = ballots, count, results, support };
    size_t offset = sizeof poll.state;
    for (unsigned device = 0; device < count; device++) {
        if (g_bytes_get_size(ballots[device].outputs) != offset + agreeing_bytes(poll.test))
            return false;
        memcpy(&poll.state, g_bytes_get_data(ballots[device].outputs, NULL), offset);
    }
    for (unsigned i = 0; i < poll.test->ports->len; i++) {
        const Port *port = port_at(poll.test->ports, i);
        size_t width = dtype_bytes(port->type);
        for (size_t index = 0; port->agrees && index < port_count(port); index++, offset += width) {
            for (unsigned device = 0; device < count; device++) {
                results[device] = 0;
                memcpy(&results[device],
                       (const char *)g_bytes_get_data(ballots[device].outputs, NULL) + offset,
                       width);
            }
            poll_element(&poll, port, index);
        }
    }
    g_clear_pointer(&poll.values, g_ptr_array_unref);
    return true;
}
