#include "kernel/includes.h"

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_HEADER_BYTES = 16 << 20, MAX_HEADERS = 10000 };

typedef struct {
    GRegex *name;
    GPtrArray *folders, *found;
    GHashTable *seen;
} HeaderSearch;

GPtrArray *include_folders(const char *const *options)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *option = options; *option; option++) {
        const char *folder = g_str_has_prefix(*option, "-I") ? *option + strlen("-I") : NULL;
        if (folder && !*folder && option[1])
            folder = *++option;
        g_autofree char *unquoted = folder && *folder == '"' ? g_shell_unquote(folder, NULL) : NULL;
        if (folder)
            g_ptr_array_add(folders, g_canonicalize_filename(unquoted ? unquoted : folder, NULL));
    }
    return folders;
}

static void look_in(HeaderSearch *search, const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    struct stat file;
    if (search->found->len < MAX_HEADERS && !g_hash_table_contains(search->seen, path) &&
        stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size <= MAX_HEADER_BYTES) {
        g_hash_table_add(search->seen, path);
        g_ptr_array_add(search->found, g_steal_pointer(&path));
    }
}

/* Every folder is tried, because the order of the search is the compiler's affair. */
static void scan(HeaderSearch *search, const char *text, const char *beside)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(search->name, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (beside)
            look_in(search, beside, name);
        for (unsigned i = 0; i < search->folders->len; i++)
            look_in(search, search->folders->pdata[i], name);
    }
}

GPtrArray *includes_find(const char *code, const char *const *options)
{
    g_autoptr(GRegex) name = g_regex_new(
        "(?|#\\s*include\\s*[<\"]([^<>\"\\n]+)[>\"]|"
        "(?:#\\s*define\\s+\\w+\\s+|^-D\\w+=)\\\\?[<\"]([^/<>\"\\n][^<>\"\\\\\\n]*)\\\\?[>\"]|"
        "^(?:-include|--pre-include)[= ]?(.+))",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) folders = include_folders(options);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    HeaderSearch search = { name, folders, g_ptr_array_new_with_free_func(g_free), seen };
    scan(&search, code, NULL);
    for (const char *const *option = options; *option; option++) {
        g_autofree char *with_value = g_strjoin(" ", option[0], option[1], NULL);
        bool is_split = g_str_equal(*option, "-include") || g_str_equal(*option, "--pre-include");
        scan(&search, is_split ? with_value : *option, NULL);
    }
    for (unsigned i = 0; i < search.found->len; i++) {
        g_autofree char *text = NULL, *beside = g_path_get_dirname(search.found->pdata[i]);
        if (g_file_get_contents(search.found->pdata[i], &text, NULL, NULL))
            scan(&search, text, beside);
    }
    return search.found;
}

char *include_read(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    return g_strdup(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
}
