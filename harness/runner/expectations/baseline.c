#include "harness/runner/expectations/baseline.h"

#include "reports/journal/settings.h"

static void entry_free(void *data)
{
    Entry *entry = data;
    json_decref(entry->figures);
    json_decref(entry->measurements);
    json_decref(entry->measurement_lines);
    g_free(entry);
}

GHashTable *entries_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
}

Entry *entries_put(GHashTable *entries, const char *name, Entry entry)
{
    Entry *own = g_memdup2(&entry, sizeof entry);
    json_incref(own->figures);
    json_incref(own->measurements);
    json_incref(own->measurement_lines);
    g_hash_table_insert(entries, g_strdup(name), own);
    return own;
}

GList *entries_sorted_names(GHashTable *entries)
{
    return g_list_sort(g_hash_table_get_keys(entries), (GCompareFunc)strcmp);
}

static void section_free(void *data)
{
    Section *section = data;
    g_free(section->path);
    g_free(section->device);
    g_clear_pointer(&section->driver, g_ptr_array_unref);
    g_hash_table_unref(section->entries);
    g_free(section->unlabelled);
    g_hash_table_unref(section->ran);
    json_decref(section->faults);
    g_array_unref(section->written_lines);
    g_free(section);
}

Baseline *baseline_new(void)
{
    Baseline baseline = { g_ptr_array_new_with_free_func(section_free), .complete = true };
    return g_memdup2(&baseline, sizeof baseline);
}

void baseline_free(Baseline *baseline)
{
    g_ptr_array_unref(baseline->sections);
    json_decref(baseline->header);
    g_free(baseline);
}

Section *baseline_add_section(Baseline *baseline, const char *path, const char *device)
{
    Section own = {
        .path = g_strdup(path),
        .device = g_strdup(device),
        .unlabelled = g_strdup(device),
        .entries = entries_new(),
        .ran = entries_new(),
        .faults = json_object(),
        .written_lines = g_array_new(false, false, sizeof(unsigned)),
    };
    Section *section = g_memdup2(&own, sizeof own);
    g_ptr_array_add(baseline->sections, section);
    return section;
}

bool section_names_device(const Section *section, const json_t *device)
{
    g_autofree char *id = device_without_label(device);
    return !section->device || strcmp(section->device, record_text(device, "id")) == 0 ||
           strcmp(section->unlabelled, id) == 0;
}

/* The device's sections, whatever their versions. */
static GPtrArray *sections_of_device(const Baseline *baseline, const json_t *device)
{
    /* Of two versions that ran side by side, each is held to its own results. */
    const char *id = record_text(device, "id"), *chosen = NULL;
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        if (section_names_device(section, device) && (!chosen || strcmp(section->device, id) == 0))
            chosen = section->device;
    }
    GPtrArray *sections = g_ptr_array_new();
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        Section *section = baseline->sections->pdata[i];
        if (g_strcmp0(section->device, chosen) == 0)
            g_ptr_array_add(sections, section);
    }
    return sections;
}

GPtrArray *baseline_sections(const Baseline *baseline, const json_t *device)
{
    GPtrArray *sections = sections_of_device(baseline, device);
    for (unsigned i = sections->len; i-- > 0;) {
        const Patterns *driver = ((const Section *)sections->pdata[i])->driver;
        if (driver && !patterns_match(driver, record_text(device, "driver_version")))
            g_ptr_array_remove_index(sections, i);
    }
    return sections;
}

json_t *baseline_figures(const json_t *record, const json_t *header)
{
    json_t *figures = failure_figures(record);
    g_autofree char *inputs = settings_inputs(header);
    if (*inputs)
        json_object_set_new(figures, "inputs", text_json(inputs));
    return figures;
}

char *input_mix(const json_t *figures)
{
    g_autoptr(GRegex) seed = g_regex_new("seed=\\d+| ", 0, 0, NULL);
    return g_regex_replace_literal(seed, record_text(figures, "inputs"), -1, 0, "", 0, NULL);
}

/* An entry's figures as they hold for a run. `wanted` has that run's "inputs". */
static json_t *figures_for(const Section *section, const Entry *entry, const json_t *wanted)
{
    /* How many times the share of wrong values may grow. The inputs of a deeper run crowd around
     * other places, so an unchanged bug can spoil a far larger share of them. */
    enum { SAME_MIX = 2, OTHER_MIX = 16 };
    if (!entry->figures)
        return NULL;
    g_autofree char *mix = input_mix(wanted);
    json_t *of_this_mix = json_object_get(entry->measurements, mix);
    json_t *figures = json_copy(of_this_mix ? of_this_mix : entry->figures);
    g_autofree char *measured_mix = input_mix(figures);
    if (strcmp(measured_mix, mix) != 0)
        json_object_set_new(figures, "leeway", json_integer(OTHER_MIX));
    else if (section->approximate ||
             strcmp(record_text(figures, "inputs"), record_text(wanted, "inputs")) != 0)
        json_object_set_new(figures, "leeway", json_integer(SAME_MIX));
    return figures;
}

static void take_entries(Accepted *accepted, const Section *section, const json_t *wanted)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, section->entries);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        Entry entry = *(Entry *)value;
        const Entry *ran = g_hash_table_lookup(accepted->entries, name);
        g_autoptr(json_t) figures = figures_for(section, &entry, wanted);
        entry.figures = figures;
        entry.must_exist |= ran && ran->must_exist;
        entry.may_pass = section->may_pass;
        entries_put(accepted->entries, name, entry);
    }
}

/* The last section that lists the cases that ran, or NULL. */
static const Section *last_with_lists(const GPtrArray *sections)
{
    for (unsigned i = sections->len; i-- > 0;) {
        if (g_hash_table_size(((const Section *)sections->pdata[i])->ran))
            return sections->pdata[i];
    }
    return NULL;
}

Accepted *baseline_for_device(const Baseline *baseline, const json_t *device, const json_t *header)
{
    Accepted *accepted = g_new(Accepted, 1);
    *accepted = (Accepted){ json_incref((json_t *)device), entries_new(), json_object() };
    g_autoptr(GPtrArray) holding = baseline_sections(baseline, device);
    g_autoptr(GPtrArray) all = sections_of_device(baseline, device);
    /* An upgrade is when support gets lost, so a version that has no list is held to the last. */
    const Section *lists = last_with_lists(last_with_lists(holding) ? holding : all);
    if (lists) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, lists->ran);
        for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
            entries_put(accepted->entries, name, *(Entry *)entry);
    }
    g_autoptr(json_t) wanted = baseline_figures(NULL, header);
    for (unsigned i = 0; i < holding->len; i++) {
        const Section *section = holding->pdata[i];
        take_entries(accepted, section, wanted);
        json_object_update(accepted->faults, section->faults);
    }
    return accepted;
}

void accepted_free(Accepted *accepted)
{
    json_decref(accepted->device);
    g_hash_table_unref(accepted->entries);
    json_decref(accepted->faults);
    g_free(accepted);
}

char *fault_key(const json_t *fault)
{
    g_auto(GStrv) words = g_strsplit(record_text(fault, "name"), " ", 3);
    if (g_strv_length(words) < 2 || json_object_get(fault, "attempts"))
        return NULL;
    if (strcmp(words[0], "build") == 0)
        return g_strconcat("build ", words[1], NULL);
    return strcmp(words[0], "close") == 0 ? g_strdup("close") : NULL;
}
