#include "reports/journal/ranges.h"

#include "reports/journal/explain.h"

#include <math.h>

enum { MOST_MISMATCHES = 4 };

/* A value with no rank counts as further off than any that has one. A rank has only a float's
 * digits, which the journal keeps exactly, but it can lie far beyond a float's range. */
static double error_of(const MismatchRecord *mismatch)
{
    if (isnan(mismatch->rank))
        return INFINITY;
    int exponent;
    float digits = (float)frexp(mismatch->rank, &exponent);
    return ldexp(digits, exponent);
}

static double largest_error(const CaseRecord *record)
{
    return record->largest ? error_of(record->largest) : 0;
}

/* Both lists start with the largest error. Of equal errors the lower input comes first, as it does
 * within one range. */
static void join_mismatches(GPtrArray *whole, const GPtrArray *next)
{
    for (unsigned k = 0, at = 0; k < next->len; k++, at++) {
        while (at < whole->len && error_of(whole->pdata[at]) >= error_of(next->pdata[k]))
            at++;
        g_ptr_array_insert(whole, (int)at, record_copy(next->pdata[k]));
    }
    g_ptr_array_set_size(whole, MIN(whole->len, MOST_MISMATCHES));
}

static int64_t binades_end(const BinadeErrors *binades)
{
    return binades->exponent + (int64_t)json_array_size(binades->ulp) * binades->width;
}

/* The entry for an exponent in one of the arrays of `binades`, or NULL. */
static json_t *binade_entry(const BinadeErrors *binades, const json_t *array, int64_t exponent)
{
    int64_t place = exponent - binades->exponent;
    return place < 0 ? NULL : json_array_get(array, (size_t)(place / MAX(binades->width, 1)));
}

static json_t *binade_bound(const BinadeErrors *binades, int64_t exponent)
{
    return json_is_array(binades->bound) ? binade_entry(binades, binades->bound, exponent)
                                         : binades->bound;
}

/* Each binade takes its error and its bound from the part where the error is larger. */
static void join_binades(BinadeErrors *whole, const BinadeErrors *next)
{
    enum { WIDEST_SPAN = 4096 };
    int64_t first = MIN(whole->exponent, next->exponent);
    int64_t end = MIN(MAX(binades_end(whole), binades_end(next)), first + WIDEST_SPAN);
    g_autoptr(json_t) errors = json_array(), bounds = json_array();
    for (int64_t at = first; at < end; at += MAX(whole->width, 1)) {
        bool is_next_larger = json_number_value(binade_entry(next, next->ulp, at)) >
                              json_number_value(binade_entry(whole, whole->ulp, at));
        const BinadeErrors *larger = is_next_larger ? next : whole;
        json_t *error = binade_entry(larger, larger->ulp, at);
        json_t *bound = json_number_value(error) > 0 ? binade_bound(larger, at) : NULL;
        json_array_append_new(errors, error ? json_incref(error) : json_real(0));
        json_array_append(bounds, bound ? bound : json_null());
    }
    whole->exponent = first;
    json_decref(whole->ulp);
    whole->ulp = g_steal_pointer(&errors);
    binades_set_bounds(whole, bounds);
}

static void join_figures(CaseRecord *whole, const CaseRecord *next)
{
    whole->checked += next->checked;
    whole->forbidden += next->forbidden;
    whole->undefined += next->undefined;
    whole->deviates += next->deviates;
    whole->unwritten += next->unwritten;
    /* A sweep counts only its first stray write, wherever it happens to be cut into ranges. */
    if (!whole->stray_bytes)
        whole->stray_bytes = next->stray_bytes;
    whole->seconds += next->seconds;
    whole->attempt = MAX(whole->attempt, next->attempt);
    if (largest_error(next) > largest_error(whole)) {
        whole->max_ulp = next->max_ulp;
        record_free(whole->largest);
        whole->largest = record_copy(next->largest);
    }
    join_mismatches(whole->worst, next->worst);
    join_mismatches(whole->deviating, next->deviating);
    if (whole->binades && next->binades)
        join_binades(whole->binades, next->binades);
    if (whole->range.is_set && next->range.is_set)
        whole->range.last = next->range.last;
}

/* The part with the highest priority gives the whole sweep its status. */
typedef enum {
    PRIORITY_UNDEFINED, /* the contract promises nothing for these inputs */
    PRIORITY_PASS,
    PRIORITY_UNSUPPORTED,
    PRIORITY_FLAKE,
    PRIORITY_WRONG_VALUE,
    PRIORITY_NOT_FINISHED,
} RangePriority;

static RangePriority priority_of(const CaseRecord *record)
{
    if (record->status == STATUS_SKIP)
        return record->undefined ? PRIORITY_UNDEFINED : PRIORITY_UNSUPPORTED;
    if (!status_is_bad(record->status))
        return PRIORITY_PASS;
    if (case_record_is_flake(record))
        return PRIORITY_FLAKE;
    return record->status == STATUS_FAIL ? PRIORITY_WRONG_VALUE : PRIORITY_NOT_FINISHED;
}

void ranges_join(CaseRecord *whole, const CaseRecord *next)
{
    bool next_decides = priority_of(next) > priority_of(whole);
    g_autoptr(CaseRecord) decisive = record_copy(next_decides ? next : whole);
    /* If a steady failure gives the status, a baseline that knows it must not hide the flake. */
    whole->flaky_range |= case_record_is_flake(next_decides ? whole : next);
    join_figures(whole, next);
    /* Anything else, such as a log, comes from the first part that has it. */
    record_fill(whole, next);

    case_record_set_status(whole, decisive);
    whole->expected = decisive->expected;
    whole->only_in_batch = decisive->only_in_batch;
    g_ptr_array_unref(whole->attempts);
    whole->attempts = g_ptr_array_ref(decisive->attempts);
    if (whole->status == STATUS_FAIL)
        explain_failure(whole);
}
