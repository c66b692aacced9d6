#include "harness/baseline.h"

#include "reports/settings.h"

static void entry_free(void *data)
{
    json_decref(((Entry *)data)->figures);
    g_free(data);
}

GHashTable *entries_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
}

Entry *entries_put(GHashTable *entries, const char *name, Entry entry)
{
    Entry *own = g_memdup2(&entry, sizeof entry);
    json_incref(own->figures);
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
    g_free(section->origin);
    g_free(section->origin_unlabelled);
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
        .entries = entries_new(),
        .ran = entries_new(),
        .faults = json_object(),
        .written_lines = g_array_new(false, false, sizeof(unsigned)),
    };
    Section *section = g_memdup2(&own, sizeof own);
    g_ptr_array_add(baseline->sections, section);
    return section;
}

bool section_came_from(const Section *section, const json_t *device)
{
    g_autofree char *id = device_without_label(device);
    return !section->origin || strcmp(section->origin, record_text(device, "id")) == 0 ||
           strcmp(section->origin_unlabelled, id) == 0;
}

static bool names_device(const Section *section, const json_t *device)
{
    g_autofree char *id = device_without_label(device);
    return !section->device || strcmp(section->device, record_text(device, "id")) == 0 ||
           strcmp(section->origin ? section->origin_unlabelled : section->device, id) == 0;
}

/* The device's sections, whatever their versions. */
static GPtrArray *sections_of_device(const Baseline *baseline, const json_t *device)
{
    /* Of two versions that ran side by side, each is held to its own results. */
    const char *id = record_text(device, "id"), *chosen = NULL;
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        if (names_device(section, device) && (!chosen || strcmp(section->device, id) == 0))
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

static void take_cases_that_ran(Accepted *accepted, const Section *section)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, section->ran);
    for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
        entries_put(accepted->entries, name, *(Entry *)entry);
}

static char *without_seed(const char *inputs)
{
    g_autoptr(GRegex) seed = g_regex_new("seed=\\d+| ", 0, 0, NULL);
    return g_regex_replace_literal(seed, inputs, -1, 0, "", 0, NULL);
}

/* The figures as they hold for a run on these `inputs`. */
static json_t *figures_for(const json_t *measured, const char *inputs, bool is_approximate)
{
    json_t *figures = json_copy((json_t *)measured);
    if (!figures || (!is_approximate && strcmp(record_text(figures, "inputs"), inputs) == 0))
        return figures;
    json_object_set_new(figures, "approximate", json_true());
    /* Another seed draws from the same mix of inputs. Another depth has another mix, so not even
     * the share of wrong values carries over. */
    g_autofree char *was = without_seed(record_text(figures, "inputs")), *is = without_seed(inputs);
    if (strcmp(was, is) != 0)
        json_object_del(figures, "checked");
    return figures;
}

static void take_entries(Accepted *accepted, const Section *section, const char *inputs)
{
    bool is_own = section_came_from(section, accepted->device);
    GHashTableIter each;
    g_hash_table_iter_init(&each, section->entries);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        Entry entry = *(Entry *)value;
        const Entry *ran = g_hash_table_lookup(accepted->entries, name);
        entry.must_exist |= ran && ran->must_exist;
        entry.may_pass = section->may_pass;
        g_autoptr(json_t) figures =
            figures_for(entry.figures, inputs, !is_own || section->approximate);
        entry.figures = figures;
        entries_put(accepted->entries, name, entry);
    }
    if (is_own)
        json_object_update(accepted->faults, section->faults);
}

Accepted *baseline_for_device(const Baseline *baseline, const json_t *device, const json_t *header)
{
    Accepted *accepted = g_new(Accepted, 1);
    *accepted = (Accepted){ json_incref((json_t *)device), entries_new(), json_object() };
    g_autoptr(GPtrArray) holding = baseline_sections(baseline, device);
    for (unsigned i = 0; i < holding->len; i++) {
        if (section_came_from(holding->pdata[i], device))
            take_cases_that_ran(accepted, holding->pdata[i]);
    }
    /* An upgrade is when support gets lost, so a version that has no list is held to the last. */
    g_autoptr(GPtrArray) all = sections_of_device(baseline, device);
    for (unsigned i = all->len; i-- > 0 && !g_hash_table_size(accepted->entries);) {
        if (section_came_from(all->pdata[i], device))
            take_cases_that_ran(accepted, all->pdata[i]);
    }
    g_autofree char *inputs = settings_inputs(header);
    for (unsigned i = 0; i < holding->len; i++)
        take_entries(accepted, holding->pdata[i], inputs);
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
