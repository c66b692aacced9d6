/* report.html: the page's own files, with the run as JSON. The types are in data.js. */
#include "reports/page/page.h"

#include "reports/page/details.h"
#include "reports/page/gaps.h"
#include "reports/page/packing.h"

static const char frame[] = {
#include "reports/page/frame.inc"
};
static const char style[] = {
#include "reports/page/style.inc"
};
static const char script[] = {
#include "reports/page/script.inc"
};

enum {
    PAGE_BYTES = 18000000,
    LEAST_DETAIL_BYTES = 8000000, /* for a run whose matrix alone fills the page */
    MOST_PLACES = 40,
    MOST_NOTICES = 100,
};

/* A copy in which no text holds a control character. Jansson has already checked the UTF-8. */
static json_t *cleaned(const json_t *value)
{
    const char *key;
    size_t index;
    json_t *copy = json_copy((json_t *)value), *each;
    if (json_is_string(value)) {
        json_decref(copy);
        return text_json(json_string_value(value));
    }
    json_object_foreach((json_t *)value, key, each)
        json_object_set_new(copy, key, cleaned(each));
    json_array_foreach(value, index, each)
        json_array_set_new(copy, index, cleaned(each));
    return copy;
}

static json_t *notice(const char *name, const char *file, const char *reason, const char *log)
{
    return json_pack("{so so so so}", "name", text_json(name), "file", text_json(file), "reason",
                     text_json(reason), "log", text_json(log));
}

static void pack_notices(GString *json, const Journal *journal)
{
    json_t *errors = json_array(), *absent = json_array();
    for (unsigned i = 0; i < MIN(journal->run_errors->len, MOST_NOTICES); i++) {
        const RunError *error = journal->run_errors->pdata[i];
        json_array_append_new(
            errors, notice(error->name, error->file, error->result.reason, error->result.log));
    }
    for (unsigned i = 0; i < MIN(journal->absent->len, MOST_NOTICES); i++) {
        const AbsentRecord *driver = journal->absent->pdata[i];
        json_array_append_new(absent,
                              notice(driver->backend, driver->file, driver->reason, driver->log));
    }
    pack_value(g_string_append(json, ",\"faults\":"), errors);
    pack_value(g_string_append(json, ",\"absent\":"), absent);
    g_string_append_c(json, ',');
}

static void pack_texts(GString *json, const char *key, const char *const *texts, unsigned count)
{
    g_string_append_printf(json, "\"%s\":[", key);
    for (unsigned i = 0; i < count; i++) {
        pack_value(json, text_json(texts[i]));
        g_string_append_c(json, ',');
    }
    pack_close(json, "],");
}

static void pack_column(GString *json, const MatrixColumn *column, const unsigned *gaps,
                        unsigned height)
{
    g_string_append(json, "{\"about\":");
    g_autoptr(json_t) device = record_to_json(column->device);
    json_t *about = cleaned(device);
    json_object_set_new(about, "id", text_json(column->id));
    json_object_set_new(about, "backend", json_string(column->backend));
    json_object_set_new(about, "hasBaseline", json_boolean(column->has_baseline));
    pack_value(json, about);
    g_string_append(json, ",\"marks\":\"");
    for (unsigned row = 0; row < height; row++) {
        const CaseSummary *result = column->cells[row];
        g_string_append_c(json, (char)((result && result->emulated ? 'A' : 'a') + mark_of(result)));
    }
    g_string_append(json, "\",\"baselineVerdicts\":\"");
    for (unsigned row = 0; row < height; row++)
        g_string_append_c(json, (char)('a' + (column->cells[row] ? column->cells[row]->verdict
                                                                 : BASELINE_CLEAN)));
    g_string_append(json, "\",\"gaps\":[");
    for (unsigned row = 0; row < height; row++) {
        if (gaps[row])
            g_string_append_printf(json, "%u,", gaps[row]);
        else
            g_string_append(json, "0,");
    }
    pack_close(json, "]},");
}

static json_t *gap_json(const Gap *gap, unsigned width)
{
    json_t *shares = json_array(), *places = json_array();
    for (unsigned i = 0; i < width; i++) {
        const GapShare *share = &gap->shares[i];
        if (share->lacks || share->has)
            json_array_append_new(shares, json_pack("{si si si so}", "column", i, "lacks",
                                                    share->lacks, "has", share->has, "reason",
                                                    text_json(share->lacks ? share->reason : "")));
    }
    for (unsigned i = 0; i < MIN(gap->places->len, MOST_PLACES); i++) {
        const GapPlace *place = &g_array_index(gap->places, GapPlace, i);
        json_array_append_new(places, json_pack("[o i]", text_json(place->name), place->cases));
    }
    return json_pack("{si ss ss si sb si so so si}", "id", gap->id, "backend", gap->backend,
                     "cause", gap->cause, "mark", gap->mark, "everywhere", gap->everywhere, "cases",
                     gap->cases, "shares", shares, "places", places, "placeCount",
                     gap->places->len);
}

static void pack_accuracy(GString *json, const ResultMatrix *matrix,
                          const FunctionAccuracy *accuracy)
{
    g_string_append_printf(json, "[%d,", accuracy->emulated);
    for (unsigned i = 0; i < matrix->width; i++) {
        AccuracyPeak peak = accuracy->peaks[i];
        char ulps[G_ASCII_DTOSTR_BUF_SIZE] = "0";
        if (peak.largest >= 0)
            g_ascii_formatd(ulps, sizeof ulps, "%.6g",
                            matrix->columns[i].cells[peak.largest]->max_ulp);
        g_string_append_printf(json, "%d,%d,%s,", peak.worst, peak.largest, ulps);
    }
    pack_close(json, "],");
}

/* Leaves out the object's closing brace. */
static void pack_overview(GString *json, const ResultMatrix *matrix, const Gaps *gaps,
                          const GPtrArray *accuracies)
{
    const Journal *journal = matrix->journal;
    g_string_append_printf(json, "{\"complete\":%s,\"unrun\":%u,\"faultCount\":%u,\"header\":",
                           journal->complete ? "true" : "false", journal->missing->len,
                           journal->run_errors->len);
    g_autoptr(json_t) header = record_to_json(journal->header);
    pack_value(json, cleaned(header));
    pack_notices(json, journal);
    pack_texts(json, "marks", mark_names, MARK_COUNT);
    pack_texts(json, "baselineVerdicts", baseline_verdict_names, BASELINE_VERDICT_COUNT);
    pack_texts(json, "names", (const char *const *)matrix->names->pdata, matrix->names->len);
    g_string_append(json, "\"columns\":[");
    for (unsigned i = 0; i < matrix->width; i++)
        pack_column(json, &matrix->columns[i], gaps->ids[i], matrix->names->len);
    pack_close(json, "],\"gaps\":[");
    for (unsigned i = 0; i < gaps->all->len; i++) {
        pack_value(json, gap_json(gaps->all->pdata[i], matrix->width));
        g_string_append_c(json, ',');
    }
    pack_close(json, "],\"accuracies\":[");
    for (unsigned i = 0; i < accuracies->len; i++)
        pack_accuracy(json, matrix, accuracies->pdata[i]);
    pack_close(json, "],");
}

char *html_render(const Journal *journal)
{
    g_auto(ResultMatrix) matrix = matrix_of(journal);
    g_auto(Gaps) gaps = gaps_of(&matrix);
    g_autoptr(GPtrArray) accuracies = accuracies_of(&matrix);
    g_autoptr(GString) overview = g_string_new(NULL);
    g_autoptr(GString) details = g_string_new(NULL);
    pack_overview(overview, &matrix, &gaps, accuracies);
    size_t room = PAGE_BYTES - MIN(overview->len, PAGE_BYTES - LEAST_DETAIL_BYTES);
    LeftOut left_out = details_pack(details, &matrix, accuracies, room);
    g_string_append_printf(overview, "\"leftOut\":{\"findings\":%u,\"others\":%u,\"plots\":%u}}",
                           left_out.findings, left_out.others, left_out.plots);
    g_autofree char *markdown = gaps_markdown(&matrix, &gaps);
    g_autofree char *plain = g_markup_escape_text(markdown, -1);

    /* These are in the frame's order. Only the frame is searched for slots, so that text in the
     * data is never taken for one. */
    const char *const slots[][2] = {
        { "/* style */", style },
        { "<!-- gaps -->", plain },
        { "/* overview */", overview->str },
        { "/* details */", details->str },
        { "/* script */", script },
    };
    GString *page = g_string_new(NULL);
    const char *rest = frame;
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        const char *slot = strstr(rest, slots[i][0]);
        g_string_append(g_string_append_len(page, rest, slot - rest), slots[i][1]);
        rest = slot + strlen(slots[i][0]);
    }
    return g_string_free(g_string_append(page, rest), false);
}
