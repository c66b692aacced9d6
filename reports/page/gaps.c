#include "reports/page/gaps.h"

#include "base/dtype.h"

#define BIT(mark) (1U << (mark))
enum { LEGAL = BIT(MARK_RIGHT) | BIT(MARK_EMULATED) | BIT(MARK_WEAK) | BIT(MARK_DEVIATING) };

/* A device with a wrong result still has the type or the builtin. */
enum { PRESENT = LEGAL | BIT(MARK_COMPILED) | BIT(MARK_WRONG) };

enum { FEW_OPERATORS = 8 };

/* The marks that can be gaps, and for each the marks with which another device does better. */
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
    [MARK_UNSUPPORTED] = { PRESENT },
    [MARK_NOT_IN_API] = { PRESENT },
    [MARK_TURNED_OFF] = { PRESENT },
};

/* The name of the gap that a skip belongs to. The skip's subject goes between the two parts. */
static const struct {
    const char *start, *end; /* `end` is NULL if the name has no subject */
} skip_gaps[SKIP_CAUSE_COUNT] = {
    [SKIP_TYPE] = { "no ", "" },
    [SKIP_FEATURE] = { "no ", "" },
    [SKIP_OPERATION] = { "missing ", " builtins" },
    [SKIP_LIMIT_NAME] = { "missing names for limits" },
    [SKIP_LANES] = { "no vectors of ", " lanes" },
    [SKIP_LANGUAGE] = { "no kernel in a language that it takes" },
    [SKIP_CONVERSION] = { "missing conversions" },
    [SKIP_SATURATION] = { "missing saturating conversions" },
    [SKIP_ROUNDING] = { "missing rounding modes" },
    [SKIP_ROOM] = { "too little room for ", "" },
    [SKIP_BUFFER_COUNT] = { "too few buffer bindings" },
    [SKIP_BUFFER_SIZE] = { "buffers too small" },
    [SKIP_GROUP_SIZE] = { "work-groups too small" },
};

typedef struct {
    const ResultMatrix *matrix;
    Gaps gaps;
    GHashTable *by_key;
    GString *key;
} GapFinder;

static void append_clean(GString *key, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    g_string_append(key, clean);
}

static void append_skip_cause(GString *key, const CaseSummary *result)
{
    const char *start = skip_gaps[result->skip_cause].start,
               *end = skip_gaps[result->skip_cause].end;
    if (!start || result->skip_kind == SKIP_HARNESS) {
        append_clean(key, *result->reason ? result->reason : "unsupported, with no reason given");
        return;
    }
    g_string_append(key, start);
    if (!end)
        return;
    /* A builtin that one integer type lacks is usually missing for all, so they share a gap. */
    Dtype type;
    bool is_integer = result->skip_cause == SKIP_OPERATION &&
                      dtype_from_name(result->skip_subject, &type) && !dtype_is_float(type) &&
                      type != DTYPE_BOOL;
    append_clean(key, is_integer ? "integer" : result->skip_subject);
    g_string_append(key, end);
}

static void append_cause(GString *key, const CaseSummary *result, Mark mark)
{
    if (result->status == STATUS_SKIP) {
        append_skip_cause(key, result);
        return;
    }
    g_string_append_c(g_string_append(key, kinds[mark].cause), ' ');
    g_string_append_len(key, result->name, (gssize)name_prefix(result->name, 1));
}

static void place_clear(void *place)
{
    g_free(((GapPlace *)place)->name);
}

static GArray *places_new(void)
{
    GArray *places = g_array_new(false, false, sizeof(GapPlace));
    g_array_set_clear_func(places, place_clear);
    return places;
}

/* The names come in order, so if the place exists already, it is the last one. */
static void add_place(GArray *places, const char *name, unsigned parts, unsigned cases)
{
    size_t length = name_prefix(name, parts);
    GapPlace *last = places->len ? &g_array_index(places, GapPlace, places->len - 1) : NULL;
    if (last && strncmp(last->name, name, length) == 0 && !last->name[length])
        last->cases += cases;
    else
        g_array_append_vals(places, &(GapPlace){ g_strndup(name, length), cases }, 1);
}

static Gap *gap_for(GapFinder *finder, const MatrixColumn *column, const CaseSummary *result,
                    bool everywhere)
{
    Mark mark = mark_of(result);
    g_string_assign(finder->key, column->backend);
    g_string_append_c(finder->key, everywhere ? '\1' : '\2');
    g_string_append_c(finder->key, (char)('a' + mark));
    size_t cause_start = finder->key->len;
    append_cause(finder->key, result, mark);
    Gap *gap = g_hash_table_lookup(finder->by_key, finder->key->str);
    if (gap)
        return gap;
    gap = g_new(Gap, 1);
    *gap = (Gap){
        .id = finder->gaps.all->len + 1,
        .backend = column->backend,
        .cause = g_strdup(finder->key->str + cause_start),
        .mark = mark,
        .skip_cause = result->skip_cause,
        .everywhere = everywhere,
        .shares = g_new0(GapShare, finder->matrix->width),
        .places = places_new(),
    };
    g_ptr_array_add(finder->gaps.all, gap);
    g_hash_table_insert(finder->by_key, g_strdup(finder->key->str), gap);
    return gap;
}

static void count_case(Gap *gap, const ResultMatrix *matrix, unsigned row)
{
    gap->cases++;
    add_place(gap->places, matrix->names->pdata[row], 2, 1);
    for (unsigned i = 0; i < matrix->width && !gap->everywhere; i++)
        gap->shares[i].has +=
            (kinds[gap->mark].better >> mark_of(matrix->columns[i].cells[row])) & 1;
}

static void find_in_row(GapFinder *finder, unsigned row, GPtrArray *counted)
{
    const ResultMatrix *matrix = finder->matrix;
    unsigned present = 0;
    for (unsigned i = 0; i < matrix->width; i++)
        present |= BIT(mark_of(matrix->columns[i].cells[row]));
    g_ptr_array_set_size(counted, 0);
    for (unsigned i = 0; i < matrix->width; i++) {
        const CaseSummary *result = matrix->columns[i].cells[row];
        Mark mark = mark_of(result);
        bool everywhere = !(present & kinds[mark].better);
        /* Most emulated cases are so by design, and no device could do better. A mistake in a case
         * file is no gap of any device. */
        if ((!kinds[mark].better && mark != MARK_UNTESTABLE) ||
            (mark == MARK_EMULATED && everywhere) || result->bad_case)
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
    const GapPlace *first = a, *second = b;
    if (first->cases != second->cases)
        return first->cases > second->cases ? -1 : 1;
    return strcmp(first->name, second->name);
}

static void sort_places(Gap *gap)
{
    GArray *suites = places_new();
    for (unsigned i = 0; i < gap->places->len; i++) {
        const GapPlace *place = &g_array_index(gap->places, GapPlace, i);
        add_place(suites, place->name, 1, place->cases);
    }
    /* A missing type affects nearly every operator, so its suites are listed instead. For missing
     * builtins the operators are what the reader wants to know. */
    bool is_broad = gap->mark >= MARK_UNSUPPORTED && gap->places->len > FEW_OPERATORS &&
                    gap->skip_cause != SKIP_OPERATION;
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
    order = compare_places(&(GapPlace){ first->cause, first->cases },
                           &(GapPlace){ second->cause, second->cases });
    return order ? order : (int)first->mark - (int)second->mark;
}

static void gap_free(void *data)
{
    Gap *gap = data;
    g_free(gap->cause);
    g_free(gap->shares);
    g_array_unref(gap->places);
    g_free(gap);
}

Gaps gaps_of(const ResultMatrix *matrix)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    Gaps gaps = { g_ptr_array_new_with_free_func(gap_free), g_new0(unsigned *, matrix->width + 1) };
    GapFinder finder = { matrix, gaps, by_key, key };
    for (unsigned i = 0; i < matrix->width; i++)
        gaps.ids[i] = g_new0(unsigned, matrix->names->len + 1);

    for (unsigned row = 0; row < matrix->names->len; row++)
        find_in_row(&finder, row, counted);
    for (unsigned i = 0; i < gaps.all->len; i++)
        sort_places(gaps.all->pdata[i]);
    g_ptr_array_sort(gaps.all, compare_gaps);
    return gaps;
}

void gaps_clear(Gaps *gaps)
{
    g_ptr_array_unref(gaps->all);
    for (unsigned **ids = gaps->ids; *ids; ids++)
        g_free(*ids);
    g_free(gaps->ids);
}
