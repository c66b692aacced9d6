#include "harness/runner/rerun_command.h"

static void append_option(GString *command, const char *option, const char *word)
{
    bool is_plain = !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s %s", option, quoted);
}

static void append_each(GString *command, const char *option, GStrv words)
{
    for (; words && *words; words++)
        append_option(command, option, *words);
}

static void append_selection(GString *command, const char *device_id, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_string_append_printf(command, " -d '^%s$' -t '^%s$'", device_id, escaped);
}

char *command_again(const Settings *settings, const FoundDevice *device, const Case *test,
                    const CaseRecord *record)
{
    GString *command = g_string_new("gpuconform run");
    if (test->compares_devices) {
        g_autofree char *name = g_regex_escape_string(test->name, -1);
        g_string_append_printf(command, " -t '^%s$'", name);
    } else {
        append_selection(command, device->id, test->name);
    }
    for (unsigned i = 0; i < settings->drivers->len; i++) {
        g_autofree char *driver =
            driver_choice_text(&g_array_index(settings->drivers, DriverChoice, i));
        append_option(command, "--driver", driver);
    }
    append_each(command, "--target", settings->targets);
    append_each(command, "--cases", settings->case_paths);
    if (settings->depth != DEPTH_QUICK)
        g_string_append_printf(command, " --depth %s", depth_names[settings->depth]);
    if (settings->range.first || settings->range.last != UINT32_MAX)
        g_string_append_printf(command, " --range 0x%x:0x%x", (unsigned)settings->range.first,
                               (unsigned)settings->range.last);
    if (settings->compile_only)
        g_string_append(command, " --compile-only");
    if (!settings->batch)
        g_string_append(command, " --no-batch");
    if (record->status == STATUS_TIMEOUT)
        g_string_append_printf(command, " --timeout %g", settings->timeout);
    if (case_record_is_flake(record))
        g_string_append_printf(command, " --repeat %u", MAX(settings->repeat, 100));
    append_each(command, "--without", settings->without);
    if (settings->contract)
        g_string_append_printf(command, " --contract %s", settings->contract->name);
    /* It gets a folder of its own, or it would move aside the run that `repro` reads. */
    g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT " -o again", settings->seed);
    return g_string_free(command, false);
}

char *command_for_repro(const Settings *settings, const char *device_id, const char *name)
{
    GString *command = g_string_new("gpuconform");
    g_autofree char *folder =
        g_strconcat(*settings->output == '-' ? "./" : "", settings->output, NULL);
    append_option(command, "repro", folder);
    append_selection(command, device_id, name);
    return g_string_free(g_string_append(command, " -o repro"), false);
}
