#include "reports/journal/merge.h"

#include "reports/journal/ranges.h"
#include "reports/journal/settings.h"

/* The journals that are the shards of one run on one device. */
typedef struct {
    const DeviceRecord *device;
    const Journal *first;
    unsigned shards;
    GPtrArray *journals; /* by shard; NULL for one that is missing */
} ShardSet;

static void shard_set_clear(void *set)
{
    g_ptr_array_unref(((ShardSet *)set)->journals);
}

/* Returns the shard, from 0. */
static unsigned shard_of(const Journal *journal, unsigned *shards)
{
    g_auto(GStrv) parts = g_strsplit(journal->header->shard, "/", 2);
    guint64 shard = 1, count = 1;
    if (!parts[0] || !parts[1] ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &shard, NULL))
        shard = count = 1;
    *shards = (unsigned)count;
    return (unsigned)shard - 1;
}

void merge_run_error(Journal *merged, const RunError *error)
{
    g_autoptr(RunError) own = record_copy(error);
    for (unsigned i = 0, number = 2; i < merged->run_errors->len; i++) {
        const RunError *other = merged->run_errors->pdata[i];
        if (strcmp(other->name, own->name) != 0)
            continue;
        if (strcmp(other->result.reason, own->result.reason) == 0)
            return;
        field_printf(&own->name, "%s (%u)", error->name, number++);
    }
    g_ptr_array_add(merged->run_errors, g_steal_pointer(&own));
}

G_GNUC_PRINTF(3, 4)
static void add_merge_error(Journal *merged, const char *name, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    g_autofree char *text = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
    g_autoptr(RunError) error = run_error_new(text, "%s", name);
    merge_run_error(merged, error);
    merged->complete = false;
}

static void add_to_shard_set(Journal *merged, GArray *all, const Journal *journal,
                             const DeviceRecord *device)
{
    unsigned shards, shard = shard_of(journal, &shards);
    const char *id = device->id;
    g_autofree char *name = g_strdup_printf("shard %u/%u of %s", shard + 1, shards, id);
    for (unsigned i = 0; shards > 1 && i < all->len; i++) {
        ShardSet *set = &g_array_index(all, ShardSet, i);
        if (set->shards != shards || strcmp(set->device->id, id) != 0)
            continue;
        g_autofree char *difference =
            settings_difference(set->first->header, journal->header, SAME_PLAN);
        if (!difference)
            difference = driver_difference(set->device, device);
        /* Two hosts may well have different copies of one driver. */
        if (!difference && strcmp(set->first->header->host, journal->header->host) == 0)
            difference = libraries_difference(set->device, device);
        if (set->journals->pdata[shard])
            add_merge_error(merged, name, "it is there twice, in %s and in %s",
                            journal_path(set->journals->pdata[shard]), journal_path(journal));
        else if (difference)
            add_merge_error(merged, name, "%s does not belong with %s: %s", journal_path(journal),
                            journal_path(set->first), difference);
        else
            set->journals->pdata[shard] = (Journal *)journal;
        return;
    }
    ShardSet set = { device, journal, shards, g_ptr_array_new() };
    g_ptr_array_set_size(set.journals, (int)shards);
    set.journals->pdata[shard] = (Journal *)journal;
    g_array_append_val(all, set);
}

static void check_shards(Journal *merged, const ShardSet *set, const char *id)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (unsigned i = 0; i < set->shards; i++) {
        const Journal *journal = set->journals->pdata[i];
        g_autofree char *shard = g_strdup_printf("%u/%u", i + 1, set->shards);
        if (!journal) {
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", shard);
        } else if (!journal->complete) {
            g_autofree char *name = g_strconcat(set->shards > 1 ? "shard " : "run ", shard, NULL);
            g_autofree char *shortfall = journal_shortfall(journal);
            add_merge_error(merged, set->shards > 1 ? name : "run", "%s is incomplete: %s",
                            journal_path(journal), shortfall);
        }
    }
    g_autofree char *name = g_strconcat("shards of ", id, NULL);
    if (missing->len)
        add_merge_error(merged, name, "missing: shard %s", missing->str);
}

static int compare_parts(const void *a, const void *b)
{
    uint64_t first = (*(CaseRecord *const *)a)->part.first,
             second = (*(CaseRecord *const *)b)->part.first;
    return (first > second) - (first < second);
}

/* Joins `count` results of one case. Returns whether their ranges cover its sweep exactly once. */
static bool join_parts(Journal *merged, CaseSummary *results, unsigned count, CaseSummary *joined)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(parts, summary_record(&results[i]));
    g_ptr_array_sort(parts, compare_parts);
    CaseRecord *whole = parts->pdata[0];
    uint64_t next = whole->whole.first;
    bool fits = whole->whole.is_set;
    for (unsigned i = 0; i < count; i++) {
        CaseRecord *part = parts->pdata[i];
        fits &= part->part.is_set && part->part.first == next;
        next = part->part.last + 1;
        if (i) {
            ranges_join(whole, part);
            record_free(part);
        }
    }
    fits &= next == whole->whole.last + 1;
    if (fits)
        whole->part.is_set = whole->whole.is_set = false;
    *joined = journal_summarize(merged, whole);
    joined->joined = whole;
    return fits;
}

/* The results of the device `id` in all the shards, sorted, with one for each case. */
static GArray *gather_results(Journal *merged, const ShardSet *set, const char *id)
{
    GArray *all = g_array_new(false, false, sizeof(CaseSummary));
    bool is_whole = true;
    for (unsigned i = 0; i < set->shards; i++) {
        const Journal *journal = set->journals->pdata[i];
        unsigned count = 0;
        const CaseSummary *own = journal ? journal_results_of(journal, id, &count) : NULL;
        g_array_append_vals(all, own, count);
        is_whole &= journal && journal->complete;
    }
    if (set->shards > 1)
        g_array_sort(all, case_key_compare);

    CaseSummary *results = (CaseSummary *)all->data;
    unsigned kept = 0;
    for (unsigned first = 0, end; first < all->len; first = end) {
        for (end = first + 1;
             end < all->len && case_key_compare(&results[first], &results[end]) == 0;)
            end++;
        CaseSummary result = results[first];
        if ((end - first > 1 || result.partial) &&
            !join_parts(merged, &results[first], end - first, &result) &&
            (is_whole || !result.partial)) {
            g_autofree char *name = g_strconcat(result.name, " on ", id, NULL);
            add_merge_error(merged, name, "%s",
                            result.partial ? "its ranges do not cover its inputs exactly once"
                                           : "it has more than one result");
        }
        results[kept++] = result;
    }
    g_array_set_size(all, kept);

    int64_t selected = set->first->header->selected;
    g_autofree char *name = g_strconcat("cases of ", id, NULL);
    if (is_whole && selected && selected != kept)
        add_merge_error(merged, name, "%u have a result, but %u were selected", kept,
                        (unsigned)selected);
    return all;
}

static bool can_extend(const Journal *merged, const ShardSet *set, const GArray *results)
{
    const char *id = set->device->id;
    const DeviceRecord *present = journal_device(merged, id);
    g_autofree char *driver = driver_difference(present, set->device);
    g_autofree char *inputs = settings_difference(present->run, set->first->header, SAME_INPUTS);
    for (unsigned i = 0; i < results->len; i++) {
        if (journal_find(merged, id, g_array_index(results, CaseSummary, i).name))
            return false;
    }
    /* Whether a run had a baseline decides which of its failures a later run takes as accepted. */
    return !driver && !inputs && !*present->run->baseline == !*set->first->header->baseline;
}

/* Returns the id that the device has in the merged journal. */
static const char *add_device(Journal *merged, const ShardSet *set, const GArray *results)
{
    const char *id = set->device->id, *label = set->device->label;
    if (journal_device(merged, id)) {
        g_array_sort(merged->results, case_key_compare);
        if (can_extend(merged, set, results))
            return id;
    }
    DeviceRecord *device = record_copy(set->device);
    for (unsigned number = 2; journal_device(merged, device->id); number++) {
        field_printf(&device->id, "%s-run%u", id, number);
        field_printf(&device->label, "%s%srun%u", label, *label ? "-" : "", number);
    }
    if (!device->run)
        device->run = record_copy(set->first->header);
    g_ptr_array_add(merged->devices, device);
    return device->id;
}

static void add_shard_set(Journal *merged, const ShardSet *set)
{
    const char *own_id = set->device->id;
    check_shards(merged, set, own_id);
    g_autoptr(GArray) results = gather_results(merged, set, own_id);
    const char *id = g_string_chunk_insert_const(merged->strings, add_device(merged, set, results));
    for (unsigned i = 0; i < results->len; i++)
        g_array_index(results, CaseSummary, i).device = id;
    g_array_append_vals(merged->results, results->data, results->len);
    for (unsigned i = 0; i < set->shards; i++) {
        const Journal *journal = set->journals->pdata[i];
        for (unsigned k = 0; journal && k < journal->backgrounds->len; k++) {
            CaseSummary place = g_array_index(journal->backgrounds, CaseSummary, k);
            if (strcmp(place.device, own_id) == 0) {
                place.device = id;
                g_array_append_val(merged->backgrounds, place);
            }
        }
        for (unsigned k = 0; journal && k < journal->missing->len; k++) {
            const CaseKey *planned = &g_array_index(journal->missing, CaseKey, k);
            if (strcmp(planned->device, own_id) == 0)
                g_array_append_vals(merged->missing, (&(CaseKey){ id, planned->name }), 1);
        }
    }
}

static gboolean have_same_id(const void *a, const void *b)
{
    return strcmp(((const AcceptedRecord *)a)->id, ((const AcceptedRecord *)b)->id) == 0;
}

static gboolean are_equal(const void *a, const void *b)
{
    return record_equal(a, b);
}

static void add_unless_known(GPtrArray *known, const GPtrArray *records)
{
    for (unsigned i = 0; i < records->len; i++) {
        if (!g_ptr_array_find_with_equal_func(known, records->pdata[i], are_equal, NULL))
            g_ptr_array_add(known, record_copy(records->pdata[i]));
    }
}

static void add_other_records(Journal *merged, const Journal *journal)
{
    for (unsigned i = 0; i < journal->run_errors->len; i++)
        merge_run_error(merged, journal->run_errors->pdata[i]);
    add_unless_known(merged->absent, journal->absent);
    /* Runs that were held to different baselines cannot be joined, so the first one is kept. */
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    for (unsigned i = 0; i < journal->accepted->len; i++) {
        if (!g_ptr_array_find_with_equal_func(merged->accepted, journal->accepted->pdata[i],
                                              have_same_id, NULL))
            g_ptr_array_add(accepted, journal->accepted->pdata[i]);
    }
    add_unless_known(merged->accepted, accepted);
    if (!journal->devices->len && !journal->complete)
        add_merge_error(merged, "run", "%s is incomplete", journal_path(journal));

    g_autofree char *difference = settings_difference(merged->header, journal->header, SAME_INPUTS);
    merged->header->mixed |= difference || journal->header->mixed;
    MergedRun *origin = record_new(&merged_run_type);
    field_set(&origin->path, journal_path(journal));
    field_set(&origin->shard, journal->header->shard);
    field_set(&origin->host, journal->header->host);
    field_set(&origin->started, journal->header->started);
    g_ptr_array_add(merged->header->merged, origin);
}

Journal *journals_merge(const GPtrArray *journals)
{
    Journal *merged = journal_new();
    merged->complete = true;
    merged->header = record_copy(((const Journal *)journals->pdata[0])->header);
    field_set(&merged->header->shard, "1/1");
    g_ptr_array_set_size(merged->header->merged, 0);
    merged->header->selected = 0;

    g_autoptr(GArray) all = g_array_new(false, false, sizeof(ShardSet));
    g_array_set_clear_func(all, shard_set_clear);
    for (unsigned i = 0; i < journals->len; i++) {
        const Journal *journal = journals->pdata[i];
        add_other_records(merged, journal);
        for (unsigned k = 0; k < journal->devices->len; k++)
            add_to_shard_set(merged, all, journal, journal->devices->pdata[k]);
    }
    for (unsigned i = 0; i < all->len; i++)
        add_shard_set(merged, &g_array_index(all, ShardSet, i));
    bool complete = merged->complete;
    journal_sort(merged);
    merged->complete = complete;
    return merged;
}
