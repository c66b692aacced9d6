#include "harness/runner/expectations/name_set.h"

#include "reports/journal/journal.h"

enum { MOST_NAMES = 1000 * 1000 };

/* Joins the lines that are the same but for the dotted part at `place`. */
static GPtrArray *fold_part(const GPtrArray *lines, unsigned place)
{
    /* Maps each line, with a star in place of that part, to the words that the star stands for. */
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *folded = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < lines->len; i++) {
        g_auto(GStrv) parts = g_strsplit(lines->pdata[i], ".", -1);
        if (place >= g_strv_length(parts)) {
            g_ptr_array_add(folded, g_strdup(lines->pdata[i]));
            continue;
        }
        char *part = parts[place];
        parts[place] = g_strdup("*");
        g_autofree char *frame = g_strjoinv(".", parts);
        if (!g_hash_table_contains(groups, frame))
            g_hash_table_insert(groups, g_strdup(frame), g_ptr_array_new_with_free_func(g_free));
        g_ptr_array_add(g_hash_table_lookup(groups, frame), part);
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    for (void *frame, *value; g_hash_table_iter_next(&each, &frame, &value);) {
        GPtrArray *choices = value;
        bool is_choice = choices->len > 1;
        g_ptr_array_sort(choices, text_compare);
        g_ptr_array_add(choices, NULL);
        g_autofree char *joined = g_strjoinv("|", (char **)choices->pdata);
        g_autofree char *part = g_strdup_printf(is_choice ? "(%s)" : "%s", joined);
        GString *line = g_string_new(frame);
        g_string_replace(line, "*", part, 1);
        g_ptr_array_add(folded, g_string_free(line, false));
    }
    return folded;
}

GPtrArray *name_set_fold(const GPtrArray *names)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    unsigned last_place = 0;
    for (unsigned i = 0; i < names->len; i++) {
        unsigned dots = 0;
        for (const char *at = names->pdata[i]; *at; at++)
            dots += *at == '.';
        last_place = MAX(last_place, dots);
        g_ptr_array_add(lines, g_strdup(names->pdata[i]));
    }
    /* The first part is the suite, which stays alone so that the lines sort by it. */
    for (unsigned place = last_place; place > 0; place--) {
        g_autoptr(GPtrArray) before = lines;
        lines = fold_part(before, place);
    }
    g_ptr_array_sort(lines, text_compare);
    return lines;
}

/* The words of "word" or "(word|word)", or NULL. */
static GStrv choices_of(char *part)
{
    if (g_str_has_prefix(part, "(") && g_str_has_suffix(part, ")")) {
        part[strlen(part) - 1] = '\0';
        part++;
    }
    g_auto(GStrv) words = g_strsplit(part, "|", -1);
    for (char **word = words; *word; word++) {
        if (!is_case_name(*word))
            return NULL;
    }
    return *words ? g_steal_pointer(&words) : NULL;
}

GPtrArray *name_set_unfold(const char *line)
{
    g_auto(GStrv) parts = g_strsplit(line, ".", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(""));
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) words = choices_of(*part);
        if (!words || (guint64)names->len * g_strv_length(words) > MOST_NAMES)
            return NULL;
        g_autoptr(GPtrArray) starts = names;
        names = g_ptr_array_new_with_free_func(g_free);
        for (unsigned i = 0; i < starts->len; i++) {
            for (char **word = words; *word; word++)
                g_ptr_array_add(
                    names, g_strconcat(starts->pdata[i], part > parts ? "." : "", *word, NULL));
        }
    }
    return *parts ? g_steal_pointer(&names) : NULL;
}
