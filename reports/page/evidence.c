#include "reports/page/evidence.h"

#include "reports/journal/weak_pass.h"
#include "reports/page/packing.h"

typedef struct {
    const Matrix *matrix;
    GString *json;
    Pool pool;
    LeftOut left_out;
} Packer;

static size_t bytes_used(const Packer *packer)
{
    return packer->json->len + packer->pool.json->len;
}

static void pack_line(Packer *packer, char kind, unsigned column, unsigned row, json_t *value)
{
    g_string_append_printf(packer->json, "%c%u:%u ", kind, column, row);
    pack_value(packer->json, value);
    g_string_append_c(packer->json, '\n');
}

/* One number for each cell: the values judged if it passed, else its reason's place in the pool. */
static void pack_notes(Packer *packer, size_t pool_limit)
{
    g_string_append(packer->json, "notes [");
    for (unsigned i = 0; i < packer->matrix->width; i++) {
        g_string_append_c(packer->json, '[');
        for (unsigned row = 0; row < packer->matrix->names->len; row++) {
            const Result *result = packer->matrix->columns[i].cells[row];
            guint64 note = 0;
            if (result && result->status == STATUS_PASS)
                note = result->checked;
            else if (result && (packer->pool.json->len < pool_limit ||
                                g_hash_table_contains(packer->pool.numbers, result->reason)))
                note = pool_add(&packer->pool, result->reason);
            char digits[24];
            g_snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT ",", note);
            g_string_append(packer->json, digits);
        }
        pack_close(packer->json, "],");
    }
    pack_close(packer->json, "]\n");
}

static json_t *number_at(const json_t *record, const char *key)
{
    json_t *number = json_object_get(record, key);
    return json_is_number(number) ? json_incref(number) : NULL;
}

static json_t *example_of(Pool *pool, const json_t *example)
{
    if (!json_is_object(example))
        return NULL;
    return json_pack(
        "[o o o o o i i o?]", text_json(record_text(example, "what")),
        text_json(record_text(example, "inputs")), text_json(record_text(example, "got")),
        text_json(record_text(example, "exact")), text_json(record_text(example, "allowed")),
        pool_add(pool, record_text(example, "bound")),
        pool_add(pool, record_text(example, "clause")), number_at(example, "ulp"));
}

static json_t *examples_of(Pool *pool, const json_t *examples)
{
    json_t *packed = json_array_size(examples) ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(examples); i++)
        json_array_append_new(packed, example_of(pool, json_array_get(examples, i)));
    return packed;
}

/* Jansson sets nothing for a NULL value, so only what the record has is kept. */
static json_t *detail_of(Pool *pool, const Result *result)
{
    static const char *const numbers[] = { "checked", "undefined", "deviates" };
    static const char *const flags[] = { "only_in_batch", "partial" };
    static const struct {
        const char *key, *separator;
    } texts[] = {
        { "kernel", "\n" }, { "log", "\n" },    { "again", " -" },    { "repro", " -" },
        { "range", "\n" },  { "reason", "\n" }, { "contract", "\n" },
    };
    g_autoptr(json_t) record = run_record(result);
    g_autofree char *standing = standing_text(record);
    json_t *detail = json_pack("{so* so* so* so*}", "standing",
                               pool_add_pieces(pool, standing ? standing : "", "\n"), "worst",
                               examples_of(pool, json_object_get(record, "worst")), "deviating",
                               examples_of(pool, json_object_get(record, "deviating")), "largest",
                               example_of(pool, json_object_get(record, "largest")));
    g_autofree char *weakness = weak_pass_text(result);
    json_object_set_new(detail, "weakness", pool_add_pieces(pool, weakness ? weakness : "", "\n"));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(detail, numbers[i], number_at(record, numbers[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (json_is_true(json_object_get(record, flags[i])))
            json_object_set_new(detail, flags[i], json_true());
    }
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_object_set_new(
            detail, texts[i].key,
            pool_add_pieces(pool, record_text(record, texts[i].key), texts[i].separator));
    return detail;
}

typedef enum { RANK_UNEXPECTED, RANK_BAD, RANK_DEVIATING, RANK_WEAK, RANK_OTHER, RANK_NONE } Rank;

static Rank rank_of(const Result *result)
{
    if (!result)
        return RANK_NONE;
    if (result->unexpected)
        return RANK_UNEXPECTED;
    if (result->standing != STANDING_CLEAN)
        return RANK_BAD;
    if (result->deviates && result->has_details)
        return RANK_DEVIATING;
    if (is_weak_pass(result))
        return RANK_WEAK;
    return result->has_details || result->partial ? RANK_OTHER : RANK_NONE;
}

static void pack_detail(Packer *packer, unsigned column, unsigned row, Rank rank, size_t limit)
{
    if (bytes_used(packer) >= limit) {
        *(rank == RANK_OTHER ? &packer->left_out.others : &packer->left_out.findings) += 1;
        return;
    }
    pack_line(packer, 'd', column, row,
              detail_of(&packer->pool, packer->matrix->columns[column].cells[row]));
}

/* Takes either the first case of this rank for each operator, type and device, or the rest. With
 * the first ones taken first, a cut spreads over every operator and device. */
static void pack_rank(Packer *packer, Rank rank, bool firsts, size_t limit)
{
    const Matrix *matrix = packer->matrix;
    for (unsigned first = 0, end; first < matrix->names->len; first = end) {
        end = matrix_span(matrix, first, 3);
        for (unsigned i = 0; i < matrix->width; i++) {
            for (unsigned row = first, seen = 0; row < end; row++) {
                if (rank_of(matrix->columns[i].cells[row]) == rank && (seen++ == 0) == firsts)
                    pack_detail(packer, i, row, rank, limit);
            }
        }
    }
}

static json_t *plot_of(Pool *pool, const Result *result)
{
    g_autoptr(json_t) record = run_record(result);
    const json_t *binades = json_object_get(record, "binades");
    json_t *errors = json_object_get(binades, "ulp");
    return json_pack(
        "{so* si so* so* sO* sO*}", "largest", example_of(pool, json_object_get(record, "largest")),
        "contract", pool_add(pool, record_text(record, "contract")), "exponent",
        number_at(binades, "exponent"), "width", number_at(binades, "width"), "ulp",
        json_is_array(errors) ? errors : NULL, "bound", json_object_get(binades, "bound"));
}

static void pack_plots(Packer *packer, const GPtrArray *accuracies, bool emulated, size_t limit)
{
    for (unsigned k = 0; k < accuracies->len; k++) {
        const Accuracy *accuracy = accuracies->pdata[k];
        /* A plot has all its devices or none. */
        bool fits = bytes_used(packer) < limit, is_missed = false;
        for (unsigned i = 0; i < packer->matrix->width && accuracy->emulated == emulated; i++) {
            int row = accuracy->peaks[i].largest;
            const Result *result = row < 0 ? NULL : packer->matrix->columns[i].cells[row];
            if (!result || !result->has_details || result->max_ulp == 0)
                continue;
            is_missed = !fits;
            if (fits)
                pack_line(packer, 'p', i, (unsigned)row, plot_of(&packer->pool, result));
        }
        packer->left_out.plots += is_missed;
    }
}

LeftOut site_pack(GString *json, const Matrix *matrix, const GPtrArray *accuracies, size_t room)
{
    Packer packer = { matrix, json, pool_new() };
    size_t limit = json->len + room;
    pack_notes(&packer, room / 8);
    /* However large the run, the notes leave room for its first findings. */
    limit = MAX(limit, bytes_used(&packer) + room / 2);

    size_t plot_limit = (bytes_used(&packer) + limit) / 2;
    pack_plots(&packer, accuracies, false, plot_limit);
    pack_plots(&packer, accuracies, true, plot_limit);
    for (Rank rank = 0; rank < RANK_NONE; rank++) {
        /* Where all is well, the largest errors are not worth a page that is twice the size. */
        if (rank == RANK_OTHER)
            limit = MIN(limit, bytes_used(&packer) + room / 6);
        pack_rank(&packer, rank, true, limit);
        pack_rank(&packer, rank, false, limit);
    }
    g_string_append(json, "texts [");
    g_string_append_len(json, packer.pool.json->str, (gssize)packer.pool.json->len);
    pack_close(json, "]");
    pool_clear(&packer.pool);
    return packer.left_out;
}
