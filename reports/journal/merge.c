#include "reports/journal/merge.h"

#include "reports/journal/ranges.h"
#include "reports/journal/settings.h"

/* The runs that are the shards of one run, as far as one device goes. */
typedef struct {
    const json_t *device;
    const Run *first;
    unsigned shards;
    GPtrArray *runs; /* by shard; NULL for one that is missing */
} Series;

static void series_clear(void *series)
{
    g_ptr_array_unref(((Series *)series)->runs);
}

/* Returns the shard, from 0. */
static unsigned shard_of(const Run *run, unsigned *shards)
{
    g_auto(GStrv) parts = g_strsplit(record_text(run->header, "shard"), "/", 2);
    guint64 shard = 1, count = 1;
    if (!parts[0] || !parts[1] ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &shard, NULL))
        shard = count = 1;
    *shards = (unsigned)count;
    return (unsigned)shard - 1;
}

void merge_fault(Run *merged, json_t *fault)
{
    g_autoptr(json_t) own = json_copy(fault);
    for (unsigned i = 0, number = 2; i < merged->faults->len; i++) {
        const json_t *other = merged->faults->pdata[i];
        if (strcmp(record_text(other, "name"), record_text(own, "name")) != 0)
            continue;
        if (strcmp(record_text(other, "reason"), record_text(own, "reason")) == 0)
            return;
        json_object_set_new(own, "name",
                            json_sprintf("%s (%u)", record_text(fault, "name"), number++));
    }
    g_ptr_array_add(merged->faults, g_steal_pointer(&own));
}

G_GNUC_PRINTF(3, 4) static void object(Run *merged, const char *name, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    g_autofree char *text = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
    g_autoptr(json_t) fault =
        json_pack("{ss ss so}", "name", name, "status", "error", "reason", text_json(text));
    merge_fault(merged, fault);
    merged->complete = false;
}

static void join_series(Run *merged, GArray *all, const Run *run, const json_t *device)
{
    unsigned shards, shard = shard_of(run, &shards);
    const char *id = record_text(device, "id");
    g_autofree char *name = g_strdup_printf("shard %u/%u of %s", shard + 1, shards, id);
    for (unsigned i = 0; shards > 1 && i < all->len; i++) {
        Series *series = &g_array_index(all, Series, i);
        if (series->shards != shards || strcmp(record_text(series->device, "id"), id) != 0)
            continue;
        g_autofree char *difference =
            settings_difference(series->first->header, run->header, SAME_PLAN);
        if (!difference)
            difference = driver_difference(series->device, device);
        /* Two hosts may well have different copies of one driver. */
        if (!difference && strcmp(record_text(series->first->header, "host"),
                                  record_text(run->header, "host")) == 0)
            difference = libraries_difference(series->device, device);
        if (series->runs->pdata[shard])
            object(merged, name, "it is there twice, in %s and in %s",
                   run_path(series->runs->pdata[shard]), run_path(run));
        else if (difference)
            object(merged, name, "%s does not belong with %s: %s", run_path(run),
                   run_path(series->first), difference);
        else
            series->runs->pdata[shard] = (Run *)run;
        return;
    }
    Series series = { device, run, shards, g_ptr_array_new() };
    g_ptr_array_set_size(series.runs, (int)shards);
    series.runs->pdata[shard] = (Run *)run;
    g_array_append_val(all, series);
}

static void check_shards(Run *merged, const Series *series, const char *id)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (unsigned i = 0; i < series->shards; i++) {
        const Run *run = series->runs->pdata[i];
        g_autofree char *shard = g_strdup_printf("%u/%u", i + 1, series->shards);
        if (!run) {
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", shard);
        } else if (!run->complete) {
            g_autofree char *name =
                g_strconcat(series->shards > 1 ? "shard " : "run ", shard, NULL);
            g_autofree char *shortfall = run_shortfall(run);
            object(merged, series->shards > 1 ? name : "run", "%s is incomplete: %s", run_path(run),
                   shortfall);
        }
    }
    g_autofree char *name = g_strconcat("shards of ", id, NULL);
    if (missing->len)
        object(merged, name, "missing: shard %s", missing->str);
}

static int compare_parts(const void *a, const void *b)
{
    guint64 first, second, ignored;
    record_range(*(json_t *const *)a, "part", &first, &ignored);
    record_range(*(json_t *const *)b, "part", &second, &ignored);
    return (first > second) - (first < second);
}

/* Of `count` results of one case. Returns whether their ranges cover its sweep exactly once. */
static bool join_parts(Run *merged, Result *results, unsigned count, Result *joined)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(parts, run_record(&results[i]));
    g_ptr_array_sort(parts, compare_parts);
    json_t *whole = parts->pdata[0];
    guint64 next = 0, end = 0, first, last;
    bool fits = record_range(whole, "whole", &next, &end);
    for (unsigned i = 0; i < count; i++) {
        fits = fits && record_range(parts->pdata[i], "part", &first, &last) && first == next;
        next = fits ? last + 1 : 0;
        if (i) {
            ranges_join(whole, parts->pdata[i]);
            json_decref(parts->pdata[i]);
        }
    }
    fits &= next == end + 1;
    if (fits) {
        json_object_del(whole, "part");
        json_object_del(whole, "whole");
    }
    *joined = run_summarize(merged, whole);
    joined->record = whole;
    return fits;
}

/* The series' results under the id `id`, sorted, with one for each case. */
static GArray *gather(Run *merged, const Series *series, const char *id)
{
    GArray *all = g_array_new(false, false, sizeof(Result));
    bool is_whole = true;
    for (unsigned i = 0; i < series->shards; i++) {
        const Run *run = series->runs->pdata[i];
        unsigned count = 0;
        const Result *own = run ? run_results_of(run, id, &count) : NULL;
        g_array_append_vals(all, own, count);
        is_whole &= run && run->complete;
    }
    if (series->shards > 1)
        g_array_sort(all, run_compare);

    Result *results = (Result *)all->data;
    unsigned kept = 0;
    for (unsigned first = 0, end; first < all->len; first = end) {
        for (end = first + 1; end < all->len && run_compare(&results[first], &results[end]) == 0;)
            end++;
        Result result = results[first];
        if ((end - first > 1 || result.partial) &&
            !join_parts(merged, &results[first], end - first, &result) &&
            (is_whole || !result.partial)) {
            g_autofree char *name = g_strconcat(result.name, " on ", id, NULL);
            object(merged, name, "%s",
                   result.partial ? "its ranges do not cover its inputs exactly once"
                                  : "it has more than one result");
        }
        results[kept++] = result;
    }
    g_array_set_size(all, kept);

    json_int_t selected = record_count(series->first->header, "selected");
    g_autofree char *name = g_strconcat("cases of ", id, NULL);
    if (is_whole && selected && selected != kept)
        object(merged, name, "%u have a result, but %u were selected", kept, (unsigned)selected);
    return all;
}

static bool can_extend(const Run *merged, const Series *series, const GArray *results)
{
    const char *id = record_text(series->device, "id");
    const json_t *present = run_device(merged, id);
    g_autofree char *driver = driver_difference(present, series->device);
    g_autofree char *inputs =
        settings_difference(json_object_get(present, "run"), series->first->header, SAME_INPUTS);
    for (unsigned i = 0; i < results->len; i++) {
        if (run_find(merged, id, g_array_index(results, Result, i).name))
            return false;
    }
    /* Whether a run had a baseline decides which of its failures a later run takes as accepted. */
    return !driver && !inputs &&
           !json_object_get(json_object_get(present, "run"), "baseline") ==
               !json_object_get(series->first->header, "baseline");
}

/* Returns the id that the series goes by. */
static const char *add_device(Run *merged, const Series *series, const GArray *results)
{
    const char *id = record_text(series->device, "id"),
               *label = record_text(series->device, "label");
    if (run_device(merged, id)) {
        g_array_sort(merged->results, run_compare);
        if (can_extend(merged, series, results))
            return id;
    }
    json_t *device = json_copy((json_t *)series->device);
    for (unsigned number = 2; run_device(merged, record_text(device, "id")); number++) {
        json_object_set_new(device, "id", json_sprintf("%s-run%u", id, number));
        json_object_set_new(device, "label",
                            json_sprintf("%s%srun%u", label, *label ? "-" : "", number));
    }
    if (!json_object_get(device, "run"))
        json_object_set_new(device, "run", json_copy(series->first->header));
    g_ptr_array_add(merged->devices, device);
    return record_text(device, "id");
}

static void add_series(Run *merged, const Series *series)
{
    const char *own_id = record_text(series->device, "id");
    check_shards(merged, series, own_id);
    g_autoptr(GArray) results = gather(merged, series, own_id);
    const char *id =
        g_string_chunk_insert_const(merged->strings, add_device(merged, series, results));
    for (unsigned i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        result->device = id;
        if (result->record)
            json_object_set_new(result->record, "device", json_string(id));
    }
    g_array_append_vals(merged->results, results->data, results->len);
    for (unsigned i = 0; i < series->shards; i++) {
        const Run *run = series->runs->pdata[i];
        for (unsigned k = 0; run && k < run->unrun->len; k++) {
            const Planned *planned = &g_array_index(run->unrun, Planned, k);
            if (strcmp(planned->device, own_id) == 0)
                g_array_append_vals(merged->unrun, (&(Planned){ id, planned->name }), 1);
        }
    }
}

static gboolean have_same_id(const void *a, const void *b)
{
    return strcmp(record_text(a, "id"), record_text(b, "id")) == 0;
}

static void add_unless_known(GPtrArray *known, const GPtrArray *records)
{
    for (unsigned i = 0; i < records->len; i++) {
        if (!g_ptr_array_find_with_equal_func(known, records->pdata[i], (GEqualFunc)json_equal,
                                              NULL))
            g_ptr_array_add(known, json_incref(records->pdata[i]));
    }
}

static void add_rest(Run *merged, const Run *run)
{
    for (unsigned i = 0; i < run->faults->len; i++)
        merge_fault(merged, run->faults->pdata[i]);
    add_unless_known(merged->absent, run->absent);
    /* Runs that were held to different baselines cannot be joined, so the first stands. */
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    for (unsigned i = 0; i < run->accepted->len; i++) {
        if (!g_ptr_array_find_with_equal_func(merged->accepted, run->accepted->pdata[i],
                                              have_same_id, NULL))
            g_ptr_array_add(accepted, run->accepted->pdata[i]);
    }
    add_unless_known(merged->accepted, accepted);
    if (!run->devices->len && !run->complete)
        object(merged, "run", "%s is incomplete", run_path(run));

    g_autofree char *difference = settings_difference(merged->header, run->header, SAME_INPUTS);
    if (difference || json_object_get(run->header, "mixed"))
        json_object_set_new(merged->header, "mixed", json_true());
    json_array_append_new(json_object_get(merged->header, "merged"),
                          json_pack("{so ss ss ss}", "path", text_json(run_path(run)), "shard",
                                    record_text(run->header, "shard"), "host",
                                    record_text(run->header, "host"), "started",
                                    record_text(run->header, "started")));
}

Run *runs_merge(const GPtrArray *runs)
{
    Run *merged = run_new();
    merged->complete = true;
    merged->header = json_copy(((const Run *)runs->pdata[0])->header);
    json_object_set_new(merged->header, "shard", json_string("1/1"));
    json_object_set_new(merged->header, "merged", json_array());
    json_object_del(merged->header, "selected");

    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Series));
    g_array_set_clear_func(all, series_clear);
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        add_rest(merged, run);
        for (unsigned k = 0; k < run->devices->len; k++)
            join_series(merged, all, run, run->devices->pdata[k]);
    }
    for (unsigned i = 0; i < all->len; i++)
        add_series(merged, &g_array_index(all, Series, i));
    bool complete = merged->complete;
    run_settle(merged);
    merged->complete = complete;
    return merged;
}
