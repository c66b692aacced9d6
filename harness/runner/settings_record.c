#include "harness/runner/settings_record.h"

#include "config.h"
#include "suites/user/user.h"

static void add_words(GPtrArray *list, GStrv words)
{
    for (; words && *words; words++)
        g_ptr_array_add(list, g_strescape(*words, NULL));
}

static void add_patterns(GPtrArray *list, const Patterns *patterns)
{
    for (unsigned i = 0; i < patterns->len; i++)
        g_ptr_array_add(list, g_strescape(pattern_text(patterns->pdata[i]), NULL));
}

static void set_options(RunOptions *options, const Settings *settings)
{
    add_patterns(options->include, settings->include);
    add_patterns(options->exclude, settings->exclude);
    add_words(options->caselist, settings->caselists);
    add_patterns(options->device, settings->devices);
    add_patterns(options->require, settings->required);
    for (unsigned i = 0; i < settings->drivers->len; i++) {
        g_autofree char *word =
            driver_choice_text(&g_array_index(settings->drivers, DriverChoice, i));
        g_ptr_array_add(options->driver, g_strescape(word, NULL));
    }
    add_words(options->target, settings->targets);
    add_words(options->without, settings->without);
    add_words(options->cases, settings->case_paths);
    if (settings->contract)
        field_set(&options->contract, settings->contract->name);
    RecordedRange range = { true, settings->range.first, settings->range.last };
    if (range.first || range.last != UINT32_MAX)
        field_take(&options->range, range_text(range));
    options->no_batch = !settings->batch;
    options->compile_only = settings->compile_only;
    options->repeat = settings->repeat;
    field_printf(&options->timeout, "%g", settings->timeout);
}

RunHeader *settings_header(const Settings *settings, char **argv)
{
    RunHeader *header = record_new(&run_header_type);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    header->format = JOURNAL_FORMAT;
    field_set(&header->version, PACKAGE_VERSION);
    for (; *argv; argv++)
        g_ptr_array_add(header->command, text_clean(*argv, -1));
    field_printf(&header->seed, "%" G_GUINT64_FORMAT, settings->seed);
    field_set(&header->depth, depth_names[settings->depth]);
    field_printf(&header->shard, "%u/%u", settings->shard.number, settings->shard.count);
    field_take(&header->started, g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ"));
    field_set(&header->host, g_get_host_name());
    set_options(header->options, settings);
    return header;
}

static void add_option(GStrvBuilder *words, const char *option, const char *escaped)
{
    g_autofree char *value = g_strcompress(escaped);
    if (*value)
        g_strv_builder_add_many(words, option, value, NULL);
}

static void add_each(GStrvBuilder *words, const char *option, const GPtrArray *values)
{
    for (unsigned i = 0; i < values->len; i++)
        add_option(words, option, values->pdata[i]);
}

bool settings_from_header(Settings *settings, const RunHeader *header, GError **error)
{
    const RunOptions *options = header->options;
    if (header->mixed)
        return usage_error(error,
                           "the folder merges runs with different inputs; name one of those");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, PACKAGE, "run", options->no_batch ? "--no-batch" : NULL, NULL);
    if (options->compile_only)
        g_strv_builder_add(words, "--compile-only");
    add_option(words, "--seed", header->seed);
    add_option(words, "--depth", header->depth);
    add_each(words, "--driver", options->driver);
    add_each(words, "--target", options->target);
    add_each(words, "--without", options->without);
    add_each(words, "--cases", options->cases);
    add_option(words, "--contract", options->contract);
    add_option(words, "--range", options->range);
    add_option(words, "--timeout", options->timeout);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!settings_parse(settings, argv,
                        OPTIONS_CASES | OPTIONS_DEVICES | OPTIONS_RUN | OPTIONS_CONTRACT, NULL,
                        NULL, error)) {
        g_prefix_error(error, "the run's own options: ");
        return false;
    }
    g_autofree char *digest = user_digest();
    return !digest || strcmp(digest, header->digests->case_files) == 0 ||
           usage_error(error, "a case file has changed since the run");
}
