/* report.html: the page's own files, with the run as JSON. The types are in data.js. */
#include "reports/page/page.h"

#include "reports/page/causes.h"
#include "reports/page/evidence.h"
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
    LEAST_EVIDENCE_BYTES = 8000000, /* for a run whose matrix alone fills the page */
    MOST_PLACES = 40,
    MOST_FAULTS = 100,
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

static void pack_records(GString *json, const char *key, const GPtrArray *records)
{
    g_string_append_printf(json, "\"%s\":[", key);
    for (unsigned i = 0; i < MIN(records->len, MOST_FAULTS); i++) {
        const json_t *record = records->pdata[i];
        const char *name = record_text(record, "name");
        pack_value(json, json_pack("{so so so so}", "name",
                                   text_json(*name ? name : record_text(record, "backend")), "file",
                                   text_json(record_text(record, "file")), "reason",
                                   text_json(record_text(record, "reason")), "log",
                                   text_json(record_text(record, "log"))));
        g_string_append_c(json, ',');
    }
    pack_close(json, "],");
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

static void pack_column(GString *json, const Column *column, const unsigned *gaps, unsigned height)
{
    g_string_append(json, "{\"about\":");
    json_t *about = column->record ? cleaned(column->record) : json_object();
    json_object_set_new(about, "id", text_json(column->id));
    json_object_set_new(about, "backend", json_string(column->backend));
    json_object_set_new(about, "hasBaseline", json_boolean(column->has_baseline));
    pack_value(json, about);
    g_string_append(json, ",\"marks\":\"");
    for (unsigned row = 0; row < height; row++) {
        const Result *result = column->cells[row];
        g_string_append_c(json, (char)((result && result->emulated ? 'A' : 'a') + mark_of(result)));
    }
    g_string_append(json, "\",\"standings\":\"");
    for (unsigned row = 0; row < height; row++)
        g_string_append_c(json, (char)('a' + (column->cells[row] ? column->cells[row]->standing
                                                                 : STANDING_CLEAN)));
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
        const Share *share = &gap->shares[i];
        if (share->lacks || share->has)
            json_array_append_new(shares, json_pack("{si si si so}", "column", i, "lacks",
                                                    share->lacks, "has", share->has, "reason",
                                                    text_json(share->lacks ? share->reason : "")));
    }
    for (unsigned i = 0; i < MIN(gap->places->len, MOST_PLACES); i++) {
        const Place *place = &g_array_index(gap->places, Place, i);
        json_array_append_new(places, json_pack("[o i]", text_json(place->name), place->cases));
    }
    return json_pack("{si ss ss si sb si so so si}", "id", gap->id, "backend", gap->backend,
                     "cause", gap->cause, "mark", gap->mark, "everywhere", gap->everywhere, "cases",
                     gap->cases, "shares", shares, "places", places, "placeCount",
                     gap->places->len);
}

static void pack_accuracy(GString *json, const Matrix *matrix, const Accuracy *accuracy)
{
    g_string_append_printf(json, "[%d,", accuracy->emulated);
    for (unsigned i = 0; i < matrix->width; i++) {
        Peak peak = accuracy->peaks[i];
        char ulps[G_ASCII_DTOSTR_BUF_SIZE] = "0";
        if (peak.largest >= 0)
            g_ascii_formatd(ulps, sizeof ulps, "%.6g",
                            matrix->columns[i].cells[peak.largest]->max_ulp);
        g_string_append_printf(json, "%d,%d,%s,", peak.worst, peak.largest, ulps);
    }
    pack_close(json, "],");
}

/* Leaves the object open. */
static void pack_overview(GString *json, const Matrix *matrix, const Gaps *gaps,
                          const GPtrArray *accuracies)
{
    const Run *run = matrix->run;
    g_string_append_printf(json, "{\"complete\":%s,\"unrun\":%u,\"faultCount\":%u,\"header\":",
                           run->complete ? "true" : "false", run->unrun->len, run->faults->len);
    pack_value(json, cleaned(run->header));
    g_string_append_c(json, ',');
    pack_records(json, "faults", run->faults);
    pack_records(json, "absent", run->absent);
    pack_texts(json, "marks", mark_names, MARK_COUNT);
    pack_texts(json, "standings", standing_names, STANDING_COUNT);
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

char *html_render(const Run *run)
{
    g_auto(Matrix) matrix = matrix_of(run);
    g_auto(Gaps) gaps = gaps_of(&matrix);
    g_autoptr(GPtrArray) accuracies = accuracies_of(&matrix);
    g_autoptr(GString) overview = g_string_new(NULL);
    g_autoptr(GString) evidence = g_string_new(NULL);
    pack_overview(overview, &matrix, &gaps, accuracies);
    size_t room = PAGE_BYTES - MIN(overview->len, PAGE_BYTES - LEAST_EVIDENCE_BYTES);
    LeftOut left_out = site_pack(evidence, &matrix, accuracies, room);
    g_string_append_printf(overview, "\"leftOut\":{\"findings\":%u,\"others\":%u,\"plots\":%u}}",
                           left_out.findings, left_out.others, left_out.plots);
    g_autofree char *markdown = gaps_markdown(&matrix, &gaps);
    g_autofree char *plain = g_markup_escape_text(markdown, -1);

    /* In the frame's order. Only the frame is searched, so the data cannot pose as a slot. */
    const char *const slots[][2] = {
        { "/* style */", style },
        { "<!-- gaps -->", plain },
        { "/* overview */", overview->str },
        { "/* evidence */", evidence->str },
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
