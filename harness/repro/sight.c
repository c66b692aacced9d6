#include "harness/repro/sight.h"

#include "harness/repro/symptom.h"
#include "reports/journal/ranges.h"
#include "suites/lib/repro_hooks.h"

/* A race needs several tries. A hang costs a whole timeout each time. */
enum { TRIES = 3, WHOLE_BATCH = 1 << 20, SWEEP_MARGIN = 48 * 8 };

static json_t *request_for(const Bench *bench, const json_t *record)
{
    json_t *request = json_pack("{ss}", "name", record_text(record, "case"));
    if (!bench_seeks_value(bench))
        return request;
    const json_t *example = record_first_example(record);
    Symptom symptom = bench->status == STATUS_PASS ? SYMPTOM_DEVIATING
                      : record_count(record, "stray_bytes") && !record_count(record, "forbidden")
                          ? SYMPTOM_STRAY
                          : SYMPTOM_FORBIDDEN;
    const json_t *watched = json_object_get(example, "output") ? example : NULL;
    json_object_update_new(request,
                           json_pack("{si sO* sO*}", "symptom", symptom, "what",
                                     json_object_get(example, "what"), "watched", watched));
    if (example && !watched && symptom != SYMPTOM_STRAY)
        json_object_update_new(request,
                               json_pack("{sO* sb}", "got", json_object_get(example, "got"),
                                         "unwritten", example_is_unwritten(example)));
    return request;
}

/* The bits of a sweep's worst input: its operands, the first one highest. */
static bool worst_input(const json_t *record, guint64 *bits)
{
    g_auto(GStrv) words = g_strsplit(record_text(record, "case"), ".", -1);
    g_auto(GStrv) operands =
        g_strsplit(record_text(record_first_example(record), "inputs"), ",", -1);
    Dtype type;
    if (g_strv_length(words) < 3 || !dtype_from_name(words[2], &type))
        return false;
    *bits = 0;
    for (char **operand = operands; *operand; operand++)
        *bits = *bits << (dtype_width(type) % 64) |
                g_ascii_strtoull(*operand + strcspn(*operand, "0"), NULL, 0);
    return *operands != NULL;
}

/* Of a sweep, only the surroundings of the worst input, in the same vectors as before. */
static json_t *request_nearby(const json_t *request, const json_t *record)
{
    guint64 first, last, worst;
    if (!record_range(record, "range", &first, &last) || !worst_input(record, &worst) ||
        worst < first || worst > last)
        return NULL;
    guint64 start = worst - (worst - first) % SWEEP_MARGIN;
    json_t *nearby = json_deep_copy(request);
    json_object_update_new(nearby, json_pack("{sI sI}", "from", (json_int_t)start, "to",
                                             (json_int_t)MIN(start + SWEEP_MARGIN - 1, last)));
    return nearby;
}

typedef struct {
    Bench *bench;
    const json_t *record;
    unsigned tries;  /* of each request */
    Sighting *other; /* the first that showed something other than what the record has */
} Search;

/* Returns a sighting of the record's own fault. A race gives another value each time, so once two
 * tries differ, any wrong value of the record's kind counts as that fault. */
static Sighting *try_request(Search *search, json_t *request)
{
    Bench *bench = search->bench;
    g_autoptr(Sighting) first = NULL;
    for (unsigned turn = 0; turn < search->tries; turn++) {
        g_autoptr(Sighting) seen = bench_try(bench, request);
        bool differs = turn > 0 && (seen && first ? !symptom_matches(seen, first) : seen != first);
        bench->is_flaky |= differs;
        if (seen && symptom_matches_record(seen, search->record))
            return g_steal_pointer(&seen);
        if (differs && bench_seeks_value(bench))
            return seen ? g_steal_pointer(&seen) : g_steal_pointer(&first);
        if (seen && !search->other)
            search->other = sighting_ref(seen);
        if (turn == 0)
            first = g_steal_pointer(&seen);
    }
    return NULL;
}

static Sighting *sight_failed_batch(Search *search, const json_t *built)
{
    g_autoptr(json_t) request =
        json_pack("{ss s[II] sb}", "name", record_text(built, "around"), "batch",
                  (json_int_t)record_count(built, "before"),
                  (json_int_t)record_count(built, "after"), "only_builds", true);
    return try_request(search, request);
}

static Sighting *sight_alone_or_in_batch(Search *search, json_t *request)
{
    Sighting *sighting = try_request(search, request);
    if (sighting || !search->bench->settings->batch)
        return sighting;
    json_object_set_new(request, "batch", json_pack("[ii]", WHOLE_BATCH, WHOLE_BATCH));
    return try_request(search, request);
}

static Sighting *sight_case(Search *search)
{
    g_autoptr(json_t) whole = request_for(search->bench, search->record);
    g_autoptr(json_t) nearby = request_nearby(whole, search->record);
    if (nearby)
        search->tries = 1;
    Sighting *sighting = nearby ? sight_alone_or_in_batch(search, nearby) : NULL;
    return sighting ? sighting : sight_alone_or_in_batch(search, whole);
}

/* One bug can look different in another process. Corrupted memory may end in another signal, and a
 * result that is read from uninitialised memory may be another wrong value in the same place. */
static bool may_be_same_fault(const Search *search)
{
    const json_t *evidence = search->other->trace->evidence;
    if (!evidence)
        return search->bench->status != STATUS_ERROR;
    return strcmp(record_text(evidence, "what"),
                  record_text(record_first_example(search->record), "what")) == 0;
}

Sighting *sight_fault(Bench *bench, const json_t *record, Sighting **other)
{
    Search search = { bench, record, bench->status == STATUS_TIMEOUT ? 1 : TRIES };
    const json_t *built = json_object_get(record, "built");
    Sighting *sighting = built ? sight_failed_batch(&search, built) : sight_case(&search);
    if (!sighting && search.other && may_be_same_fault(&search))
        sighting = g_steal_pointer(&search.other);
    if (sighting)
        g_clear_pointer(&search.other, sighting_unref);
    *other = search.other;
    return sighting;
}
