#include "harness/commands/dump_folder.h"

#include "harness/commands/output.h"
#include "reports/journal/writer.h"

#include <glib/gstdio.h>

#define README_NAME "README.txt"
/* A later run knows the folder by this line. */
#define README_TITLE "Written by gpuconform run --dump.\n"

static const char readme[] = README_TITLE
    "\n"
    "Each case that was built has a folder with its name. In it, index.txt says which entry point "
    "is\n"
    "the case's. Cases that were built together share their files as hard links, so copy a file "
    "before\n"
    "you edit it. If a case was built more than once, its earlier builds are in earlier/.\n";

static bool is_dump(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, README_NAME, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, README_TITLE);
}

static bool is_vacant(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder ? !g_dir_read_name(folder) : !g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool move_aside(const char *top, const char *id, char **archive, GError **error)
{
    if (!*archive && !(*archive = output_make_archive(top, error)))
        return false;
    g_autofree char *from = g_build_filename(top, id, NULL);
    g_autofree char *to = g_build_filename(*archive, id, NULL);
    if (g_rename(from, to) != 0)
        return file_failed(error, "move aside", from);
    printf("The earlier dump is now in %s.\n", to);
    return true;
}

bool dump_folder_prepare(const Settings *settings, const GPtrArray *devices, bool resumed,
                         GError **error)
{
    const char *top = settings->dump;
    g_autofree char *output = g_canonicalize_filename(settings->output, NULL), *archive = NULL;
    if (strcmp(output, top) == 0 || output_holds(output, top))
        return usage_error(error, "--dump needs a folder apart from the reports, such as %s/dump",
                           settings->output);
    for (unsigned i = 0; i < devices->len; i++) {
        const char *id = ((const DeviceRecord *)devices->pdata[i])->id;
        g_autofree char *folder = g_build_filename(top, id, NULL);
        if (!is_dump(folder) && !is_vacant(folder))
            return usage_error(error,
                               "%s is in the way, and is not an earlier dump; move it, or choose "
                               "another folder with --dump",
                               folder);
    }
    if (!output_claim(top, "--dump", error))
        return false;
    for (unsigned i = 0; i < devices->len; i++) {
        const char *id = ((const DeviceRecord *)devices->pdata[i])->id;
        g_autofree char *folder = g_build_filename(top, id, NULL);
        g_autofree char *path = g_build_filename(folder, README_NAME, NULL);
        if (is_dump(folder) && resumed)
            continue;
        if (is_dump(folder) && !move_aside(top, id, &archive, error))
            return false;
        if (g_mkdir_with_parents(folder, 0777) != 0)
            return file_failed(error, "create", folder);
        if (!g_file_set_contents(path, readme, -1, error))
            return false;
    }
    return true;
}
