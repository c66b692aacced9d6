#include "reports/page/matrix.h"

#include "reports/journal/weak_pass.h"

const char *const mark_names[MARK_COUNT] = {
    "crashed",  "wrong",       "error",      "deviating",  "weak",       "emulated", "right",
    "compiled", "unsupported", "not in api", "turned off", "untestable", "not run",
};

static Mark mark_of_skip(const CaseSummary *skip)
{
    switch (skip->skip_kind) {
    case SKIP_API:
        return MARK_NOT_IN_API;
    case SKIP_DEVICE:
        return MARK_UNSUPPORTED;
    case SKIP_HARNESS:
        return MARK_UNTESTABLE;
    default:
        return skip->skip_cause == SKIP_TYPE || skip->skip_cause == SKIP_FEATURE ? MARK_TURNED_OFF
                                                                                 : MARK_NOT_RUN;
    }
}

Mark mark_of(const CaseSummary *result)
{
    if (!result)
        return MARK_NOT_RUN;
    switch (result->status) {
    case STATUS_PASS:
        if (result->deviates)
            return MARK_DEVIATING;
        return is_weak_pass(result) ? MARK_WEAK : result->emulated ? MARK_EMULATED : MARK_RIGHT;
    case STATUS_FAIL:
        return MARK_WRONG;
    case STATUS_SKIP:
        return mark_of_skip(result);
    case STATUS_COMPILED:
        return MARK_COMPILED;
    case STATUS_CRASH:
    case STATUS_TIMEOUT:
        return MARK_CRASHED;
    default:
        return MARK_ERROR;
    }
}

const char *mark_word(const CaseSummary *result)
{
    if (result && result->status == STATUS_SKIP && result->skip_cause != SKIP_LISTED)
        return mark_names[MARK_UNSUPPORTED];
    Mark mark = mark_of(result);
    return mark_names[mark != MARK_WEAK ? mark : result->emulated ? MARK_EMULATED : MARK_RIGHT];
}

/* Returns a set's texts in order, and maps each to its place. */
static GPtrArray *number_texts(GHashTable *set)
{
    GPtrArray *texts = g_ptr_array_sized_new(g_hash_table_size(set));
    GHashTableIter each;
    g_hash_table_iter_init(&each, set);
    for (void *text; g_hash_table_iter_next(&each, &text, NULL);)
        g_ptr_array_add(texts, text);
    g_ptr_array_sort(texts, text_compare);
    for (unsigned i = 0; i < texts->len; i++)
        g_hash_table_insert(set, texts->pdata[i], GUINT_TO_POINTER(i));
    return texts;
}

static MatrixColumn column_new(const Journal *journal, const char *id, unsigned height)
{
    const DeviceRecord *known = journal_device(journal, id);
    DeviceRecord *device = known ? record_copy(known) : device_record_named(id, NULL);
    const char *backend = device->backend;
    return (MatrixColumn){
        .id = id,
        .backend = *backend ? text_clean(backend, -1) : g_strndup(id, strcspn(id, "-")),
        .device = device,
        .cells = g_new0(const CaseSummary *, height),
        .has_baseline = *journal_header_of(journal, device)->baseline != '\0',
    };
}

ResultMatrix matrix_of(const Journal *journal)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < journal->devices->len; i++)
        g_hash_table_add(columns, (char *)journal_device_at(journal, i)->id);
    for (unsigned i = 0; i < journal->results->len; i++) {
        g_hash_table_add(rows, (char *)journal_result(journal, i)->name);
        g_hash_table_add(columns, (char *)journal_result(journal, i)->device);
    }
    for (unsigned i = 0; i < journal->missing->len; i++) {
        g_hash_table_add(rows, (char *)g_array_index(journal->missing, CaseKey, i).name);
        g_hash_table_add(columns, (char *)g_array_index(journal->missing, CaseKey, i).device);
    }

    g_autoptr(GPtrArray) ids = number_texts(columns);
    /* The spare column keeps the array from being NULL when there is no device. */
    ResultMatrix matrix = { journal, number_texts(rows), g_new0(MatrixColumn, ids->len + 1),
                            ids->len };

    for (unsigned i = 0; i < ids->len; i++) {
        matrix.columns[i] = column_new(journal, ids->pdata[i], matrix.names->len);
        g_hash_table_insert(columns, ids->pdata[i], &matrix.columns[i]);
    }
    for (unsigned i = 0; i < journal->results->len; i++) {
        const CaseSummary *result = journal_result(journal, i);
        MatrixColumn *column = g_hash_table_lookup(columns, result->device);
        unsigned row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, result->name));
        const CaseSummary **cell = &column->cells[row];
        /* If a case has two results, the worse one is shown. */
        if (!*cell || mark_of(result) < mark_of(*cell))
            *cell = result;
        /* These verdicts show that there was a baseline, even if the header names none. */
        column->has_baseline |=
            result->verdict >= BASELINE_KNOWN_FAILURE && result->verdict <= BASELINE_FIXED;
    }
    for (unsigned i = 0; i < matrix.width; i++)
        matrix.has_baseline |= matrix.columns[i].has_baseline;
    return matrix;
}

void matrix_clear(ResultMatrix *matrix)
{
    for (unsigned i = 0; i < matrix->width; i++) {
        g_free(matrix->columns[i].backend);
        g_free(matrix->columns[i].cells);
        record_free(matrix->columns[i].device);
    }
    g_free(matrix->columns);
    g_ptr_array_unref(matrix->names);
}

size_t name_prefix(const char *name, unsigned parts)
{
    size_t length = strcspn(name, ".");
    while (--parts && name[length])
        length += 1 + strcspn(name + length + 1, ".");
    return length;
}

char *name_part(const char *name, unsigned index)
{
    const char *start = index ? name + name_prefix(name, index) : name;
    start += index && *start;
    return g_strndup(start, strcspn(start, "."));
}

unsigned matrix_span(const ResultMatrix *matrix, unsigned first, unsigned parts)
{
    char **names = (char **)matrix->names->pdata;
    size_t length = name_prefix(names[first], parts);
    unsigned end = first + 1;
    while (end < matrix->names->len && name_prefix(names[end], parts) == length &&
           memcmp(names[end], names[first], length) == 0)
        end++;
    return end;
}
