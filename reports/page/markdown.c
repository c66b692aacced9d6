/* gaps.md. It holds no time, host or path, so two runs that agree give the same file. */
#include "reports/page/page.h"

#include "reports/journal/skip_cause.h"
#include "reports/journal/weak_pass.h"
#include "reports/page/gaps.h"

enum {
    LONGEST_FILE = 60000, /* a comment on GitHub holds 65,536 characters */
    LONGEST_TEXT = 160,
    MOST_ITEMS = 12,
    MOST_NAMES = 4,
};

/* Appends text that shows as itself, on one line, and links to nothing and nobody. */
static void text(GString *page, const char *raw)
{
    g_autofree char *clean = g_strdelimit(text_clean(raw, -1), "\n\t", ' ');
    bool is_cut = g_utf8_strlen(clean, -1) > LONGEST_TEXT;
    const char *end = is_cut ? g_utf8_offset_to_pointer(clean, LONGEST_TEXT) : strchr(clean, 0);
    for (const char *at = clean; at < end; at++) {
        bool is_in_word = at > clean && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        bool starts_link = g_str_has_prefix(at, "://") ||
                           (at >= clean + 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0);
        if (strchr("<>&", *at))
            g_string_append(page, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else if (strchr("@#", *at)) /* a word joiner stops a mention, which an escape does not */
            g_string_append_printf(page, "\\%c&#8288;", *at);
        else if (strchr("\\`*[]|~$", *at) || (*at == '_' && !is_in_word) || starts_link)
            g_string_append_printf(page, "\\%c", *at);
        else
            g_string_append_c(page, *at);
    }
    g_string_append(page, is_cut ? "…" : "");
}

static void count(GString *page, const char *before, guint64 number, const char *after)
{
    g_autofree char *digits = text_count(number);
    g_string_append_printf(page, "%s%s%s", before, digits, after);
}

static void cases(GString *page, const char *before, guint64 number)
{
    count(page, before, number, number == 1 ? " case" : " cases");
}

typedef struct {
    unsigned marks[MARK_COUNT], verdicts[BASELINE_VERDICT_COUNT];
    unsigned asked, emulated, bad, weak;
    unsigned native;       /* tried as the API's own operation, whatever the result */
    unsigned native_right; /* of those, the ones that are legal, even if they deviate */
} DeviceTotals;

static DeviceTotals totals_of(const MatrixColumn *column, unsigned first, unsigned end)
{
    DeviceTotals totals = { 0 };
    for (unsigned row = first; row < end; row++) {
        const CaseSummary *result = column->cells[row];
        Mark mark = mark_of(result);
        totals.marks[mark]++;
        if (mark == MARK_NOT_RUN)
            continue;
        totals.verdicts[result->verdict]++;
        totals.asked += mark != MARK_UNTESTABLE;
        totals.bad += mark_is_bad(mark);
        totals.weak += is_weak_pass(result);
        if (mark > MARK_RIGHT)
            continue;
        *(result->emulated ? &totals.emulated : &totals.native) += 1;
        totals.native_right += !result->emulated && !mark_is_bad(mark);
    }
    return totals;
}

static void append_support(GString *page, const MatrixColumn *column, const DeviceTotals *totals)
{
    if (!totals->asked) {
        g_string_append(page, totals->marks[MARK_UNTESTABLE] ? " | not testable" : " | not run");
        return;
    }
    bool compiles = column->device->compile_only || totals->marks[MARK_COMPILED];
    count(page, " | ", compiles ? totals->marks[MARK_COMPILED] : totals->native, " of ");
    count(page, "", totals->asked, compiles ? " compiled" : "");
}

static void append_device(GString *page, const ResultMatrix *matrix, const MatrixColumn *column)
{
    DeviceTotals totals = totals_of(column, 0, matrix->names->len);
    g_string_append(page, "| ");
    text(page, column->id);
    g_string_append(page, " | ");
    text(page, column->device->name);
    g_string_append(page, ", ");
    text(page, column->device->driver_version);
    append_support(page, column, &totals);
    count(page, " | ", totals.native_right, "");
    count(page, " | ", totals.emulated, "");
    count(page, " | ", totals.marks[MARK_DEVIATING], "");
    count(page, " | ", totals.bad, " |");
    size_t start = page->len;
    for (BaselineVerdict verdict = BASELINE_NEW_FAILURE; verdict < BASELINE_VERDICT_COUNT;
         verdict++) {
        if (totals.verdicts[verdict] && (column->has_baseline || verdict != BASELINE_NEW_FAILURE)) {
            g_string_append_printf(page, "%s %s", page->len > start ? ";" : "",
                                   baseline_verdict_names[verdict]);
            count(page, ": ", totals.verdicts[verdict], "");
        }
    }
    if (page->len == start)
        g_string_append(page, column->has_baseline ? " nothing new" : " no baseline");
    count(page, " | ", totals.weak, "");
    count(page, " | ", totals.marks[MARK_NOT_IN_API], "");
    count(page, " | ", totals.marks[MARK_UNSUPPORTED], "");
    count(page, " | ", totals.marks[MARK_UNTESTABLE], " |\n");
}

static void append_rest(GString *page, unsigned total, unsigned shown)
{
    if (total > shown)
        count(page, "- and ", total - shown, " more, in " HTML_NAME "\n");
}

static void append_run_errors(GString *page, const Journal *journal, unsigned most)
{
    if (!journal->complete) {
        g_string_append(page, "\n**The run is incomplete");
        if (journal->missing->len)
            count(page, ": ", journal->missing->len,
                  journal->missing->len == 1 ? " planned result is missing"
                                             : " planned results are missing");
        g_string_append(page, ".**\n");
    }
    g_string_append(page, journal->run_errors->len ? "\n## Run errors\n\n" : "");
    for (unsigned i = 0; i < MIN(journal->run_errors->len, most); i++) {
        const RunError *error = journal->run_errors->pdata[i];
        g_string_append(page, "- Error in ");
        text(page, error->name);
        g_string_append(page, ": ");
        text(page, error->result.reason);
        g_string_append_c(page, '\n');
    }
    append_rest(page, journal->run_errors->len, most);
}

/* Lists the results that have this verdict, in one line for each operator, type and device. Returns
 * `total` plus the number of those lines, including any that `most` leaves out. */
static unsigned append_changes_of(GString *page, const ResultMatrix *matrix,
                                  BaselineVerdict verdict, unsigned total, unsigned most)
{
    for (const MatrixColumn *column = matrix->columns; column < matrix->columns + matrix->width;
         column++) {
        for (unsigned first = 0, end; first < matrix->names->len; first = end) {
            end = matrix_span(matrix, first, 3);
            const CaseSummary *result = NULL;
            unsigned variants = 0;
            for (unsigned row = first; row < end; row++) {
                if (column->cells[row] && column->cells[row]->verdict == verdict && !variants++)
                    result = column->cells[row];
            }
            if (!result || total++ >= most)
                continue;
            if (total == 1)
                g_string_append(page, matrix->has_baseline ? "\n## What is new\n\n"
                                                           : "\n## What went wrong\n\n");
            g_string_append_printf(page, "- `%s`", result->name);
            if (variants > 1)
                count(page, " and ", variants - 1, variants == 2 ? " variant" : " variants");
            g_string_append_printf(page, " on %s: %s", result->device, mark_word(result));
            if (is_weak_pass(result))
                g_string_append(page, ", a weak pass");
            if (result->bad_case)
                g_string_append(page, ", from a mistake in its case file");
            if (column->has_baseline || verdict != BASELINE_NEW_FAILURE)
                g_string_append_printf(page, " (%s)", baseline_verdict_names[verdict]);
            g_string_append_c(page, '\n');
        }
    }
    return total;
}

static void append_changes(GString *page, const ResultMatrix *matrix, unsigned most)
{
    static const BaselineVerdict news[] = { BASELINE_NEW_FAILURE, BASELINE_WORSE, BASELINE_LOST,
                                            BASELINE_FLAKE, BASELINE_FIXED };
    unsigned total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(news); i++)
        total = append_changes_of(page, matrix, news[i], total, most);
    append_rest(page, total, most);
}

static void append_suites(GString *page, const ResultMatrix *matrix)
{
    g_string_append(page, "\n## Native support by suite\n\n| Suite");
    for (unsigned i = 0; i < matrix->width; i++) {
        g_string_append(page, " | ");
        text(page, matrix->columns[i].id);
    }
    g_string_append(page, " |\n|---|");
    for (unsigned i = 0; i < matrix->width; i++)
        g_string_append(page, "--:|");
    for (unsigned first = 0, end; first < matrix->names->len; first = end) {
        end = matrix_span(matrix, first, 1);
        g_autofree char *suite = name_part(matrix->names->pdata[first], 0);
        g_string_append(page, "\n| ");
        text(page, suite);
        for (const MatrixColumn *column = matrix->columns; column < matrix->columns + matrix->width;
             column++) {
            DeviceTotals totals = totals_of(column, first, end);
            append_support(page, column, &totals);
            if (totals.bad)
                count(page, ", **", totals.bad, " failed**");
        }
        g_string_append(page, " |");
    }
    g_string_append_c(page, '\n');
}

static void append_more(GString *page, unsigned total)
{
    if (total > MOST_NAMES)
        count(page, " and ", total - MOST_NAMES, " more");
}

static void append_gap(GString *page, const ResultMatrix *matrix, const Gap *gap)
{
    g_string_append(page, "- **");
    text(page, gap->cause);
    cases(page, ": ", gap->cases);
    g_string_append(page, "**");
    const char *reason = "";
    unsigned devices = 0;
    for (unsigned i = 0; i < matrix->width; i++) {
        const GapShare *share = &gap->shares[i];
        if (!share->lacks || devices++ >= MOST_NAMES)
            continue;
        g_string_append(page, devices == 1 ? " on " : ", ");
        text(page, matrix->columns[i].id);
        if (share->lacks != gap->cases)
            count(page, " (", share->lacks, ")");
        reason = *reason ? reason : share->reason;
    }
    append_more(page, devices);
    for (unsigned i = 0; i < MIN(gap->places->len, MOST_NAMES); i++) {
        g_string_append(page, i ? ", " : "; in ");
        text(page, g_array_index(gap->places, GapPlace, i).name);
    }
    append_more(page, gap->places->len);
    /* A failure's reason has counts, which change with the seed and the depth. */
    if (mark_is_lack(gap->mark) && *reason && strcmp(reason, gap->cause) != 0) {
        g_string_append(page, " (");
        text(page, reason);
        g_string_append_c(page, ')');
    }
    if (gap->mark == MARK_NOT_IN_API || gap->mark == MARK_UNSUPPORTED)
        g_string_append_printf(
            page, "; %s", skip_kind_texts[gap->mark == MARK_NOT_IN_API ? SKIP_API : SKIP_DEVICE]);
    g_string_append(page, ".\n");
}

static void append_untestable(GString *page, const ResultMatrix *matrix, const Gaps *gaps,
                              unsigned most)
{
    unsigned total = 0;
    for (unsigned i = 0; i < gaps->all->len; i++) {
        const Gap *gap = gaps->all->pdata[i];
        if (gap->mark != MARK_UNTESTABLE || total++ >= most)
            continue;
        if (total == 1)
            g_string_append(page, "\n## What gpuconform cannot test\n\nThese are limits of "
                                  "gpuconform. They count neither for nor against a device.\n\n");
        append_gap(page, matrix, gap);
    }
    append_rest(page, total, most);
}

static void append_gaps(GString *page, const ResultMatrix *matrix, const Gaps *gaps,
                        const char *backend, bool everywhere, unsigned most)
{
    unsigned total = 0;
    for (unsigned i = 0; i < gaps->all->len; i++) {
        const Gap *gap = gaps->all->pdata[i];
        if (gap->mark == MARK_UNTESTABLE || gap->everywhere != everywhere ||
            strcmp(gap->backend, backend) != 0 || total++ >= most)
            continue;
        if (total == 1)
            g_string_append(page, everywhere ? "\nWhere no other device does better:\n\n"
                                             : "\nWhat it lacks that another device has:\n\n");
        append_gap(page, matrix, gap);
    }
    append_rest(page, total, most);
    if (!total && !everywhere && matrix->width > 1)
        g_string_append(page, "\nIn the cases that it ran, no other device does better.\n");
}

static GString *write_page(const ResultMatrix *matrix, const Gaps *gaps, unsigned most)
{
    GString *page = g_string_new("# Gaps\n\n");
    g_string_append(
        page, matrix->width
                  ? "| Device | Name and driver | Natively supported | Correct | Emulated "
                    "| Deviating | Failed | Against the baseline | Weak passes | Not in the API "
                    "| Not on this device | Not testable by gpuconform |\n"
                    "|---|---|--:|--:|--:|--:|--:|---|--:|--:|--:|--:|\n"
                  : "No device was found.\n");
    for (unsigned i = 0; i < matrix->width; i++)
        append_device(page, matrix, &matrix->columns[i]);
    append_run_errors(page, matrix->journal, most);
    append_changes(page, matrix, most);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < matrix->width; i++) {
        char *backend = matrix->columns[i].backend;
        if (!g_hash_table_add(seen, backend))
            continue;
        g_string_append(page, "\n## ");
        text(page, backend);
        g_string_append_c(page, '\n');
        append_gaps(page, matrix, gaps, backend, false, most);
        append_gaps(page, matrix, gaps, backend, true, matrix->width > 1 ? most / 2 : most);
    }
    append_untestable(page, matrix, gaps, most);
    if (matrix->names->len)
        append_suites(page, matrix);
    return page;
}

char *gaps_markdown(const ResultMatrix *matrix, const Gaps *gaps)
{
    GString *page = write_page(matrix, gaps, MOST_ITEMS);
    if (page->len > LONGEST_FILE) {
        g_string_free(page, true);
        page = write_page(matrix, gaps, MOST_ITEMS / 3);
    }
    if (page->len > LONGEST_FILE) {
        g_string_truncate(page, (size_t)(g_strrstr_len(page->str, LONGEST_FILE, "\n") - page->str));
        g_string_append(page, "\n\nThe rest is in " HTML_NAME ".\n");
    }
    return g_string_free(page, false);
}

char *gaps_render(const Journal *journal)
{
    g_auto(ResultMatrix) matrix = matrix_of(journal);
    g_auto(Gaps) gaps = gaps_of(&matrix);
    return gaps_markdown(&matrix, &gaps);
}
