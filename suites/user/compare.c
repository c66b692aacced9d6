/* Judges an output on every core, and explains the worst of what is wrong. */
#include "base/parallel.h"
#include "base/value_text.h"
#include "suites/user/unjudged.h"

#include <inttypes.h>
#include <math.h>

enum { CHUNK = 512, CHUNKS_A_THREAD = 4, MOST_NAMED_SOURCES = 4 };

typedef struct {
    size_t index;
    double error;
} Finding;

typedef struct {
    uint64_t checked, forbidden, undefined, unwritten;
    Finding worst[KEPT_MISMATCHES];
    unsigned worst_count;
    Finding largest; /* finite */
    bool has_misfit;
    size_t misfit;
    size_t first_undefined;
} Findings;

typedef struct {
    const Returned *returned;
    const void *expected;
    size_t first;
    Findings *chunks;
} Wave;

uint64_t user_poison(Dtype type, bool is_second)
{
    return (is_second ? UINT64_C(0x4e29b8d6a52b36ac) : UINT64_C(0xd35bc7a95ad4cb53)) &
           dtype_mask(type);
}

char *user_name_element(const UserCase *test, const GPtrArray *values, const Port *output,
                        size_t index)
{
    g_autofree char *indices = shape_format_index(&output->shape, index);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s", output->name, indices);
    for (unsigned i = 0, named = 0; i < values->len && named < MOST_NAMED_SOURCES; i++) {
        const Port *source = port_at(test->sources, i);
        if (output->formula
                ? !expression_uses(output->formula, i)
                : source->role != ROLE_INPUT || !shape_equal(&source->shape, &output->shape))
            continue;
        size_t at = output->formula
                        ? shape_source_index(&output->formula_shape, &source->shape, index)
                        : index;
        g_autofree char *value =
            value_format_decimal(source->type, dtype_load(source->type, values->pdata[i], at));
        g_string_append_printf(text, "%s%s = %s", named++ ? ", " : " (", source->name, value);
    }
    if (text->str[text->len - 1] != ']')
        g_string_append_c(text, ')');
    return g_string_free(text, false);
}

char *user_format_result(const Port *output, uint64_t bits)
{
    g_autofree char *value = value_format_decimal(output->type, bits);
    return output->tolerance.by_bits ? g_strdup_printf("%s (bits:0x%" PRIx64 ")", value, bits)
                                     : g_steal_pointer(&value);
}

void user_cite(Mismatch *mismatch, const UserCase *test, const Port *output)
{
    mismatch->bound = tolerance_format(&output->tolerance);
    mismatch->clause = g_strdup_printf("%s:%u", test->path, output->line);
}

/* Ties go to the earlier element, so that the result does not depend on the threads. */
static void keep_worst(Findings *findings, Finding finding)
{
    unsigned place = findings->worst_count;
    findings->worst_count = MIN(place + 1, KEPT_MISMATCHES);
    for (; place && findings->worst[place - 1].error < finding.error; place--) {
        if (place < KEPT_MISMATCHES)
            findings->worst[place] = findings->worst[place - 1];
    }
    if (place < KEPT_MISMATCHES)
        findings->worst[place] = finding;
}

static void merge(Findings *all, const Findings *part)
{
    all->checked += part->checked;
    all->forbidden += part->forbidden;
    if (!all->undefined)
        all->first_undefined = part->first_undefined;
    all->undefined += part->undefined;
    all->unwritten += part->unwritten;
    for (unsigned i = 0; i < part->worst_count; i++)
        keep_worst(all, part->worst[i]);
    if (part->largest.error > all->largest.error)
        all->largest = part->largest;
    if (part->has_misfit && !all->has_misfit)
        all->misfit = part->misfit;
    all->has_misfit |= part->has_misfit;
}

static uint64_t result_at(const Returned *returned, const void *results, size_t index)
{
    return dtype_load(returned->port->type, results, index - returned->first);
}

static bool is_unwritten(const Returned *returned, size_t index)
{
    Dtype type = returned->port->type;
    return returned->again &&
           result_at(returned, returned->results, index) == user_poison(type, false) &&
           result_at(returned, returned->again, index) == user_poison(type, true);
}

static Referee referee_for(const Returned *returned, const void *expected)
{
    return (Referee){ returned->test, returned->values, returned->port, expected };
}

static void judge_chunk(size_t chunk, void *context)
{
    const Wave *wave = context;
    const Returned *returned = wave->returned;
    const Port *port = returned->port;
    g_auto(Referee) referee = referee_for(returned, wave->expected);
    Findings found = { 0 };
    size_t first = wave->first + chunk * CHUNK,
           end = MIN(first + CHUNK, returned->first + returned->count);
    for (size_t i = first; i < end; i++) {
        bool unwritten = is_unwritten(returned, i);
        Ruling ruling = { unwritten ? VERDICT_FORBIDDEN : VERDICT_ALLOWED, .error = INFINITY };
        if (!unwritten && !port->agrees)
            ruling = referee_rule(&referee, i, result_at(returned, returned->results, i));
        if (ruling.verdict == VERDICT_UNDEFINED) {
            if (!found.undefined++)
                found.first_undefined = i;
            continue;
        }
        found.checked++;
        found.unwritten += unwritten;
        if (isfinite(ruling.error) && ruling.error > found.largest.error)
            found.largest = (Finding){ i, ruling.error };
        if (ruling.verdict != VERDICT_FORBIDDEN)
            continue;
        found.forbidden++;
        keep_worst(&found, (Finding){ i, ruling.error });
        if (!found.has_misfit && referee_finds_misfit(&referee, i)) {
            found.has_misfit = true;
            found.misfit = i;
        }
    }
    wave->chunks[chunk] = found;
}

/* Returns the value that is nearest to right. */
static uint64_t explain_finding(Mismatch *mismatch, Referee *referee, const Returned *returned,
                                Finding finding)
{
    const Port *port = returned->port;
    size_t index = finding.index;
    mismatch->what = user_name_element(returned->test, returned->values, port, index);
    mismatch->got = is_unwritten(returned, index)
                        ? g_strdup("(unwritten)")
                        : user_format_result(port, result_at(returned, returned->results, index));
    mismatch->ulp = finding.error;
    user_cite(mismatch, returned->test, port);
    if (port->agrees) {
        mismatch->exact = g_strdup("as on the other devices");
        return ~user_poison(port->type, false) & dtype_mask(port->type);
    }
    uint64_t nearest;
    mismatch->exact = referee_expected(referee, index, &nearest);
    mismatch->allowed = port->tolerance.by_bits ? user_format_result(port, nearest)
                                                : referee_allowed(referee, index, nearest);
    return nearest;
}

static bool is_not_poison(uint64_t bits, const void *question)
{
    return bits != user_poison(((const Question *)question)->referee->port->type, false);
}

static void report_finding(CaseRun *run, Referee *referee, const Returned *returned,
                           Finding finding)
{
    Mismatch *mismatch = case_result_forbid_at(&run->result, finding.error);
    if (!mismatch)
        return;
    uint64_t nearest = explain_finding(mismatch, referee, returned, finding);
    run_show(run, mismatch,
             &(MismatchSite){ returned->memory, returned->port->type,
                              finding.index - returned->first, 0,
                              result_at(returned, returned->results, finding.index), nearest,
                              .accepts = returned->port->agrees ? is_not_poison : referee_accepts,
                              .context = &(Question){ referee, finding.index } });
}

void user_compare(CaseRun *run, const Returned *returned, GError **unjudged)
{
    const Port *port = returned->port;
    g_autofree void *expected =
        port->expected.parts
            ? array_generate(&port->expected, random_for(run->random.state, port->name))
            : NULL;
    size_t width = (size_t)CHUNKS_A_THREAD * parallel_threads();
    g_autofree Findings *chunks = g_new(Findings, width);
    Findings all = { 0 };
    for (size_t first = returned->first, end = first + returned->count; first < end;
         first += width * CHUNK) {
        size_t count = MIN(width, (end - first + CHUNK - 1) / CHUNK);
        parallel_for(count, judge_chunk, &(Wave){ returned, expected, first, chunks });
        for (size_t i = 0; i < count; i++)
            merge(&all, &chunks[i]);
        run->on_progress();
    }

    CaseResult *result = &run->result;
    g_auto(Referee) referee = referee_for(returned, expected);
    if (all.has_misfit) {
        report_misfit(&referee, all.misfit, &result->error);
        return;
    }
    if (!*unjudged && all.undefined)
        report_undecided(&referee, all.first_undefined, all.undefined, unjudged);
    if (!*unjudged)
        check_tolerance_width(&referee, returned, unjudged);
    result->checked += all.checked;
    result->undefined += all.undefined;
    result->unwritten += all.unwritten;
    result->forbidden += all.forbidden - all.worst_count;
    for (unsigned i = 0; i < all.worst_count; i++)
        report_finding(run, &referee, returned, all.worst[i]);
    if (all.largest.error > (result->largest ? result->largest->ulp : 0)) {
        g_clear_pointer(&result->largest, mismatch_free);
        result->largest = g_new0(Mismatch, 1);
        explain_finding(result->largest, &referee, returned, all.largest);
    }
}
