#include "harness/repro/prune.h"

#include <stdbool.h>
#include <string.h>

/* Comments and strings come first, so that a word in one is no match of the group. */
static const char word_pattern[] =
    "/\\*[\\s\\S]*?\\*/|//.*|\"(?:[^\"\\\\\\n]|\\\\.)*\"|\\b([A-Za-z_]\\w*)";

/* The first group of the first match, or NULL. */
static char *capture(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

/* `macros` has each name's replacement. */
static Truth evaluate_term(const char *text, GHashTable *macros)
{
    g_autoptr(GRegex) form =
        g_regex_new("^\\s*(!?)(?:defined\\(([A-Za-z]\\w*)\\)|([A-Za-z]\\w*)(?: == (\\d+))?)\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(form, text, 0);
    if (g_strv_length(parts) < 4)
        return TRUTH_UNKNOWN;
    bool negates = *parts[1];
    if (*parts[2])
        return g_hash_table_contains(macros, parts[2]) != negates;
    const char *value = g_hash_table_lookup(macros, parts[3]);
    gint64 number = 0;
    if (value && !g_ascii_string_to_signed(value, 10, INT_MIN, INT_MAX, &number, NULL))
        return TRUTH_UNKNOWN;
    number = negates ? !number : number;
    return *parts[4] ? number == g_ascii_strtoll(parts[4], NULL, 10) : number != 0;
}

static Truth evaluate(const char *condition, GHashTable *macros)
{
    g_auto(GStrv) terms = g_strsplit(condition, "&&", -1);
    Truth all = TRUTH_YES;
    for (char **term = terms; *term; term++) {
        Truth truth = evaluate_term(*term, macros);
        if (truth == TRUTH_UNKNOWN)
            return truth;
        all = MIN(all, truth);
    }
    return all;
}

/* Where one #if, with its other branches, stands. */
typedef enum { BRANCH_TAKEN, BRANCH_SOUGHT, BRANCH_OVER, BRANCH_KEPT } Branch;

static bool is_live(const GByteArray *open)
{
    return !open->len || (!memchr(open->data, BRANCH_SOUGHT, open->len) &&
                          !memchr(open->data, BRANCH_OVER, open->len));
}

static Branch branch_for(const char *condition, GHashTable *macros, GString *kept)
{
    Truth truth = evaluate(condition, macros);
    if (truth != TRUTH_UNKNOWN)
        return truth == TRUTH_YES ? BRANCH_TAKEN : BRANCH_SOUGHT;
    g_string_append_printf(kept, "#if %s\n", condition);
    return BRANCH_KEPT;
}

static char *opening_condition(const char *line)
{
    if (g_str_has_prefix(line, "#ifdef ") || g_str_has_prefix(line, "#ifndef "))
        return g_strdup_printf("%sdefined(%s)", line[3] == 'n' ? "!" : "", strchr(line, ' ') + 1);
    return g_str_has_prefix(line, "#if ") ? g_strdup(line + strlen("#if ")) : NULL;
}

/* Returns whether the line was one of the directives, and has been dealt with. */
static bool follow_conditional(const char *line, GByteArray *open, GHashTable *macros,
                               GString *kept)
{
    g_autofree char *condition = opening_condition(line);
    if (condition) {
        guint8 branch = is_live(open) ? branch_for(condition, macros, kept) : BRANCH_OVER;
        g_byte_array_append(open, &branch, 1);
        return true;
    }
    bool is_elif = g_str_has_prefix(line, "#elif "), ends = g_str_has_prefix(line, "#endif");
    if (!open->len || !(is_elif || ends || g_str_has_prefix(line, "#else")))
        return false;
    guint8 *branch = &open->data[open->len - 1];
    if (*branch == BRANCH_KEPT)
        g_string_append_printf(kept, "%s\n", line);
    else if (*branch != BRANCH_SOUGHT)
        *branch = BRANCH_OVER;
    else if (!ends)
        *branch = is_elif ? branch_for(line + strlen("#elif "), macros, kept) : BRANCH_TAKEN;
    g_byte_array_set_size(open, open->len - ends);
    return true;
}

static void follow_definition(const char *line, GHashTable *macros)
{
    bool defines = g_str_has_prefix(line, "#define ");
    if (!defines && !g_str_has_prefix(line, "#undef "))
        return;
    const char *start = strchr(line, ' ') + 1, *end = start + strcspn(start, " (");
    g_autofree char *name = g_strndup(start, (gsize)(end - start));
    if (defines)
        g_hash_table_insert(macros, g_strdup(name), g_strstrip(g_strdup(end)));
    else
        g_hash_table_remove(macros, name);
}

char *prune_conditionals(const char *text, GHashTable *flags)
{
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree const char **names =
        flags ? (const char **)g_hash_table_get_keys_as_array(flags, NULL) : NULL;
    for (const char **name = names; name && *name; name++)
        g_hash_table_insert(macros, g_strdup(*name), g_strdup("1"));
    g_autoptr(GByteArray) open = g_byte_array_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *kept = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (follow_conditional(*line, open, macros, kept) || !is_live(open))
            continue;
        follow_definition(*line, macros);
        g_string_append_printf(kept, line[1] ? "%s\n" : "%s", *line);
    }
    return g_string_free(kept, false);
}

/* A definition with the comment before it, or any other line. */
typedef struct {
    char *text;
    char *name; /* NULL if it must stay */
    bool is_used;
} Definition;

static void unit_clear(void *unit)
{
    g_free(((Definition *)unit)->text);
    g_free(((Definition *)unit)->name);
}

static char *defined_name(const char *line)
{
    if (g_ascii_isspace(*line))
        return NULL;
    /* Other macros may be for a header to see. */
    return capture("^(?|#define (?!_|CL_)(\\w+)|static [\\w *]*?(\\w+)\\()", line);
}

static bool is_complete(const char *first, const char *last)
{
    if (*first == '#')
        return !g_str_has_suffix(last, "\\");
    return first == last ? g_str_has_suffix(last, "}") || g_str_has_suffix(last, ";")
                         : *last == '}';
}

static GArray *split_units(const char *text)
{
    GArray *units = g_array_new(false, false, sizeof(Definition));
    g_array_set_clear_func(units, unit_clear);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char **start = line;
        if (g_str_has_prefix(*line, "/*")) {
            while (!strstr(*line, "*/") && line[1])
                line++;
            line += line[1] != NULL;
        }
        const char *first = *line;
        char *name = defined_name(first);
        while (name && !is_complete(first, *line) && line[1])
            line++;
        GString *whole = g_string_new(NULL);
        for (; start <= line; start++)
            g_string_append_printf(whole, start[1] ? "%s\n" : "%s", *start);
        g_array_append_vals(units, &(Definition){ g_string_free(whole, false), name }, 1);
    }
    return units;
}

static void add_words(GHashTable *words, const GRegex *regex, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *word = g_match_info_fetch(match, 1);
        if (word)
            g_hash_table_add(words, word);
    }
}

static char *without_spare_lines(const char *text)
{
    g_autoptr(GRegex) spare = g_regex_new("\\A\n+|(?<=\n\n)\n+|(?<=\n)\n+\\z|^#if .*\n\\s*#endif\n",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(spare, text, -1, 0, "", 0, NULL);
}

char *prune_unused(const char *text)
{
    g_autoptr(GArray) units = split_units(text);
    g_autoptr(GRegex) regex = g_regex_new(word_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = units->len; i-- > 0;) {
            Definition *unit = &g_array_index(units, Definition, i);
            if (unit->is_used || (unit->name && !g_hash_table_contains(used, unit->name)))
                continue;
            grew = unit->is_used = true;
            add_words(used, regex, unit->text);
        }
    }
    g_autoptr(GString) kept = g_string_new(NULL);
    for (unsigned i = 0; i < units->len; i++) {
        const Definition *unit = &g_array_index(units, Definition, i);
        g_string_append(kept, unit->is_used ? unit->text : "");
    }
    return without_spare_lines(kept->str);
}
