#include "reports/journal/settings.h"

#include <stdbool.h>

static const struct {
    Likeness needed_for;
    const char *group, *key; /* `group` is NULL for a key of the record itself */
    const char *subject;     /* of a checksum, whose value says nothing; or NULL */
} settings[] = {
    { SAME_INPUTS, NULL, "depth" },
    { SAME_INPUTS, NULL, "seed" },
    { SAME_INPUTS, "options", "contract" },
    { SAME_INPUTS, "options", "range" },
    { SAME_PLAN, NULL, "version" },
    { SAME_PLAN, "options", "without" },
    { SAME_PLAN, "options", "no-batch" },
    { SAME_PLAN, "options", "repeat" },
    { SAME_PLAN, "digests", "plan", "the selection of cases (--include, --exclude, --cases)" },
    { SAME_PLAN, "digests", "case_files", "the content of the case files" },
    { SAME_PLAN, "digests", "expectations", "the content of --baseline, --skips or --flakes" },
    { SAME_RUN, NULL, "shard" },
    { SAME_RUN, "options", "require" },
};

static char *shown(const json_t *value)
{
    if (!value || (json_is_array(value) && !json_array_size(value)))
        return g_strdup("not given");
    return json_is_string(value) ? g_strdup(json_string_value(value))
                                 : json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
}

static void compare(GString *text, const json_t *before, const json_t *now, const char *key,
                    const char *subject)
{
    g_autofree char *was = shown(json_object_get(before, key));
    g_autofree char *is = shown(json_object_get(now, key));
    if (strcmp(was, is) == 0)
        return;
    g_string_append(text, text->len ? "; " : "");
    if (subject)
        g_string_append_printf(text, "%s differs", subject);
    else
        g_string_append_printf(text, "%s was %s and is now %s", key, was, is);
}

char *settings_difference(const json_t *before, const json_t *now, Likeness likeness)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const char *group = settings[i].group;
        if (settings[i].needed_for <= likeness)
            compare(text, group ? json_object_get(before, group) : before,
                    group ? json_object_get(now, group) : now, settings[i].key,
                    settings[i].subject);
    }
    return g_string_free(text, !text->len);
}

char *settings_inputs(const json_t *header)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; settings[i].needed_for == SAME_INPUTS; i++) {
        const char *group = settings[i].group, *key = settings[i].key;
        const char *value = record_text(group ? json_object_get(header, group) : header, key);
        /* The default depth and the default seed. */
        if (*value && strcmp(value, "quick") != 0 && strcmp(value, "1") != 0)
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", key, value);
    }
    return g_string_free(text, false);
}

char *driver_difference(const json_t *before, const json_t *now)
{
    static const char *const keys[] = { "driver", "driver_version", "api_version", "contract",
                                        "types",  "features",       "compile_only" };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        compare(text, before, now, keys[i], NULL);
    return g_string_free(text, !text->len);
}

char *libraries_difference(const json_t *before, const json_t *now)
{
    const json_t *was = json_object_get(before, "libraries"),
                 *is = json_object_get(now, "libraries");
    return was && is && !json_equal(was, is)
               ? g_strdup("its version is the same, but its libraries have changed")
               : NULL;
}

char *settings_digest(const char *text)
{
    g_autofree char *whole = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(whole, 16);
}
