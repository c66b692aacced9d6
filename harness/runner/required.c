#include "harness/runner/required.h"

void add_judged_devices(GHashTable *judged, const Run *run)
{
    for (unsigned i = 0; i < run->results->len; i++) {
        if (status_is_judged(run_result(run, i)->status))
            g_hash_table_add(judged, (char *)run_result(run, i)->device);
    }
}

json_t *unmet_requirements(const Patterns *required, GHashTable *judged)
{
    json_t *faults = json_array();
    for (unsigned i = 0; i < required->len; i++) {
        bool met = false;
        GHashTableIter ids;
        g_hash_table_iter_init(&ids, judged);
        for (void *id; !met && g_hash_table_iter_next(&ids, &id, NULL);)
            met = pattern_matches(required->pdata[i], id);
        g_autofree char *name = g_strconcat("require ", pattern_text(required->pdata[i]), NULL);
        if (!met)
            json_array_append_new(faults, json_pack("{so ss ss}", "name", text_json(name), "status",
                                                    "error", "reason",
                                                    "no device that matches had a case judged"));
    }
    return faults;
}
