#include "harness/expectations.h"

#include "harness/commands.h"
#include "harness/list_file.h"
#include "reports/settings.h"

enum { MOST_WARNINGS = 20, NAMES_PER_FAULT = 2000 };

/* One line of a list of skips or flakes. */
typedef struct {
    char *place;  /* file:line */
    char *device; /* NULL for every device */
    Patterns *pattern;
} Listed;

static void rule_free(void *data)
{
    Listed *rule = data;
    g_free(rule->place);
    g_free(rule->device);
    g_clear_pointer(&rule->pattern, g_ptr_array_unref);
    g_free(rule);
}

static bool read_rule_file(GPtrArray *rules, const char *path, const char *device, GError **error)
{
    g_auto(GStrv) lines = list_file_read(path, error);
    for (unsigned i = 0; lines && lines[i]; i++) {
        g_autofree char *text = list_file_trim(lines[i]);
        if (!*text || *text == '#')
            continue;
        Listed *rule = g_new0(Listed, 1);
        *rule = (Listed){ g_strdup_printf("%s:%u", path, i + 1), g_strdup(device) };
        g_ptr_array_add(rules, rule);
        if (!patterns_compile(&rule->pattern, rule->place, (char *[]){ text, NULL }, error))
            return false;
    }
    return lines != NULL;
}

/* A folder holds a file for each device, named by its id and `ending`. */
static bool read_rules(GPtrArray *rules, GStrv paths, const char *ending, GError **error)
{
    for (; paths && *paths; paths++) {
        if (!g_file_test(*paths, G_FILE_TEST_IS_DIR) && !read_rule_file(rules, *paths, NULL, error))
            return false;
        g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
        backend_list_files(files, *paths, ending);
        for (unsigned i = 0; i < files->len; i++) {
            g_autofree char *device = g_path_get_basename(files->pdata[i]);
            device[strlen(device) - strlen(ending)] = '\0';
            if (!read_rule_file(rules, files->pdata[i], device, error))
                return false;
        }
    }
    return true;
}

static GHashTable *names_of(const GPtrArray *cases)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < cases->len; i++)
        g_hash_table_add(names, ((Case *)cases->pdata[i])->name);
    return names;
}

static GList *sorted_names(const Section *section)
{
    return g_list_sort(g_hash_table_get_keys(section->entries), (GCompareFunc)strcmp);
}

static void find_unmatched_rules(GPtrArray *warnings, const GPtrArray *rules,
                                 const GPtrArray *cases)
{
    for (unsigned i = 0; i < rules->len; i++) {
        const Listed *rule = rules->pdata[i];
        bool matched = false;
        for (unsigned k = 0; k < cases->len && !matched; k++)
            matched = patterns_match(rule->pattern, ((const Case *)cases->pdata[k])->name);
        if (!matched)
            g_ptr_array_add(warnings, g_strdup_printf("%s: '%s' matches no case", rule->place,
                                                      pattern_text(rule->pattern->pdata[0])));
    }
}

static GPtrArray *find_unmatched(const Expectations *expectations, const GPtrArray *cases)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    const Baseline *baseline = expectations->baseline;
    g_autoptr(GHashTable) known = baseline && !baseline->header ? names_of(cases) : NULL;
    for (unsigned i = 0; known && i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        g_autoptr(GList) names = sorted_names(section);
        for (const GList *name = names; name; name = name->next) {
            const Entry *entry = g_hash_table_lookup(section->entries, name->data);
            if (!g_hash_table_contains(known, name->data))
                g_ptr_array_add(warnings,
                                g_strdup_printf("%s:%u: '%s' matches no case", section->path,
                                                entry->line, (const char *)name->data));
        }
    }
    find_unmatched_rules(warnings, expectations->skips, cases);
    find_unmatched_rules(warnings, expectations->flakes, cases);
    return warnings;
}

/* One list serves every depth, so only what no depth has is a mistake. */
static void warn_of_unmatched(const Expectations *expectations, const Plan *plan)
{
    g_autoptr(GPtrArray) at_this_depth = find_unmatched(expectations, plan->cases);
    if (!at_this_depth->len)
        return;
    g_autoptr(GPtrArray) deepest = cases_at_depth(DEPTH_EXHAUSTIVE);
    g_autoptr(GPtrArray) warnings = find_unmatched(expectations, deepest);
    for (unsigned i = 0; i < MIN(warnings->len, MOST_WARNINGS); i++)
        complain(0, "warning: %s", (char *)warnings->pdata[i]);
    if (warnings->len > MOST_WARNINGS)
        complain(0, "warning: %u more entries match no case", warnings->len - MOST_WARNINGS);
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
    expectations->skips = g_ptr_array_new_with_free_func(rule_free);
    expectations->flakes = g_ptr_array_new_with_free_func(rule_free);
    if (!read_rules(expectations->skips, settings->skips, "-skips.txt", error) ||
        !read_rules(expectations->flakes, settings->flakes, "-flakes.txt", error))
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
    g_clear_pointer(&expectations->skips, g_ptr_array_unref);
    g_clear_pointer(&expectations->flakes, g_ptr_array_unref);
}

static void describe_rules(GString *text, const char *kind, const GPtrArray *rules)
{
    for (unsigned i = 0; i < rules->len; i++) {
        const Listed *rule = rules->pdata[i];
        g_string_append_printf(text, "%s %s %s\n", kind, rule->device ? rule->device : "",
                               pattern_text(rule->pattern->pdata[0]));
    }
}

char *expectations_digest(const Expectations *expectations)
{
    g_autoptr(GString) text = g_string_new(NULL);
    describe_rules(text, "skip", expectations->skips);
    describe_rules(text, "flake", expectations->flakes);
    for (unsigned i = 0; expectations->baseline && i < expectations->baseline->sections->len; i++) {
        const Section *section = expectations->baseline->sections->pdata[i];
        g_autoptr(GList) names = sorted_names(section);
        for (const GList *name = names; name; name = name->next) {
            const Entry *entry = g_hash_table_lookup(section->entries, name->data);
            g_string_append_printf(
                text, "%s %s %s %d %d %d\n", section->device ? section->device : "",
                section->driver ? pattern_text(section->driver->pdata[0]) : "", (char *)name->data,
                entry->status, entry->flaky, section->may_pass);
        }
    }
    return text->len ? settings_digest(text->str) : NULL;
}

void expectations_announce(const Expectations *expectations, const json_t *device)
{
    if (!expectations->baseline)
        return;
    g_autoptr(GPtrArray) sections = baseline_sections(expectations->baseline, device);
    unsigned failures = 0;
    for (unsigned i = 0; i < sections->len; i++) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, ((Section *)sections->pdata[i])->entries);
        for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
            failures += status_is_bad(((Entry *)entry)->status);
    }
    if (failures)
        printf("  the baseline knows %u of its failures\n", failures);
    else
        puts("  the baseline knows no failure of this device and driver version");
}

static const Listed *rule_for(const GPtrArray *rules, const json_t *device, const char *name)
{
    g_autofree char *id = rules->len ? device_without_label(device) : NULL;
    for (unsigned i = 0; i < rules->len; i++) {
        const Listed *rule = rules->pdata[i];
        if ((!rule->device || strcmp(rule->device, id) == 0) && patterns_match(rule->pattern, name))
            return rule;
    }
    return NULL;
}

char *expectations_skip(const Expectations *expectations, const json_t *device, const char *name)
{
    const Listed *rule = rule_for(expectations->skips, device, name);
    return rule ? g_strconcat("skips file: ", pattern_text(rule->pattern->pdata[0]), NULL) : NULL;
}

bool expectations_list_flake(const Expectations *expectations, const json_t *device,
                             const char *name)
{
    return rule_for(expectations->flakes, device, name) != NULL;
}

static void annotate_entry(const Section *section, const Entry *entry, json_t *record)
{
    /* A file has one word for both. */
    bool is_either = entry->line && entry->status == STATUS_FAIL;
    Status expected =
        is_either && record_status(record) == STATUS_ERROR ? STATUS_ERROR : entry->status;
    json_object_set_new(record, "expected", json_string(status_names[expected]));
    if (entry->figures)
        json_object_set(record, "baseline", entry->figures);
    if (section->may_pass && status_is_bad(expected))
        json_object_set_new(record, "may_pass", json_true());
    if (entry->flaky)
        json_object_set_new(record, "known_flake", json_true());
}

void expectations_annotate(const Expectations *expectations, const json_t *device, const char *name,
                           json_t *record)
{
    if (rule_for(expectations->skips, device, name))
        return;
    if (rule_for(expectations->flakes, device, name))
        json_object_set_new(record, "known_flake", json_true());
    if (!expectations->baseline)
        return;
    g_autoptr(GPtrArray) sections = baseline_sections(expectations->baseline, device);
    for (unsigned i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        const Entry *entry = g_hash_table_lookup(section->entries, name);
        if (entry)
            annotate_entry(section, entry, record);
    }
}

void expectations_annotate_fault(const Expectations *expectations, json_t *fault)
{
    const json_t *known = expectations->baseline ? expectations->baseline->faults : NULL;
    json_t *expected = json_object_get(known, record_text(fault, "name"));
    if (expected)
        json_object_set(fault, "expected", expected);
    if (record_standing(fault) == STANDING_KNOWN_FAILURE)
        record_extend_reason(fault, "the baseline has it too");
}

static void add_vanished_cases(json_t *faults, const Section *section, const char *id,
                               const Settings *settings, GHashTable *known)
{
    g_autoptr(GList) names = sorted_names(section);
    for (const GList *name = names; name;) {
        g_autoptr(json_t) gone = json_array();
        for (; name && json_array_size(gone) < NAMES_PER_FAULT; name = name->next) {
            if (!g_hash_table_contains(known, name->data) &&
                settings_select(settings, &(Case){ .name = name->data }))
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
    const Baseline *baseline = expectations->baseline;
    if (!baseline || !baseline->header)
        return faults;
    g_autoptr(GHashTable) known = names_of(plan->cases);
    for (unsigned i = 0; i < baseline->sections->len; i++) {
        const Section *section = baseline->sections->pdata[i];
        bool is_due = !settings->devices->len || patterns_match(settings->devices, section->device);
        for (unsigned k = 0; k < discovery->devices->len; k++) {
            const FoundDevice *device = discovery->devices->pdata[k];
            g_autoptr(GPtrArray) own = baseline_sections(baseline, device->record);
            is_due &= !section_names_device(section, device->record);
            if (g_ptr_array_find(own, section, NULL))
                add_vanished_cases(faults, section, device->id, settings, known);
        }
        if (is_due)
            json_array_append_new(
                faults, json_pack("{ss+ ss ss}", "name", "vanished: ", section->device, "status",
                                  "error", "reason",
                                  "the baseline has this device, and it was not found; if that is "
                                  "meant, choose the others with --device"));
    }
    return faults;
}
