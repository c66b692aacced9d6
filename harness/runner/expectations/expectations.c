#include "harness/runner/expectations/expectations.h"

#include "harness/runner/expectations/baseline_file.h"
#include "harness/runner/expectations/baseline_run.h"
#include "reports/journal/settings.h"

enum { MOST_WARNINGS = 20, NAMES_PER_FAULT = 2000 };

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
        const Section *section = baseline->sections->pdata[i];
        g_autoptr(GList) names = entries_sorted_names(section->entries);
        for (const GList *name = names; name; name = name->next) {
            const Entry *entry = g_hash_table_lookup(section->entries, name->data);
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

static bool check_comparable(const Baseline *baseline, const char *path, const json_t *header,
                             GError **error)
{
    if (json_is_true(json_object_get(baseline->header, "mixed")))
        return usage_error(error, "--baseline: %s merges runs with different inputs", path);
    const char *shard = record_text(baseline->header, "shard");
    if (*shard && strcmp(shard, "1/1") != 0 && strcmp(shard, record_text(header, "shard")) != 0)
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
                       const json_t *header, GError **error)
{
    expectations->accepted = g_ptr_array_new_with_free_func((GDestroyNotify)accepted_free);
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

/* Journals hold the checksum of this text, so its form for plain entries must not change. */
static void describe_section(GString *text, const Section *section, bool is_file)
{
    const char *device = section->device ? section->device : "";
    const char *driver = section->driver ? pattern_text(section->driver->pdata[0]) : "";
    g_autoptr(GList) names = entries_sorted_names(section->entries);
    for (const GList *name = names; name; name = name->next) {
        const Entry *entry = g_hash_table_lookup(section->entries, name->data);
        g_string_append_printf(text, "%s %s %s %d 0 %d\n", device, driver, (char *)name->data,
                               entry->status, section->may_pass);
        g_autofree char *measured = json_dumps(entry->measurements, JSON_SORT_KEYS);
        g_string_append(text, measured ? measured : "");
    }
    if (is_file && section->names_its_device) {
        g_string_append_printf(text, "%s %s %d %d\n", device, driver, section->may_be_absent,
                               section->approximate);
        baseline_format_lists(text, section->faults, section->ran);
    }
}

char *expectations_digest(const Expectations *expectations)
{
    g_autoptr(GString) text = g_string_new(NULL);
    pattern_list_describe(expectations->skips, "skip", text);
    pattern_list_describe(expectations->flakes, "flake", text);
    for (unsigned i = 0; expectations->baseline && i < expectations->baseline->sections->len; i++) {
        const Section *section = expectations->baseline->sections->pdata[i];
        describe_section(text, section, !expectations->baseline->header);
    }
    return text->len ? settings_digest(text->str) : NULL;
}

static const Accepted *accepted_of(const Expectations *expectations, const char *id)
{
    for (unsigned i = 0; i < expectations->accepted->len; i++) {
        const Accepted *accepted = expectations->accepted->pdata[i];
        if (strcmp(record_text(accepted->device, "id"), id) == 0)
            return accepted;
    }
    return NULL;
}

static bool was_found(const Section *section, const Discovery *discovery)
{
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        if (section_names_device(section,
                                 ((const FoundDevice *)discovery->devices->pdata[i])->record))
            return true;
    }
    return false;
}

void expectations_apply(Expectations *expectations, const Discovery *discovery,
                        const json_t *header)
{
    const Baseline *baseline = expectations->baseline;
    for (unsigned i = 0; baseline && i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        g_ptr_array_add(expectations->accepted,
                        baseline_for_device(baseline, device->record, header));
    }
    for (unsigned i = 0; baseline && i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        if (!section->names_its_device || section->may_be_absent || was_found(section, discovery) ||
            accepted_of(expectations, section->device))
            continue;
        const char *label = section->device + strlen(section->unlabelled);
        g_autoptr(json_t) absent =
            json_pack("{ss ss*}", "id", section->device, "label", *label ? label + 1 : NULL);
        g_ptr_array_add(expectations->accepted, baseline_for_device(baseline, absent, header));
    }
}

void expectations_announce(const Expectations *expectations, const json_t *device)
{
    const Accepted *accepted = accepted_of(expectations, record_text(device, "id"));
    if (!accepted)
        return;
    unsigned failures = 0;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, accepted->entries);
    for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
        failures += status_is_bad(((Entry *)entry)->status);
    if (failures)
        printf("  the baseline knows %u of its failures\n", failures);
    else
        puts("  the baseline knows no failure of this device and driver version");
}

char *expectations_skip(const Expectations *expectations, const json_t *device, const char *name)
{
    const char *pattern = pattern_list_find(expectations->skips, device, name);
    return pattern ? g_strconcat(LISTED_SKIP, pattern, NULL) : NULL;
}

static void annotate_entry(const Entry *entry, json_t *record)
{
    /* Without figures, a file has the one word Fail for both. */
    bool is_either = entry->status == STATUS_FAIL && entry->line && !entry->figures;
    Status expected =
        is_either && record_status(record) == STATUS_ERROR ? STATUS_ERROR : entry->status;
    json_object_set_new(record, "expected", json_string(status_names[expected]));
    if (entry->figures && entry->status == STATUS_FAIL)
        json_object_set(record, "baseline", entry->figures);
    if (entry->may_pass && status_is_bad(expected))
        json_object_set_new(record, "may_pass", json_true());
}

void expectations_annotate(const Expectations *expectations, const json_t *device, const char *name,
                           json_t *record)
{
    if (pattern_list_find(expectations->skips, device, name))
        return;
    if (pattern_list_find(expectations->flakes, device, name))
        json_object_set_new(record, "known_flake", json_true());
    const Accepted *accepted = accepted_of(expectations, record_text(device, "id"));
    const Entry *entry = accepted ? g_hash_table_lookup(accepted->entries, name) : NULL;
    if (entry)
        annotate_entry(entry, record);
}

void expectations_annotate_fault(const Expectations *expectations, json_t *fault)
{
    const Accepted *accepted = accepted_of(expectations, record_text(fault, "device"));
    g_autofree char *key = fault_key(fault);
    if (accepted && key && json_object_get(accepted->faults, key))
        json_object_set(fault, "expected", json_object_get(accepted->faults, key));
    if (record_standing(fault) == STANDING_KNOWN_FAILURE)
        record_extend_reason(fault, "the baseline has it too");
}

static void add_vanished_cases(json_t *faults, const Accepted *accepted, const Settings *settings,
                               KnownCases *known)
{
    const char *id = record_text(accepted->device, "id");
    g_autoptr(GList) names = entries_sorted_names(accepted->entries);
    for (const GList *name = names; name;) {
        g_autoptr(json_t) gone = json_array();
        for (; name && json_array_size(gone) < NAMES_PER_FAULT; name = name->next) {
            const Entry *entry = g_hash_table_lookup(accepted->entries, name->data);
            if (entry->must_exist && settings_select(settings, &(Case){ .name = name->data }) &&
                !case_exists(known, name->data))
                json_array_append_new(gone, json_string(name->data));
        }
        const char *first = json_string_value(json_array_get(gone, 0));
        if (first)
            json_array_append_new(
                faults,
                json_pack("{so ss ss so sO}", "name",
                          json_sprintf("vanished from %s: %s", id, first), "device", id, "status",
                          "error", "reason",
                          json_sprintf("%zu of the baseline's cases no longer exist, the first %s",
                                       json_array_size(gone), first),
                          "cases", gone));
    }
}

json_t *expectations_vanished(const Expectations *expectations, const Settings *settings,
                              const Plan *plan, const Discovery *discovery)
{
    json_t *faults = json_array();
    g_auto(KnownCases) known = known_cases(plan);
    /* Those of the devices that were found come first. */
    for (unsigned i = 0; i < expectations->accepted->len; i++) {
        const Accepted *accepted = expectations->accepted->pdata[i];
        const char *id = record_text(accepted->device, "id");
        if (i < discovery->devices->len)
            add_vanished_cases(faults, accepted, settings, &known);
        else if (!settings->devices->len || patterns_match(settings->devices, id))
            json_array_append_new(
                faults,
                json_pack("{ss+ ss ss}", "name", "vanished: ", id, "status", "error", "reason",
                          "the baseline has this device, and it was not found; if that is meant, "
                          "choose the others with --device, or take it out of the baseline"));
    }
    return faults;
}
