#include "backends/rtc/temporary.h"

#include "kernel/includes.h"

#include <ftw.h>
#include <stdio.h>

TemporaryFolder *temporary_folder_new(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("gpuconform-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

static int remove_entry(const char *path, const struct stat *file G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void temporary_folder_free(TemporaryFolder *folder)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(folder);
}

TemporaryFolder *temporary_headers(const char *code, const char *const *options, GError **error)
{
    g_autoptr(TemporaryFolder) root = temporary_folder_new(error);
    if (!root)
        return NULL;
    /* A name that starts with .. is found only from a folder that exists. */
    g_autoptr(GPtrArray) folders = include_folders(options);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *copy = g_strconcat(root, folders->pdata[i], NULL);
        g_mkdir_with_parents(copy, 0700);
    }
    g_autoptr(GPtrArray) headers = includes_find(code, options);
    for (unsigned i = 0; i < headers->len; i++) {
        g_autofree char *copy = g_strconcat(root, headers->pdata[i], NULL);
        g_autofree char *folder = g_path_get_dirname(copy);
        g_autofree char *text = include_read(headers->pdata[i], error);
        g_mkdir_with_parents(folder, 0700);
        if (!text || !g_file_set_contents_full(copy, text, -1, 0, 0600, error))
            return NULL;
    }
    return g_steal_pointer(&root);
}
