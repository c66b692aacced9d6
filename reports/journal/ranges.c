#include "reports/journal/ranges.h"

#include <math.h>

enum { MOST_EXAMPLES = 4 };

bool record_range(const json_t *record, const char *key, guint64 *first, guint64 *last)
{
    const char *text = record_text(record, key);
    char *end;
    *first = g_ascii_strtoull(text, &end, 16);
    if (end == text || *end != ':')
        return false;
    *last = g_ascii_strtoull(end + 1, &end, 16);
    return !*end;
}

json_t *range_json(guint64 first, guint64 last)
{
    return json_sprintf("0x%" G_GINT64_MODIFIER "x:0x%" G_GINT64_MODIFIER "x", first, last);
}

/* An example with no figure is off by more than any that has one. A rank has a float's digits,
 * which the journal keeps, but it can be far beyond a float's range. */
static double error_of(const json_t *example)
{
    const json_t *rank = json_object_get(example, "rank");
    if (!rank)
        return INFINITY;
    int exponent;
    float digits = (float)frexp(json_number_value(rank), &exponent);
    return ldexp(digits, exponent);
}

static double largest_error(const json_t *record)
{
    const json_t *largest = json_object_get(record, "largest");
    return largest ? error_of(largest) : 0;
}

/* Of equal errors the lower input comes first, as it does within one range. */
static void join_examples(json_t *whole, const json_t *next, const char *key)
{
    const json_t *earlier = json_object_get(whole, key), *later = json_object_get(next, key);
    if (!json_array_size(later))
        return;
    json_t *joined = json_array();
    for (size_t i = 0, k = 0; i + k < MOST_EXAMPLES;) {
        json_t *a = json_array_get(earlier, i), *b = json_array_get(later, k);
        if (!a && !b)
            break;
        bool takes_earlier = !b || (a && error_of(a) >= error_of(b));
        json_array_append(joined, takes_earlier ? a : b);
        *(takes_earlier ? &i : &k) += 1;
    }
    json_object_set_new(whole, key, joined);
}

static json_int_t binades_end(const json_t *binades)
{
    return record_count(binades, "exponent") +
           (json_int_t)json_array_size(json_object_get(binades, "ulp")) *
               record_count(binades, "width");
}

/* The entry for a binade in the array `key`, or NULL. */
static json_t *at_binade(const json_t *binades, const char *key, json_int_t exponent)
{
    json_int_t place = exponent - record_count(binades, "exponent");
    return place < 0 ? NULL
                     : json_array_get(json_object_get(binades, key),
                                      (size_t)(place / MAX(record_count(binades, "width"), 1)));
}

/* Every array has an entry for each binade, which goes with that binade's largest error. */
static void join_binades(json_t *whole, const json_t *next)
{
    enum { WIDEST_SPAN = 4096 };
    json_t *a = json_object_get(whole, "binades"), *b = json_object_get(next, "binades");
    if (!a || !b)
        return;
    json_int_t first = MIN(record_count(a, "exponent"), record_count(b, "exponent"));
    json_int_t end = MIN(MAX(binades_end(a), binades_end(b)), first + WIDEST_SPAN);
    json_t *joined = json_copy(a), *value;
    json_object_update_missing(joined, b);
    json_object_set_new(joined, "exponent", json_integer(first));
    const char *key;
    json_object_foreach(joined, key, value) {
        if (!json_is_array(value))
            continue;
        json_t *array = json_array();
        for (json_int_t at = first; at < end; at += MAX(record_count(a, "width"), 1)) {
            bool is_later = json_number_value(at_binade(b, "ulp", at)) >
                            json_number_value(at_binade(a, "ulp", at));
            json_t *entry = at_binade(is_later ? b : a, key, at);
            json_array_append_new(array, entry ? json_incref(entry) : json_real(0));
        }
        json_object_set_new(joined, key, array);
    }
    json_object_set_new(whole, "binades", joined);
}

static void take(json_t *whole, const json_t *next, const char *key)
{
    if (json_object_get(next, key))
        json_object_set(whole, key, json_object_get(next, key));
}

static void join_figures(json_t *whole, const json_t *next)
{
    static const char *const counts[] = { "checked",  "forbidden", "undefined",
                                          "deviates", "unwritten", "stray_bytes" };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        json_int_t sum = record_count(whole, counts[i]) + record_count(next, counts[i]);
        if (sum)
            json_object_set_new(whole, counts[i], json_integer(sum));
    }
    json_object_set_new(
        whole, "seconds",
        json_real(record_number(whole, "seconds") + record_number(next, "seconds")));
    if (!json_object_get(whole, "max_ulp") || largest_error(next) > largest_error(whole)) {
        take(whole, next, "max_ulp");
        take(whole, next, "largest");
    }
    if (record_count(next, "attempt") > record_count(whole, "attempt"))
        take(whole, next, "attempt");
    join_examples(whole, next, "worst");
    join_examples(whole, next, "deviating");
    join_binades(whole, next);
}

/* A part that could not be run outweighs a wrong value, and that a flake. A part that promises
 * nothing yields to any other. */
static int weight(const json_t *record)
{
    Status status = record_status(record);
    if (status == STATUS_SKIP)
        return record_count(record, "undefined") ? 0 : 2;
    if (!status_is_bad(status))
        return 1;
    return json_object_get(record, "attempts") ? 3 : status == STATUS_FAIL ? 4 : 5;
}

void ranges_join(json_t *whole, const json_t *next)
{
    static const char *const verdict[] = { "status", "reason", "expected", "attempts",
                                           "only_in_batch" };
    g_autoptr(json_t) rest = json_copy((json_t *)next);
    bool is_outweighed = weight(next) > weight(whole);
    /* A steady failure gives the verdict, but a baseline that knows it must not hide the flake. */
    if (json_object_get(is_outweighed ? whole : next, "attempts"))
        json_object_set_new(whole, "flaky_range", json_true());
    for (size_t i = 0; i < G_N_ELEMENTS(verdict); i++)
        json_object_del(is_outweighed ? whole : rest, verdict[i]);
    join_figures(whole, next);
    guint64 first, last, ignored;
    if (record_range(whole, "range", &first, &last) && record_range(next, "range", &ignored, &last))
        json_object_set_new(whole, "range", range_json(first, last));
    /* Of anything else, such as a log, the first stands. */
    json_object_update_missing(whole, rest);
    if (record_status(whole) == STATUS_FAIL)
        json_object_set_new(whole, "reason", failure_reason(whole));
}
