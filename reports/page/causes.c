#include "reports/page/causes.h"

#define BIT(mark) (1U << (mark))
enum { LEGAL = BIT(MARK_RIGHT) | BIT(MARK_EMULATED) | BIT(MARK_WEAK) | BIT(MARK_DEVIATING) };

enum { FEW_OPERATORS = 8 };

/* The marks that can be gaps, and what another device must show to be doing better. */
static const struct {
    unsigned better;
    const char *cause; /* followed by the suite */
} kinds[MARK_COUNT] = {
    [MARK_CRASHED] = { LEGAL, "crashes or hangs in" },
    [MARK_WRONG] = { LEGAL, "wrong results in" },
    [MARK_ERROR] = { LEGAL | BIT(MARK_COMPILED), "build or API errors in" },
    [MARK_DEVIATING] = { LEGAL & ~BIT(MARK_DEVIATING), "legal but deviating in" },
    [MARK_WEAK] = { BIT(MARK_RIGHT) | BIT(MARK_EMULATED), "weak passes in" },
    [MARK_EMULATED] = { BIT(MARK_RIGHT), "only emulated in" },
    /* A device with a wrong result still has the type or the builtin. */
    [MARK_UNSUPPORTED] = { LEGAL | BIT(MARK_COMPILED) | BIT(MARK_WRONG) },
};

/* A skip's reason is "SUBJECT: WHY". The first row that matches names its cause; a reason that
 * matches none is its own cause. */
static const struct {
    const char *pattern, *cause;
} wordings[] = {
    { "has no such (?:function|instruction) for [iu]\\d+$", "missing integer builtins" },
    { "has no such (?:function|instruction) for (\\w+)$", "missing \\1 builtins" },
    { "has no names? for th(?:is|e) limit", "missing names for limits" },
    { "^\\d+ bytes of ([\\w -]+):", "too little room for \\1" },
    { "^\\d+ buffers:", "too few buffer bindings" },
    { "^a buffer of \\d+", "buffers too small" },
    { "^groups of \\d+:", "work-groups too small" },
    { "^v(\\d+): ", "no vectors of \\1 lanes" },
    { "^language: ", "no kernel in a language that it takes" },
    { "^conversion: ", "missing conversions" },
    { "^sat: ", "missing saturating conversions" },
    { "^rounding mode: ", "missing rounding modes" },
    { "^([\\w -]{1,40}): ", "no \\1" },
    { "^$", "unsupported, with no reason given" },
};

typedef struct {
    const Matrix *matrix;
    Gaps gaps;
    GRegex *patterns[G_N_ELEMENTS(wordings)];
    GHashTable *causes; /* by reason */
    GHashTable *by_key;
    GString *key;
} Finder;

static char *reword(const Finder *finder, const char *reason)
{
    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(finder->patterns[i], reason, 0, &match))
            return g_match_info_expand_references(match, wordings[i].cause, NULL);
    }
    return text_clean(reason, -1);
}

static void append_cause(Finder *finder, const Result *result, Mark mark)
{
    if (kinds[mark].cause) {
        g_string_append_c(g_string_append(finder->key, kinds[mark].cause), ' ');
        g_string_append_len(finder->key, result->name, (gssize)name_prefix(result->name, 1));
        return;
    }
    char *cause = g_hash_table_lookup(finder->causes, result->reason);
    if (!cause) {
        cause = reword(finder, result->reason);
        g_hash_table_insert(finder->causes, (char *)result->reason, cause);
    }
    g_string_append(finder->key, cause);
}

static void place_clear(void *place)
{
    g_free(((Place *)place)->name);
}

static GArray *places_new(void)
{
    GArray *places = g_array_new(false, false, sizeof(Place));
    g_array_set_clear_func(places, place_clear);
    return places;
}

/* Names come in order, so a place that is there already is the last. */
static void add_place(GArray *places, const char *name, unsigned parts, unsigned cases)
{
    size_t length = name_prefix(name, parts);
    Place *last = places->len ? &g_array_index(places, Place, places->len - 1) : NULL;
    if (last && strncmp(last->name, name, length) == 0 && !last->name[length])
        last->cases += cases;
    else
        g_array_append_vals(places, &(Place){ g_strndup(name, length), cases }, 1);
}

static Gap *gap_for(Finder *finder, const Column *column, const Result *result, bool everywhere)
{
    Mark mark = mark_of(result);
    g_string_assign(finder->key, column->backend);
    g_string_append_c(finder->key, everywhere ? '\1' : '\2');
    size_t cause_start = finder->key->len;
    append_cause(finder, result, mark);
    Gap *gap = g_hash_table_lookup(finder->by_key, finder->key->str);
    if (gap)
        return gap;
    gap = g_new(Gap, 1);
    *gap = (Gap){
        .id = finder->gaps.all->len + 1,
        .backend = column->backend,
        .cause = g_strdup(finder->key->str + cause_start),
        .mark = mark,
        .everywhere = everywhere,
        .shares = g_new0(Share, finder->matrix->width),
        .places = places_new(),
    };
    g_ptr_array_add(finder->gaps.all, gap);
    g_hash_table_insert(finder->by_key, g_strdup(finder->key->str), gap);
    return gap;
}

static void count_case(Gap *gap, const Matrix *matrix, unsigned row)
{
    gap->cases++;
    add_place(gap->places, matrix->names->pdata[row], 2, 1);
    for (unsigned i = 0; i < matrix->width && !gap->everywhere; i++)
        gap->shares[i].has +=
            (kinds[gap->mark].better >> mark_of(matrix->columns[i].cells[row])) & 1;
}

static void find_in_row(Finder *finder, unsigned row, GPtrArray *counted)
{
    const Matrix *matrix = finder->matrix;
    unsigned present = 0;
    for (unsigned i = 0; i < matrix->width; i++)
        present |= BIT(mark_of(matrix->columns[i].cells[row]));
    g_ptr_array_set_size(counted, 0);
    for (unsigned i = 0; i < matrix->width; i++) {
        const Result *result = matrix->columns[i].cells[row];
        Mark mark = mark_of(result);
        bool everywhere = !(present & kinds[mark].better);
        /* Most emulated cases are so by design, and no device could do better. A mistake in a case
         * file is no gap of any device. */
        if (!kinds[mark].better || (mark == MARK_EMULATED && everywhere) || result->bad_case)
            continue;
        Gap *gap = gap_for(finder, &matrix->columns[i], result, everywhere);
        finder->gaps.ids[i][row] = gap->id;
        if (gap->shares[i].lacks++ == 0)
            gap->shares[i].reason = result->reason;
        if (!g_ptr_array_find(counted, gap, NULL)) {
            g_ptr_array_add(counted, gap);
            count_case(gap, matrix, row);
        }
    }
}

static int compare_places(const void *a, const void *b)
{
    const Place *first = a, *second = b;
    if (first->cases != second->cases)
        return first->cases > second->cases ? -1 : 1;
    return strcmp(first->name, second->name);
}

static void settle_places(Gap *gap)
{
    GArray *suites = places_new();
    for (unsigned i = 0; i < gap->places->len; i++) {
        const Place *place = &g_array_index(gap->places, Place, i);
        add_place(suites, place->name, 1, place->cases);
    }
    /* The operators of a missing builtin are the news; those of a missing type are not. */
    bool is_broad = gap->mark == MARK_UNSUPPORTED && gap->places->len > FEW_OPERATORS &&
                    !g_str_has_suffix(gap->cause, " builtins");
    g_array_unref(is_broad ? gap->places : suites);
    if (is_broad)
        gap->places = suites;
    g_array_sort(gap->places, compare_places);
}

static int compare_gaps(const void *a, const void *b)
{
    const Gap *first = *(Gap *const *)a, *second = *(Gap *const *)b;
    int order = strcmp(first->backend, second->backend);
    if (order || first->everywhere != second->everywhere)
        return order ? order : first->everywhere - second->everywhere;
    return compare_places(&(Place){ first->cause, first->cases },
                          &(Place){ second->cause, second->cases });
}

static void gap_free(void *data)
{
    Gap *gap = data;
    g_free(gap->cause);
    g_free(gap->shares);
    g_array_unref(gap->places);
    g_free(gap);
}

Gaps gaps_of(const Matrix *matrix)
{
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    Gaps gaps = { g_ptr_array_new_with_free_func(gap_free), g_new0(unsigned *, matrix->width + 1) };
    Finder finder = { matrix, gaps, .causes = causes, .by_key = by_key, .key = key };
    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
        finder.patterns[i] = g_regex_new(wordings[i].pattern, 0, 0, NULL);
    for (unsigned i = 0; i < matrix->width; i++)
        gaps.ids[i] = g_new0(unsigned, matrix->names->len + 1);

    for (unsigned row = 0; row < matrix->names->len; row++)
        find_in_row(&finder, row, counted);
    for (unsigned i = 0; i < gaps.all->len; i++)
        settle_places(gaps.all->pdata[i]);
    g_ptr_array_sort(gaps.all, compare_gaps);
    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
        g_regex_unref(finder.patterns[i]);
    return gaps;
}

void gaps_clear(Gaps *gaps)
{
    g_ptr_array_unref(gaps->all);
    for (unsigned **ids = gaps->ids; *ids; ids++)
        g_free(*ids);
    g_free(gaps->ids);
}
