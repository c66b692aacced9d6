#include "harness/runner/expectations/expectations.h"

#include "harness/runner/expectations/baseline_file.h"
#include "harness/runner/expectations/baseline_run.h"
#include "reports/journal/settings.h"

enum { MOST_WARNINGS = 20, NAMES_PER_RUN_ERROR = 2000 };

/* The names of the cases at every depth. One baseline file serves them all, and listing the deepest
 * takes a moment, so that is done only for a name that the plan lacks. */
typedef struct {
    GHashTable *names;
    GPtrArray *deepest;
} KnownCases;

static void add_names(GHashTable *names, const GPtrArray *cases)
{
    for (unsigned i = 0; i < cases->len; i++)
        g_hash_table_add(names, ((Case *)cases->pdata[i])->name);
}

static KnownCases known_cases(const Plan *plan)
{
    KnownCases known = { g_hash_table_new(g_str_hash, g_str_equal) };
    add_names(known.names, plan->cases);
    return known;
}

static void known_cases_clear(KnownCases *known)
{
    g_hash_table_unref(known->names);
    g_clear_pointer(&known->deepest, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KnownCases, known_cases_clear)

static bool case_exists(KnownCases *known, const char *name)
{
    if (!known->deepest && !g_hash_table_contains(known->names, name)) {
        known->deepest = cases_at_depth(DEPTH_EXHAUSTIVE);
        add_names(known->names, known->deepest);
    }
    return g_hash_table_contains(known->names, name);
}

static void find_unmatched_entries(const Baseline *baseline, const Plan *plan, GPtrArray *warnings)
{
    g_auto(KnownCases) known = known_cases(plan);
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const BaselineSection *section = baseline->sections->pdata[i];
        g_autoptr(GList) names = entries_sorted_names(section->entries);
        for (const GList *name = names; name; name = name->next) {
            const BaselineEntry *entry = g_hash_table_lookup(section->entries, name->data);
            if (!case_exists(&known, name->data))
                g_ptr_array_add(warnings,
                                g_strdup_printf("%s:%u: '%s' matches no case", section->path,
                                                entry->line, (const char *)name->data));
        }
    }
}

static void warn_of_unmatched(const Expectations *expectations, const Plan *plan)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (expectations->baseline && !expectations->baseline->header)
        find_unmatched_entries(expectations->baseline, plan, warnings);
    pattern_list_find_unmatched(expectations->skips, warnings, MOST_WARNINGS + 1);
    pattern_list_find_unmatched(expectations->flakes, warnings, MOST_WARNINGS + 1);
    for (unsigned i = 0; i < MIN(warnings->len, MOST_WARNINGS); i++)
        complain(0, "warning: %s", (char *)warnings->pdata[i]);
    if (warnings->len > MOST_WARNINGS)
        complain(0, "warning: more entries match no case");
}

static bool check_comparable(const Baseline *baseline, const char *path, const RunHeader *header,
                             GError **error)
{
    if (baseline->header->mixed)
        return usage_error(error, "--baseline: %s merges runs with different inputs", path);
    const char *shard = baseline->header->shard;
    if (header_is_shard(baseline->header) && strcmp(shard, header->shard) != 0)
        return usage_error(
            error, "--baseline: %s is only shard %s; 'gpuconform report' merges them", path, shard);
    g_autofree char *difference = settings_difference(baseline->header, header, SAME_INPUTS);
    if (difference)
        return usage_error(error, "--baseline: %s cannot be compared with this run: %s", path,
                           difference);
    if (!baseline->complete)
        complain(0, "warning: the run in %s is incomplete; cases that it lacks must pass", path);
    return true;
}

bool expectations_read(Expectations *expectations, const Settings *settings, const Plan *plan,
                       const RunHeader *header, GError **error)
{
    expectations->accepted = g_ptr_array_new_with_free_func((GDestroyNotify)device_baseline_free);
    if (!(expectations->skips = pattern_list_read(settings->skips, "-skips.txt", plan, error)) ||
        !(expectations->flakes = pattern_list_read(settings->flakes, "-flakes.txt", plan, error)))
        return false;
    if (settings->baseline) {
        const Baseline *baseline = expectations->baseline =
            baseline_read(settings->baseline, error);
        if (!baseline ||
            (baseline->header && !check_comparable(baseline, settings->baseline, header, error)))
            return false;
        if (!baseline->header && !baseline->sections->len)
            complain(0, "warning: %s holds neither a run nor a file named after a device",
                     settings->baseline);
    }
    warn_of_unmatched(expectations, plan);
    return true;
}

void expectations_clear(Expectations *expectations)
{
    g_clear_pointer(&expectations->baseline, baseline_free);
    g_clear_pointer(&expectations->accepted, g_ptr_array_unref);
    g_clear_pointer(&expectations->skips, pattern_list_free);
    g_clear_pointer(&expectations->flakes, pattern_list_free);
}

static void describe_measurements(GString *text, GHashTable *measurements)
{
    g_autoptr(json_t) all = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, measurements);
    for (void *mix, *measurement; g_hash_table_iter_next(&each, &mix, &measurement);) {
        json_t *figures = record_to_json(((FailureMeasurement *)measurement)->figures), *value;
        const char *key;
        /* In this text a count is written as a real number. */
        json_object_foreach(figures, key, value) {
            if (json_is_integer(value))
                json_object_set_new(figures, key, json_real(json_number_value(value)));
        }
        json_object_set_new(all, mix, figures);
    }
    g_autofree char *dumped = json_dumps(all, JSON_SORT_KEYS);
    g_string_append(text, dumped);
}

/* A run can be resumed only if the checksum of this text is the same, so its form must not change.
 */
static void describe_section(GString *text, const BaselineSection *section, bool is_file)
{
    const char *device = section->device ? section->device : "";
    const char *driver = section->driver ? pattern_text(section->driver->pdata[0]) : "";
    g_autoptr(GList) names = entries_sorted_names(section->entries);
    for (const GList *name = names; name; name = name->next) {
        const BaselineEntry *entry = g_hash_table_lookup(section->entries, name->data);
        g_string_append_printf(text, "%s %s %s %d 0 %d\n", device, driver, (char *)name->data,
                               entry->status, section->may_pass);
        if (entry->measurements)
            describe_measurements(text, entry->measurements);
    }
    if (is_file && section->names_its_device) {
        g_string_append_printf(text, "%s %s %d %d\n", device, driver, section->may_be_absent,
                               section->approximate);
        baseline_format_lists(text, section->run_errors, section->ran);
    }
}

char *expectations_digest(const Expectations *expectations)
{
    g_autoptr(GString) text = g_string_new(NULL);
    pattern_list_describe(expectations->skips, "skip", text);
    pattern_list_describe(expectations->flakes, "flake", text);
    for (unsigned i = 0; expectations->baseline && i < expectations->baseline->sections->len; i++) {
        const BaselineSection *section = expectations->baseline->sections->pdata[i];
        describe_section(text, section, !expectations->baseline->header);
    }
    return text->len ? settings_digest(text->str) : NULL;
}

static const DeviceBaseline *accepted_of(const Expectations *expectations, const char *id)
{
    for (unsigned i = 0; i < expectations->accepted->len; i++) {
        const DeviceBaseline *accepted = expectations->accepted->pdata[i];
        if (strcmp(accepted->device->id, id) == 0)
            return accepted;
    }
    return NULL;
}

static bool was_found(const BaselineSection *section, const Discovery *discovery)
{
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        if (section_names_device(section,
                                 ((const FoundDevice *)discovery->devices->pdata[i])->record))
            return true;
    }
    return false;
}

void expectations_apply(Expectations *expectations, const Discovery *discovery,
                        const RunHeader *header)
{
    const Baseline *baseline = expectations->baseline;
    for (unsigned i = 0; baseline && i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        g_ptr_array_add(expectations->accepted,
                        baseline_for_device(baseline, device->record, header));
    }
    for (unsigned i = 0; baseline && i < baseline->sections->len; i++) {
        const BaselineSection *section = baseline->sections->pdata[i];
        if (!section->names_its_device || section->may_be_absent || was_found(section, discovery) ||
            accepted_of(expectations, section->device))
            continue;
        const char *label = section->device + strlen(section->unlabelled);
        g_autoptr(DeviceRecord) absent =
            device_record_named(section->device, *label ? label + 1 : NULL);
        g_ptr_array_add(expectations->accepted, baseline_for_device(baseline, absent, header));
    }
}

void expectations_announce(const Expectations *expectations, const DeviceRecord *device)
{
    const DeviceBaseline *accepted = accepted_of(expectations, device->id);
    if (!accepted)
        return;
    unsigned failures = 0;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, accepted->entries);
    for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
        failures += status_is_bad(((BaselineEntry *)entry)->status);
    if (failures)
        printf("  the baseline knows %u of its failures\n", failures);
    else
        puts("  the baseline knows no failure of this device and driver version");
}

char *expectations_skip(const Expectations *expectations, const DeviceRecord *device,
                        const char *name)
{
    const char *pattern = pattern_list_find(expectations->skips, device, name);
    return pattern ? g_strconcat("skips file: ", pattern, NULL) : NULL;
}

static void annotate_entry(const BaselineEntry *entry, CaseRecord *record)
{
    /* In a file, the word Fail stands for an error too, unless the entry has figures. */
    bool is_either = entry->status == STATUS_FAIL && entry->line && !entry->figures;
    record->expected = is_either && record->status == STATUS_ERROR ? STATUS_ERROR : entry->status;
    if (entry->status == STATUS_FAIL)
        record->baseline = record_copy(entry->figures);
    record->may_pass = entry->may_pass && status_is_bad(record->expected);
}

void expectations_annotate(const Expectations *expectations, const DeviceRecord *device,
                           const char *name, CaseRecord *record)
{
    if (pattern_list_find(expectations->skips, device, name))
        return;
    if (pattern_list_find(expectations->flakes, device, name))
        record->known_flake = true;
    const DeviceBaseline *accepted = accepted_of(expectations, device->id);
    const BaselineEntry *entry = accepted ? g_hash_table_lookup(accepted->entries, name) : NULL;
    if (entry)
        annotate_entry(entry, record);
}

void expectations_annotate_run_error(const Expectations *expectations, RunError *run_error)
{
    const DeviceBaseline *accepted = accepted_of(expectations, run_error->result.device);
    g_autofree char *key = run_error_key(run_error);
    const BaselineEntry *entry =
        accepted && key ? g_hash_table_lookup(accepted->run_errors, key) : NULL;
    if (entry)
        run_error->result.expected = entry->status;
    if (baseline_verdict(&run_error->result) == BASELINE_KNOWN_FAILURE)
        case_record_extend_reason(&run_error->result, "the baseline has it too");
}

static void add_vanished_cases(GPtrArray *run_errors, const DeviceBaseline *accepted,
                               const Settings *settings, KnownCases *known)
{
    const char *id = accepted->device->id;
    g_autoptr(GList) names = entries_sorted_names(accepted->entries);
    for (const GList *name = names; name;) {
        g_autoptr(GPtrArray) gone = g_ptr_array_new();
        for (; name && gone->len < NAMES_PER_RUN_ERROR; name = name->next) {
            const BaselineEntry *entry = g_hash_table_lookup(accepted->entries, name->data);
            if (entry->must_exist && settings_select(settings, &(Case){ .name = name->data }) &&
                !case_exists(known, name->data))
                g_ptr_array_add(gone, g_strdup(name->data));
        }
        if (!gone->len)
            continue;
        const char *first = gone->pdata[0];
        RunError *error = run_error_new(NULL, "vanished from %s: %s", id, first);
        field_printf(&error->result.reason,
                     "%u of the baseline's cases no longer exist, the first %s", gone->len, first);
        field_set(&error->result.device, id);
        g_ptr_array_extend_and_steal(error->cases, g_steal_pointer(&gone));
        g_ptr_array_add(run_errors, error);
    }
}

GPtrArray *expectations_vanished(const Expectations *expectations, const Settings *settings,
                                 const Plan *plan, const Discovery *discovery)
{
    GPtrArray *run_errors = record_list_new();
    g_auto(KnownCases) known = known_cases(plan);
    /* Those of the devices that were found come first. */
    for (unsigned i = 0; i < expectations->accepted->len; i++) {
        const DeviceBaseline *accepted = expectations->accepted->pdata[i];
        const char *id = accepted->device->id;
        if (i < discovery->devices->len)
            add_vanished_cases(run_errors, accepted, settings, &known);
        else if (!settings->devices->len || patterns_match(settings->devices, id))
            g_ptr_array_add(
                run_errors,
                run_error_new(
                    "the baseline has this device, and it was not found; if that is meant, "
                    "choose the others with --device, or take it out of the baseline",
                    "vanished: %s", id));
    }
    return run_errors;
}
