#include "suites/lib/check.h"

#include "base/steps.h"
#include "base/value_text.h"
#include "suites/lib/launch.h"
#include "suites/lib/report.h"
#include "suites/lib/single_value.h"

#include <inttypes.h>

Oracle *oracle_new(CaseRun *run, const Array *expected, OracleRule *rule, const void *context)
{
    return run_own(run, g_memdup2(&(Oracle){ expected, rule, context }, sizeof(Oracle)), g_free);
}

static Ruling rule_exactly(const Oracle *oracle, size_t index, uint64_t got)
{
    Dtype type = oracle->expected->type;
    uint64_t exact = array_get(oracle->expected, index);
    bool is_right = got == exact;
    if (!is_right && dtype_is_float(type)) {
        double a = dtype_decode(type, got), b = dtype_decode(type, exact);
        is_right = a == b || (oracle->any_nan && isnan(a) && isnan(b));
    }
    if (is_right)
        return (Ruling){ VERDICT_ALLOWED };
    return (Ruling){ VERDICT_FORBIDDEN, .distance = steps_distance(type, got, exact) };
}

Oracle *oracle_exact(CaseRun *run, const Array *expected, const char *where)
{
    Oracle *oracle = oracle_new(run, expected, rule_exactly, NULL);
    oracle->where = where;
    oracle->is_exact = true;
    return oracle;
}

static bool is_unchanged(const Results *results, size_t index)
{
    return array_get(&results->values, index) == array_get(&results->initial, index);
}

bool results_unwritten(const Results *results, const Oracle *oracle, size_t index)
{
    if (results->is_preset || !is_unchanged(results, index))
        return false;
    if (!results->again)
        return true;
    Dtype type = results->values.type;
    uint64_t again = dtype_load(type, results->again->fetched->data, index);
    if (oracle->may_vary)
        return again == dtype_load(type, results->again->initial.data, index);
    /* A result that was written the first time is the same the second time. */
    return again != array_get(&results->values, index);
}

typedef struct {
    const Oracle *oracle;
    size_t index;
    bool may_deviate;
} RuledElement;

static bool is_accepted(uint64_t bits, const void *context)
{
    const RuledElement *element = context;
    Ruling ruling = element->oracle->rule(element->oracle, element->index, bits);
    return ruling.verdict != VERDICT_FORBIDDEN && (element->may_deviate || !ruling.deviates);
}

/* An exact oracle's reproducer compares the whole buffer. Any NaN that came back in place of an
 * expected one must not count against it. */
static const void *expected_for_repro(CaseRun *run, const Oracle *oracle, const Results *results)
{
    if (!oracle->any_nan)
        return oracle->expected->data;
    Array *expected = run_own(run, array_copy(oracle->expected), (GDestroyNotify)array_free);
    for (size_t i = 0; i < expected->count; i++) {
        if (isnan(array_get_number(expected, i)) && isnan(array_get_number(&results->values, i)))
            array_set(expected, i, array_get(&results->values, i));
    }
    return expected->data;
}

static void show(CaseRun *run, const RuledElement *element, const Results *results,
                 const Mismatch *mismatch)
{
    const Oracle *oracle = element->oracle;
    size_t index = element->index;
    MismatchSite site = {
        .memory = results->memory,
        .type = results->values.type,
        .index = results->first + index,
        .skipped = results->row ? (int64_t)(index / results->row * results->gap) : 0,
        .got = array_get(&results->values, index),
        .exact = array_get(oracle->expected, index),
        .check = oracle->repro_check,
    };
    if (!oracle->is_exact) {
        site.accepts = is_accepted;
        site.context = element;
    } else if (!results->is_piece) {
        site.expected = expected_for_repro(run, oracle, results);
    }
    /* A reproducer needs a value that is wrong, and the first poison may happen to be right. */
    if (results->again && is_accepted(site.got, element)) {
        uint64_t again = dtype_load(site.type, results->again->fetched->data, index);
        if (!is_accepted(again, element)) {
            site.memory = results->again->memory;
            site.got = again;
        }
    }
    run_show(run, mismatch, &site);
}

static void describe(Mismatch *mismatch, const Oracle *oracle, const Results *results, size_t index,
                     bool is_unwritten)
{
    Dtype type = results->values.type;
    uint64_t got = array_get(&results->values, index);
    if (oracle->describe)
        oracle->describe(oracle, index, got, mismatch);
    if (!mismatch->what)
        mismatch->what =
            g_strdup_printf("element %" PRIu64 " of %s", results->first + index, oracle->where);
    if (is_unwritten || !mismatch->got) {
        g_free(mismatch->got);
        mismatch->got = is_unwritten ? g_strdup(UNWRITTEN_TEXT) : value_format_decimal(type, got);
    }
    if (!mismatch->exact)
        mismatch->exact = value_format_decimal(type, array_get(oracle->expected, index));
}

static void check_element(CaseRun *run, const Oracle *oracle, const Results *results, size_t index)
{
    uint64_t got = array_get(&results->values, index);
    bool is_unwritten = results_unwritten(results, oracle, index);
    Ruling ruling = is_unwritten ? (Ruling){ VERDICT_FORBIDDEN, .distance = INFINITY }
                                 : oracle->rule(oracle, index, got);
    bool is_forbidden = ruling.verdict == VERDICT_FORBIDDEN;
    run->result.unwritten +=
        results->is_preset ? is_forbidden && is_unchanged(results, index) : is_unwritten;
    if (run->only_operands && oracle->explain && !is_unwritten)
        single_value_show(run, oracle->explain(oracle, run, got));
    Mismatch *mismatch = case_result_count(&run->result, ruling);
    if (!mismatch)
        return;
    describe(mismatch, oracle, results, index, is_unwritten);
    if (run->repro_hooks)
        show(run, &(RuledElement){ oracle, index, is_forbidden }, results, mismatch);
}

static bool is_plainly_right(const CaseRun *run, const Results *results, const Oracle *oracle)
{
    const Array *values = &results->values;
    g_assert(oracle->expected || !oracle->is_exact);
    return oracle->is_exact && !results->again && !run->only_operands && values->count &&
           memcmp(values->data, oracle->expected->data, array_bytes(values)) == 0;
}

/* The inputs start with edge values, so the sample comes from their middle. */
static void keep_sample(CaseRun *run, const Results *results, const Oracle *oracle)
{
    for (size_t i = results->values.count / 2; !run->result.sample && i < results->values.count;
         i++) {
        if (oracle->rule(oracle, i, array_get(&results->values, i)).verdict != VERDICT_ALLOWED)
            continue;
        run->result.sample = g_memdup2(&(Mismatch){ .ulp = NAN, .rank = NAN }, sizeof(Mismatch));
        describe(run->result.sample, oracle, results, i, false);
    }
}

void run_check_results(CaseRun *run, const Results *results, const Oracle *oracle)
{
    g_assert(!oracle->expected || oracle->expected->count == results->values.count);
    if (oracle->check) {
        oracle->check(run, oracle, results);
    } else if (is_plainly_right(run, results, oracle)) {
        run_count(run, results->values.count, 0);
    } else {
        for (size_t i = 0; i < results->values.count; i++)
            check_element(run, oracle, results, i);
    }
    if (!oracle->check && !run->result.forbidden)
        keep_sample(run, results, oracle);
    run->on_progress();
}

static bool needs_second_run(const Buffer *output, const Results *results, const Oracle *oracle)
{
    if (results->is_preset || (output->kind == BUFFER_COMPLEMENTED && !oracle->may_allow_poison))
        return false;
    for (size_t i = 0; i < results->values.count; i++) {
        if (is_unchanged(results, i))
            return true;
    }
    return false;
}

void run_check(CaseRun *run, Buffer *output, const Oracle *oracle)
{
    g_assert(output->uploaded && output->kind != BUFFER_INPUT);
    const Array *values = buffer_fetch(output);
    if (!values)
        return;
    Dtype type = oracle->expected ? oracle->expected->type : output->type;
    size_t count = output->count * dtype_width(output->type) / dtype_width(type);
    Results results = {
        .values = array_wrap(type, count, values->data),
        .initial = array_wrap(type, count, output->initial.data),
        .is_preset = output->kind == BUFFER_PRESET,
        .memory = output->memory,
    };
    if (needs_second_run(output, &results, oracle)) {
        run_repeat_launches(run);
        results.again = buffer_twin(output);
        if (!buffer_fetch(output->twin))
            return;
    }
    run_check_results(run, &results, oracle);
}
