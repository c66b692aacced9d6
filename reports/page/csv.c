/* matrix.csv and errors.csv, for spreadsheets. */
#include "reports/page/page.h"

#include "reports/journal/skip_cause.h"
#include "reports/journal/weak_pass.h"
#include "reports/page/accuracy.h"

static bool is_plain(const char *text)
{
    const char *at = text;
    while (g_ascii_isprint(*at) && *at != '"' && *at != ',' && *at != ';')
        at++;
    return !*at && (!*text || g_ascii_isalnum(*text));
}

/* Appends a field and its comma. A spreadsheet runs a field that starts like a formula, quoted or
 * not, unless an apostrophe comes first. In some locales it also splits at semicolons. */
static void field(GString *csv, const char *text)
{
    if (is_plain(text)) {
        g_string_append_c(g_string_append(csv, text), ',');
        return;
    }
    g_autofree char *clean = g_strdelimit(text_clean(text, -1), "\n\t", ' ');
    const char *quote = strpbrk(clean, "\",;") ? "\"" : "", *start = clean + strspn(clean, " ");
    g_string_append(csv, quote);
    if (*start && strchr("=+-@", *start))
        g_string_append_c(csv, '\'');
    for (const char *at = clean; *at; at++) {
        if (*at == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *at);
    }
    g_string_append_c(g_string_append(csv, quote), ',');
}

static void name_fields(GString *csv, const char *name, unsigned first, unsigned last)
{
    for (unsigned i = first; i <= last; i++) {
        g_autofree char *part = name_part(name, i);
        field(csv, part);
    }
}

static void reason_field(GString *csv, const CaseSummary *result)
{
    g_autofree char *weakness = result ? weak_pass_text(result) : NULL;
    field(csv, weakness ? weakness : result ? result->reason : "");
}

static void skip_field(GString *csv, const CaseSummary *result)
{
    field(csv, result && result->status == STATUS_SKIP ? skip_kind_texts[result->skip_kind] : "");
}

static void titles(GString *csv, const ResultMatrix *matrix, const char *suffix)
{
    for (unsigned i = 0; i < matrix->width; i++) {
        g_autofree char *title = g_strconcat(matrix->columns[i].id, suffix, NULL);
        field(csv, title);
    }
}

static void end_row(GString *csv)
{
    csv->str[csv->len - 1] = '\n';
}

char *matrix_render(const Journal *journal)
{
    g_auto(ResultMatrix) matrix = matrix_of(journal);
    GString *csv = g_string_new("case,suite,operator,type,");
    titles(csv, &matrix, "");
    titles(csv, &matrix, " reason");
    titles(csv, &matrix, " skip");
    end_row(csv);
    for (unsigned row = 0; row < matrix.names->len; row++) {
        field(csv, matrix.names->pdata[row]);
        name_fields(csv, matrix.names->pdata[row], 0, 2);
        for (unsigned i = 0; i < matrix.width; i++)
            field(csv, mark_word(matrix.columns[i].cells[row]));
        for (unsigned i = 0; i < matrix.width; i++)
            reason_field(csv, matrix.columns[i].cells[row]);
        for (unsigned i = 0; i < matrix.width; i++)
            skip_field(csv, matrix.columns[i].cells[row]);
        end_row(csv);
    }
    return g_string_free(csv, false);
}

static void append_peak(GString *csv, const FunctionAccuracy *accuracy, const MatrixColumn *column,
                        AccuracyPeak peak)
{
    const CaseSummary *worst = column->cells[peak.worst];
    if (mark_of(worst) > MARK_RIGHT)
        return;
    const CaseSummary *largest = peak.largest < 0 ? NULL : column->cells[peak.largest];
    g_autoptr(CaseRecord) record =
        largest && largest->has_details && largest->max_ulp > 0 ? summary_record(largest) : NULL;
    const MismatchRecord *value = record ? record->largest : NULL;
    char ulps[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (largest)
        g_ascii_formatd(ulps, sizeof ulps, "%.6g", largest->max_ulp);

    g_autofree char *weakness = weak_pass_text(worst);
    name_fields(csv, accuracy->name, 1, 2);
    const char *const fields[] = {
        accuracy->emulated ? "yes" : "no", column->id,           ulps,
        value ? value->bound : "",         mark_word(worst),     value ? value->what : "",
        (largest ? largest : worst)->name, column->device->name, column->device->driver_version,
        weakness ? weakness : "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        field(csv, fields[i]);
    end_row(csv);
}

char *errors_render(const Journal *journal)
{
    g_auto(ResultMatrix) matrix = matrix_of(journal);
    g_autoptr(GPtrArray) accuracies = accuracies_of(&matrix);
    GString *csv = g_string_new(
        "function,type,emulated,device,max_ulp,bound,result,at,case,device_name,driver_version,"
        "note\n");
    for (unsigned k = 0; k < accuracies->len; k++) {
        const FunctionAccuracy *accuracy = accuracies->pdata[k];
        for (unsigned i = 0; i < matrix.width; i++)
            append_peak(csv, accuracy, &matrix.columns[i], accuracy->peaks[i]);
    }
    return g_string_free(csv, false);
}
