#include "harness/repro/folder.h"

#include "harness/repro/repro_source.h"
#include "harness/runner/options.h"

#include <errno.h>
#include <glib/gstdio.h>

static GPtrArray *reproducer_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (g_regex_match_simple("^(Makefile|repro(\\.(c|md|yaml|cl|amber)|-\\w+\\.(bin|npy)|-"
                                 "include)?|kernel\\d*\\.("
                                 "cl|comp|spv|spvasm|cu|hip))$",
                                 name, G_REGEX_RAW, 0))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

static bool holds_reproducer(const char *folder)
{
    static const char *const names[] = { "repro.c", "repro.yaml", "repro.cl", "repro.amber" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL), *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && strstr(text, REPRO_MARK))
            return true;
    }
    return false;
}

bool folder_check(const char *folder, GError **error)
{
    if (!*folder ||
        (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR)))
        return usage_error(error, "--output: '%s' is not a folder", folder);
    g_autoptr(GPtrArray) names = reproducer_names(folder);
    return !names->len || holds_reproducer(folder) ||
           usage_error(
               error,
               "--output: '%s' has a %s that is no part of a reproducer; name another folder",
               folder, (char *)names->pdata[0]);
}

static bool check_call(int result, const char *action, const char *path, GError **error)
{
    int number = errno;
    if (result != 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "cannot %s %s: %s",
                    action, path, g_strerror(number));
    return result == 0;
}

static bool move_earlier(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = reproducer_names(folder);
    if (!names->len)
        return true;
    g_autoptr(GString) place = g_string_new(NULL);
    for (unsigned number = 1; !place->len || g_file_test(place->str, G_FILE_TEST_EXISTS); number++)
        g_string_printf(place, "%s/earlier/%u", folder, number);
    bool moved = check_call(g_mkdir_with_parents(place->str, 0777), "create", place->str, error);
    for (unsigned i = 0; moved && i < names->len; i++) {
        g_autofree char *from = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *to = g_build_filename(place->str, names->pdata[i], NULL);
        moved = check_call(g_rename(from, to), "move", from, error);
    }
    return moved;
}

bool folder_write(const char *folder, GHashTable *files, GError **error)
{
    if (!move_earlier(folder, error))
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *name, *bytes; g_hash_table_iter_next(&each, &name, &bytes);) {
        g_autofree char *path = g_build_filename(folder, name, NULL),
                        *parent = g_path_get_dirname(path);
        if (!check_call(g_mkdir_with_parents(parent, 0777), "create", parent, error) ||
            !g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                 (gssize)g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}

void folder_remove(const char *folder)
{
    g_autoptr(GDir) dir =
        g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        folder_remove(path);
    }
    g_remove(folder);
}
