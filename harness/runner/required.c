#include "harness/runner/required.h"

void add_judged_devices(GHashTable *judged, const Journal *journal)
{
    for (unsigned i = 0; i < journal->results->len; i++) {
        if (status_is_judged(journal_result(journal, i)->status))
            g_hash_table_add(judged, (char *)journal_result(journal, i)->device);
    }
}

GPtrArray *unmet_requirements(const Patterns *required, GHashTable *judged)
{
    GPtrArray *run_errors = record_list_new();
    for (unsigned i = 0; i < required->len; i++) {
        bool met = false;
        GHashTableIter ids;
        g_hash_table_iter_init(&ids, judged);
        for (void *id; !met && g_hash_table_iter_next(&ids, &id, NULL);)
            met = pattern_matches(required->pdata[i], id);
        if (!met)
            g_ptr_array_add(run_errors,
                            run_error_new("no device that matches had a case judged", "require %s",
                                          pattern_text(required->pdata[i])));
    }
    return run_errors;
}
