#include "reports/journal/settings.h"

static void compare(GString *text, const char *name, const char *was, const char *is)
{
    if (strcmp(was, is) != 0)
        g_string_append_printf(text, "%s%s was %s and is now %s", text->len ? "; " : "", name,
                               *was ? was : "not given", *is ? is : "not given");
}

static char *list_text(const GPtrArray *list)
{
    g_autoptr(json_t) array = text_list_to_json(list);
    return list->len ? json_dumps(array, JSON_COMPACT) : g_strdup("");
}

static void compare_lists(GString *text, const char *name, const GPtrArray *before,
                          const GPtrArray *now)
{
    g_autofree char *was = list_text(before), *is = list_text(now);
    compare(text, name, was, is);
}

static void compare_flags(GString *text, const char *name, bool was, bool is)
{
    compare(text, name, was ? "true" : "false", is ? "true" : "false");
}

/* A checksum means nothing to the reader, so only its subject is named. */
static void compare_digests(GString *text, const char *subject, const char *was, const char *is)
{
    if (strcmp(was, is) != 0)
        g_string_append_printf(text, "%s%s differs", text->len ? "; " : "", subject);
}

static void compare_plans(GString *text, const RunHeader *before, const RunHeader *now)
{
    g_autofree char *was_repeated = g_strdup_printf("%d", (int)before->options->repeat);
    g_autofree char *is_repeated = g_strdup_printf("%d", (int)now->options->repeat);
    compare(text, "version", before->version, now->version);
    compare_lists(text, "without", before->options->without, now->options->without);
    compare_flags(text, "no-batch", before->options->no_batch, now->options->no_batch);
    compare_flags(text, "compile-only", before->options->compile_only, now->options->compile_only);
    compare(text, "repeat", was_repeated, is_repeated);
    compare_digests(text, "the selection of cases (--include, --exclude, --caselist, --cases)",
                    before->digests->plan, now->digests->plan);
    compare_digests(text, "the content of the case files", before->digests->case_files,
                    now->digests->case_files);
    compare_digests(text, "the content of --baseline, --skips or --flakes",
                    before->digests->expectations, now->digests->expectations);
}

char *settings_difference(const RunHeader *before, const RunHeader *now, MatchLevel level)
{
    GString *text = g_string_new(NULL);
    compare(text, "depth", before->depth, now->depth);
    compare(text, "seed", before->seed, now->seed);
    compare(text, "contract", before->options->contract, now->options->contract);
    compare(text, "range", before->options->range, now->options->range);
    if (level >= SAME_PLAN)
        compare_plans(text, before, now);
    if (level >= SAME_RUN) {
        compare(text, "shard", before->shard, now->shard);
        compare_lists(text, "require", before->options->require, now->options->require);
    }
    return g_string_free(text, !text->len);
}

char *driver_difference(const DeviceRecord *before, const DeviceRecord *now)
{
    GString *text = g_string_new(NULL);
    compare(text, "driver", before->driver, now->driver);
    compare(text, "driver_version", before->driver_version, now->driver_version);
    compare(text, "api_version", before->api_version, now->api_version);
    compare(text, "contract", before->contract, now->contract);
    compare_lists(text, "types", before->types, now->types);
    compare_lists(text, "features", before->features, now->features);
    compare_flags(text, "compile_only", before->compile_only, now->compile_only);
    return g_string_free(text, !text->len);
}

char *libraries_difference(const DeviceRecord *before, const DeviceRecord *now)
{
    return *before->libraries && *now->libraries && strcmp(before->libraries, now->libraries) != 0
               ? g_strdup("its version is the same, but its libraries have changed")
               : NULL;
}

static void append_input(GString *text, const char *name, const char *value, const char *usual)
{
    if (*value && strcmp(value, usual) != 0)
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", name, value);
}

char *settings_inputs(const RunHeader *header)
{
    GString *text = g_string_new(NULL);
    append_input(text, "depth", header->depth, "quick");
    append_input(text, "seed", header->seed, "1");
    append_input(text, "contract", header->options->contract, "");
    append_input(text, "range", header->options->range, "");
    return g_string_free(text, false);
}

char *settings_digest(const char *text)
{
    g_autofree char *whole = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strndup(whole, 16);
}
