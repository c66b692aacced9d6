#include "harness/runner/expectations/pattern_list.h"

#include "harness/runner/expectations/list_file.h"

typedef struct {
    char *place;  /* file:line */
    char *device; /* NULL for every device */
    Pattern *pattern;
    bool has_matched;
} ListedPattern;

struct PatternList {
    GPtrArray *patterns;
    GHashTable *matches; /* the patterns that match each case of the plan, in order */
};

static void listed_free(void *data)
{
    ListedPattern *listed = data;
    g_free(listed->place);
    g_free(listed->device);
    g_clear_pointer(&listed->pattern, pattern_free);
    g_free(listed);
}

void pattern_list_free(PatternList *list)
{
    g_ptr_array_unref(list->patterns);
    g_hash_table_unref(list->matches);
    g_free(list);
}

/* A title is words with spaces between them, which no case name has. */
static bool is_title(const char *cell)
{
    return strchr(cell, ' ') && !strpbrk(cell, "\\^*|");
}

/* The number of lines above the patterns: a spreadsheet's title rows, and its header row. */
static unsigned heading_length(GStrv lines)
{
    enum { MOST_ROWS = 3 };
    unsigned length = 0;
    bool only_titles = true;
    for (unsigned i = 0, rows = 0; lines[i] && rows < MOST_ROWS; i++) {
        g_auto(GStrv) cells = list_file_cells(lines[i]);
        if (!*cells || **cells == '#')
            continue;
        if (list_file_is_header(*cells))
            return i + 1;
        if (strpbrk(*cells, ".\\^*|") && !is_title(*cells))
            break;
        only_titles &= is_title(*cells);
        length = only_titles ? i + 1 : length;
        rows++;
    }
    return length;
}

static bool read_file(PatternList *list, const char *path, const char *device, GError **error)
{
    g_auto(GStrv) lines = list_file_read(path, error);
    for (unsigned i = lines ? heading_length(lines) : 0; lines && lines[i]; i++) {
        g_auto(GStrv) cells = list_file_cells(lines[i]);
        if (!*cells || **cells == '#')
            continue;
        ListedPattern *listed = g_new(ListedPattern, 1);
        *listed = (ListedPattern){ g_strdup_printf("%s:%u", path, i + 1), g_strdup(device) };
        g_ptr_array_add(list->patterns, listed);
        /* An empty pattern would match every case. */
        if (!**cells)
            return usage_error(error, "%s: the pattern must be in the first column", listed->place);
        listed->pattern = pattern_for_list(listed->place, *cells, error);
        if (!listed->pattern)
            return false;
    }
    return lines != NULL;
}

static bool read_path(PatternList *list, const char *path, const char *ending, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_file(list, path, NULL, error);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    backend_list_files(files, path, ending);
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *device = g_path_get_basename(files->pdata[i]);
        device[strlen(device) - strlen(ending)] = '\0';
        if (!read_file(list, files->pdata[i], device, error))
            return false;
    }
    return true;
}

/* Each pattern is matched against each name only once, however many devices and attempts there are.
 */
static void match_all(PatternList *list, const Plan *plan)
{
    g_autoptr(GPtrArray) names = plan_names(plan);
    for (unsigned k = 0; k < names->len; k++)
        g_hash_table_insert(list->matches, names->pdata[k], g_ptr_array_new());
    for (unsigned i = 0; i < list->patterns->len; i++) {
        ListedPattern *listed = list->patterns->pdata[i];
        for (unsigned k = 0; k < names->len; k++) {
            if (pattern_matches(listed->pattern, names->pdata[k])) {
                g_ptr_array_add(g_hash_table_lookup(list->matches, names->pdata[k]), listed);
                listed->has_matched = true;
            }
        }
    }
}

PatternList *pattern_list_read(GStrv paths, const char *ending, const Plan *plan, GError **error)
{
    PatternList *list = g_new(PatternList, 1);
    *list = (PatternList){
        g_ptr_array_new_with_free_func(listed_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    for (; paths && *paths; paths++) {
        if (!read_path(list, *paths, ending, error)) {
            pattern_list_free(list);
            return NULL;
        }
    }
    if (list->patterns->len)
        match_all(list, plan);
    return list;
}

const char *pattern_list_find(const PatternList *list, const DeviceRecord *device, const char *name)
{
    const GPtrArray *matches = g_hash_table_lookup(list->matches, name);
    const GPtrArray *patterns = matches ? matches : list->patterns;
    g_autofree char *id = patterns->len ? device_without_label(device) : NULL;
    for (unsigned i = 0; i < patterns->len; i++) {
        const ListedPattern *listed = patterns->pdata[i];
        if ((!listed->device || strcmp(listed->device, id) == 0) &&
            (matches || pattern_matches(listed->pattern, name)))
            return pattern_text(listed->pattern);
    }
    return NULL;
}

void pattern_list_find_unmatched(const PatternList *list, GPtrArray *warnings, unsigned most)
{
    g_autoptr(GPtrArray) cases = NULL, names = NULL;
    for (unsigned i = 0; i < list->patterns->len && warnings->len < most; i++) {
        const ListedPattern *listed = list->patterns->pdata[i];
        /* A flakes file names the build of a batch in this way. */
        if (listed->has_matched || g_str_has_prefix(pattern_text(listed->pattern), "^build "))
            continue;
        if (!cases) {
            cases = cases_at_depth(DEPTH_EXHAUSTIVE);
            names = case_names(cases);
        }
        if (!pattern_matches_any(listed->pattern, names))
            g_ptr_array_add(warnings, g_strdup_printf("%s: '%s' matches no case", listed->place,
                                                      pattern_text(listed->pattern)));
    }
}

void pattern_list_describe(const PatternList *list, const char *kind, GString *text)
{
    for (unsigned i = 0; i < list->patterns->len; i++) {
        const ListedPattern *listed = list->patterns->pdata[i];
        g_string_append_printf(text, "%s %s %s\n", kind, listed->device ? listed->device : "",
                               pattern_text(listed->pattern));
    }
}
