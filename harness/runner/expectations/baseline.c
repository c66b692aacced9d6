#include "harness/runner/expectations/baseline.h"

#include "reports/journal/settings.h"

char *input_mix(const FailureFigures *figures)
{
    g_autoptr(GRegex) seed = g_regex_new("seed=\\d+| ", 0, 0, NULL);
    return g_regex_replace_literal(seed, figures ? figures->inputs : "", -1, 0, "", 0, NULL);
}

const FailureMeasurement *entry_measurement(const BaselineEntry *entry,
                                            const FailureFigures *figures)
{
    g_autofree char *mix = input_mix(figures);
    return entry->measurements ? g_hash_table_lookup(entry->measurements, mix) : NULL;
}

static void measurement_free(void *measurement)
{
    record_free(((FailureMeasurement *)measurement)->figures);
    g_free(measurement);
}

void entry_add_measurement(BaselineEntry *entry, const FailureFigures *figures, unsigned line)
{
    if (!entry->measurements)
        entry->measurements =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, measurement_free);
    FailureMeasurement measurement = { record_copy(figures), line };
    g_hash_table_insert(entry->measurements, input_mix(figures),
                        g_memdup2(&measurement, sizeof measurement));
}

void entry_list_measurement_lines(const BaselineEntry *entry, GArray *lines)
{
    g_autoptr(GList) all =
        entry->measurements ? g_hash_table_get_values(entry->measurements) : NULL;
    for (const GList *link = all; link; link = link->next)
        g_array_append_val(lines, ((const FailureMeasurement *)link->data)->line);
}

static void entry_free(void *data)
{
    BaselineEntry *entry = data;
    record_free(entry->figures);
    g_clear_pointer(&entry->measurements, g_hash_table_unref);
    g_free(entry);
}

GHashTable *entries_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
}

BaselineEntry *entries_put(GHashTable *entries, const char *name, BaselineEntry entry)
{
    BaselineEntry *own = g_memdup2(&entry, sizeof entry);
    own->figures = record_copy(entry.figures);
    if (own->measurements)
        g_hash_table_ref(own->measurements);
    g_hash_table_insert(entries, g_strdup(name), own);
    return own;
}

void entries_put_all(GHashTable *entries, GHashTable *others)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, others);
    for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
        entries_put(entries, name, *(BaselineEntry *)entry);
}

GList *entries_sorted_names(GHashTable *entries)
{
    return g_list_sort(g_hash_table_get_keys(entries), (GCompareFunc)strcmp);
}

static void section_free(void *data)
{
    BaselineSection *section = data;
    g_free(section->path);
    g_free(section->device);
    g_clear_pointer(&section->driver, g_ptr_array_unref);
    g_hash_table_unref(section->entries);
    g_free(section->unlabelled);
    g_hash_table_unref(section->ran);
    g_hash_table_unref(section->run_errors);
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
    record_free(baseline->header);
    g_free(baseline);
}

BaselineSection *baseline_add_section(Baseline *baseline, const char *path, const char *device)
{
    BaselineSection own = {
        .path = g_strdup(path),
        .device = g_strdup(device),
        .unlabelled = g_strdup(device),
        .entries = entries_new(),
        .ran = entries_new(),
        .run_errors = entries_new(),
        .written_lines = g_array_new(false, false, sizeof(unsigned)),
    };
    BaselineSection *section = g_memdup2(&own, sizeof own);
    g_ptr_array_add(baseline->sections, section);
    return section;
}

bool section_names_device(const BaselineSection *section, const DeviceRecord *device)
{
    g_autofree char *id = device_without_label(device);
    return !section->device || strcmp(section->device, device->id) == 0 ||
           strcmp(section->unlabelled, id) == 0;
}

/* The device's sections, whatever their versions. */
static GPtrArray *sections_of_device(const Baseline *baseline, const DeviceRecord *device)
{
    /* Of two versions that ran side by side, each is held to its own results. */
    const char *id = device->id, *chosen = NULL;
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const BaselineSection *section = baseline->sections->pdata[i];
        if (section_names_device(section, device) && (!chosen || strcmp(section->device, id) == 0))
            chosen = section->device;
    }
    GPtrArray *sections = g_ptr_array_new();
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        BaselineSection *section = baseline->sections->pdata[i];
        if (g_strcmp0(section->device, chosen) == 0)
            g_ptr_array_add(sections, section);
    }
    return sections;
}

GPtrArray *baseline_sections(const Baseline *baseline, const DeviceRecord *device)
{
    GPtrArray *sections = sections_of_device(baseline, device);
    for (unsigned i = sections->len; i-- > 0;) {
        const Patterns *driver = ((const BaselineSection *)sections->pdata[i])->driver;
        if (driver && !patterns_match(driver, device->driver_version))
            g_ptr_array_remove_index(sections, i);
    }
    return sections;
}

FailureFigures *figures_measured_in(FailureFigures *figures, const RunHeader *header)
{
    g_autofree char *inputs = settings_inputs(header);
    field_set(&figures->inputs, inputs);
    return figures;
}

/* An entry's figures as they hold for a run. Of `wanted`, only the inputs are set. */
static FailureFigures *figures_for(const BaselineSection *section, const BaselineEntry *entry,
                                   const FailureFigures *wanted)
{
    /* By what factor the share of wrong values may grow. The inputs of a deeper run gather around
     * other places, so an unchanged bug can spoil a far larger share of them. */
    enum { SAME_MIX = 2, OTHER_MIX = 16 };
    if (!entry->figures)
        return NULL;
    const FailureMeasurement *on_this_mix = entry_measurement(entry, wanted);
    FailureFigures *figures = record_copy(on_this_mix ? on_this_mix->figures : entry->figures);
    g_autofree char *mix = input_mix(wanted), *measured_mix = input_mix(figures);
    if (strcmp(measured_mix, mix) != 0)
        figures->leeway = OTHER_MIX;
    else if (section->approximate || strcmp(figures->inputs, wanted->inputs) != 0)
        figures->leeway = SAME_MIX;
    return figures;
}

static void take_entries(DeviceBaseline *accepted, const BaselineSection *section,
                         const FailureFigures *wanted)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, section->entries);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        BaselineEntry entry = *(BaselineEntry *)value;
        const BaselineEntry *ran = g_hash_table_lookup(accepted->entries, name);
        g_autoptr(FailureFigures) figures = figures_for(section, &entry, wanted);
        entry.figures = figures;
        entry.must_exist |= ran && ran->must_exist;
        entry.may_pass = section->may_pass;
        entries_put(accepted->entries, name, entry);
    }
}

/* The last section that lists the cases that ran, or NULL. */
static const BaselineSection *last_with_lists(const GPtrArray *sections)
{
    for (unsigned i = sections->len; i-- > 0;) {
        if (g_hash_table_size(((const BaselineSection *)sections->pdata[i])->ran))
            return sections->pdata[i];
    }
    return NULL;
}

DeviceBaseline *baseline_for_device(const Baseline *baseline, const DeviceRecord *device,
                                    const RunHeader *header)
{
    DeviceBaseline *accepted = g_new(DeviceBaseline, 1);
    *accepted = (DeviceBaseline){ record_copy(device), entries_new(), entries_new() };
    g_autoptr(GPtrArray) holding = baseline_sections(baseline, device);
    g_autoptr(GPtrArray) all = sections_of_device(baseline, device);
    /* Support is most often lost in an upgrade, so a version that has no list of cases is held to
     * the last list of any version. */
    const BaselineSection *lists = last_with_lists(last_with_lists(holding) ? holding : all);
    if (lists)
        entries_put_all(accepted->entries, lists->ran);
    g_autoptr(FailureFigures) wanted =
        figures_measured_in(record_new(&failure_figures_type), header);
    for (unsigned i = 0; i < holding->len; i++) {
        const BaselineSection *section = holding->pdata[i];
        take_entries(accepted, section, wanted);
        entries_put_all(accepted->run_errors, section->run_errors);
    }
    return accepted;
}

bool device_baseline_check(const DeviceBaseline *accepted, const char *path, GError **error)
{
    bool has_run = false, has_compiled = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, accepted->entries);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const BaselineEntry *entry = value;
        has_run |= entry->must_exist && status_is_judged(entry->status);
        has_compiled |= entry->status == STATUS_COMPILED;
    }
    return !accepted->device->compile_only || !has_run || has_compiled ||
           usage_error(error,
                       "%s holds results of cases that ran on %s, and here that device only "
                       "compiles; keep a separate baseline for that",
                       path, accepted->device->id);
}

void device_baseline_free(DeviceBaseline *accepted)
{
    record_free(accepted->device);
    g_hash_table_unref(accepted->entries);
    g_hash_table_unref(accepted->run_errors);
    g_free(accepted);
}

char *run_error_key(const RunError *error)
{
    g_auto(GStrv) words = g_strsplit(error->name, " ", 3);
    if (g_strv_length(words) < 2 || case_record_is_flake(&error->result))
        return NULL;
    if (strcmp(words[0], "build") == 0)
        return g_strconcat("build ", words[1], NULL);
    return strcmp(words[0], "close") == 0 ? g_strdup("close") : NULL;
}
