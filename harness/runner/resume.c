#include "harness/runner/resume.h"

#include <errno.h>
#include <stdio.h>

/* A run that was stopped in its first write leaves the start of a `run` record. */
bool resume_finds_nothing(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, JOURNAL_NAME, NULL);
    static const char start[] = "{\"record\":\"run\"";
    char text[1 << 16] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT;
    size_t length = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return !memchr(text, '\n', length) &&
           strncmp(text, start, MIN(strlen(text), strlen(start))) == 0;
}

bool resume_read(const char *folder, Journal **earlier, GError **error)
{
    if (resume_finds_nothing(folder))
        return true;
    *earlier = journal_read(folder, error);
    return *earlier && (!(*earlier)->header->merged->len ||
                        usage_error(error, "--resume: %s holds merged runs; resume those", folder));
}

bool resume_check_settings(const Journal *earlier, const RunHeader *header, MatchLevel level,
                           GError **error)
{
    g_autofree char *difference = settings_difference(earlier->header, header, level);
    if (!difference)
        return true;
    g_autoptr(GString) command = g_string_new(NULL);
    for (unsigned i = 0; i < earlier->header->command->len; i++)
        g_string_append_printf(command, " %s", (char *)earlier->header->command->pdata[i]);
    return usage_error(error, "--resume: the settings differ: %s. The run began as:%s", difference,
                       command->str);
}

static const FoundDevice *found_device(const Discovery *discovery, const char *id)
{
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        if (strcmp(device->id, id) == 0)
            return device;
    }
    return NULL;
}

bool resume_check_devices(const Journal *earlier, const Discovery *discovery, GError **error)
{
    for (unsigned i = 0; i < earlier->devices->len; i++) {
        const DeviceRecord *before = earlier->devices->pdata[i];
        const char *id = before->id;
        const FoundDevice *now = found_device(discovery, id);
        if (!now)
            return usage_error(error, "--resume: the run had the device %s, which is not here", id);
        g_autofree char *difference = driver_difference(before, now->record);
        if (!difference && strcmp(before->file, now->record->file) != 0)
            difference = g_strdup_printf("its file was '%s' and is now '%s'", before->file,
                                         now->record->file);
        if (!difference)
            difference = libraries_difference(before, now->record);
        if (difference)
            return usage_error(error, "--resume: %s has another driver: %s", id, difference);
    }
    /* Until the first result, the list of devices may itself be unfinished. */
    for (unsigned i = 0; journal_has_results(earlier) && i < discovery->devices->len; i++) {
        const char *id = ((const FoundDevice *)discovery->devices->pdata[i])->id;
        if (!journal_device(earlier, id))
            return usage_error(error, "--resume: the run did not have the device %s", id);
    }
    return true;
}
