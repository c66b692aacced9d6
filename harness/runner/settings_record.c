#include "harness/runner/settings_record.h"

#include "config.h"
#include "reports/journal/journal.h"
#include "reports/journal/ranges.h"
#include "suites/user/user.h"

static json_t *words_json(GStrv words)
{
    json_t *array = json_array();
    for (; words && *words; words++)
        json_array_append_new(array, channel_from_path(*words));
    return array;
}

static json_t *patterns_json(const Patterns *patterns)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < patterns->len; i++)
        json_array_append_new(array, channel_from_path(pattern_text(patterns->pdata[i])));
    return array;
}

static json_t *drivers_json(const GArray *drivers)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < drivers->len; i++) {
        g_autofree char *word = driver_choice_text(&g_array_index(drivers, DriverChoice, i));
        json_array_append_new(array, channel_from_path(word));
    }
    return array;
}

/* Each key is the name of an option. */
static json_t *options_json(const Settings *settings)
{
    bool is_narrowed = settings->range.first || settings->range.last != UINT32_MAX;
    return json_pack("{so so so so so so so so ss* so* sb si so}", "include",
                     patterns_json(settings->include), "exclude", patterns_json(settings->exclude),
                     "device", patterns_json(settings->devices), "require",
                     patterns_json(settings->required), "driver", drivers_json(settings->drivers),
                     "target", words_json(settings->targets), "without",
                     words_json(settings->without), "cases", words_json(settings->case_paths),
                     "contract", settings->contract ? settings->contract->name : NULL, "range",
                     is_narrowed ? range_json(settings->range.first, settings->range.last) : NULL,
                     "no-batch", !settings->batch, "repeat", settings->repeat, "timeout",
                     json_sprintf("%g", settings->timeout));
}

json_t *settings_header(const Settings *settings, char **argv)
{
    json_t *command = json_array();
    for (; *argv; argv++)
        json_array_append_new(command, text_json(*argv));
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return json_pack(
        "{si ss so so ss so ss so so}", "format", JOURNAL_FORMAT, "version", PACKAGE_VERSION,
        "command", command, "seed", json_sprintf("%" G_GUINT64_FORMAT, settings->seed), "depth",
        depth_names[settings->depth], "shard",
        json_sprintf("%u/%u", settings->shard.number, settings->shard.count), "started", started,
        "host", text_json(g_get_host_name()), "options", options_json(settings));
}

static void add_option(GStrvBuilder *words, const char *name, const json_t *value)
{
    g_autofree char *option = g_strconcat("--", name, NULL);
    g_autofree char *text = json_is_string(value) ? channel_to_path(value) : NULL;
    if (text || json_is_true(value))
        g_strv_builder_add(words, option);
    if (text)
        g_strv_builder_add(words, text);
}

bool settings_from_run(Settings *settings, const Run *run, GError **error)
{
    static const char *const names[] = { "driver",   "target", "without",  "cases",
                                         "contract", "range",  "no-batch", "timeout" };
    if (json_is_true(json_object_get(run->header, "mixed")))
        return usage_error(error,
                           "the folder merges runs with different inputs; name one of those");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, PACKAGE);
    g_strv_builder_add(words, "run");
    add_option(words, "seed", json_object_get(run->header, "seed"));
    add_option(words, "depth", json_object_get(run->header, "depth"));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const json_t *value = json_object_get(json_object_get(run->header, "options"), names[i]);
        add_option(words, names[i], value);
        for (size_t k = 0; k < json_array_size(value); k++)
            add_option(words, names[i], json_array_get(value, k));
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!settings_parse(settings, argv,
                        OPTIONS_CASES | OPTIONS_DEVICES | OPTIONS_RUN | OPTIONS_CONTRACT, NULL,
                        NULL, error)) {
        g_prefix_error(error, "the run's own options: ");
        return false;
    }
    g_autofree char *digest = user_digest();
    return !digest ||
           strcmp(digest, record_text(json_object_get(run->header, "digests"), "case_files")) ==
               0 ||
           usage_error(error, "a case file has changed since the run");
}

const char *contract_for(const Settings *settings, const FoundDevice *device)
{
    return settings->contract ? settings->contract->name : record_text(device->record, "contract");
}

json_t *open_request(const Settings *settings, const FoundDevice *device)
{
    json_t *request = json_copy(device->address);
    json_object_update_new(request, json_pack("{ss ss si sI sI sI so}", "do", "open", "contract",
                                              contract_for(settings, device), "depth",
                                              settings->depth, "seed", (json_int_t)settings->seed,
                                              "from", (json_int_t)settings->range.first, "to",
                                              (json_int_t)settings->range.last, "cases",
                                              words_json(settings->case_paths)));
    g_autofree char *digest = user_digest();
    if (digest)
        json_object_set_new(request, "cases_digest", json_string(digest));
    json_t *operands = json_array();
    for (size_t i = 0; i < settings->only_count; i++)
        json_array_append_new(operands, json_integer((json_int_t)settings->only_operands[i]));
    json_object_set_new(request, "operands", operands);
    return request;
}
