#include "reports/page/matrix.h"

#include "reports/journal/weak_pass.h"

const char *const mark_names[MARK_COUNT] = {
    "crashed",  "wrong", "error",    "deviating",   "weak",
    "emulated", "right", "compiled", "unsupported", "not run",
};

Mark mark_of(const Result *result)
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
        /* The user left it out, which says nothing of the device. */
        return result_is_listed_skip(result) ? MARK_NOT_RUN : MARK_UNSUPPORTED;
    case STATUS_COMPILED:
        return MARK_COMPILED;
    case STATUS_CRASH:
    case STATUS_TIMEOUT:
        return MARK_CRASHED;
    default:
        return MARK_ERROR;
    }
}

const char *mark_word(const Result *result)
{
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

static Column column_new(const Run *run, const char *id, unsigned height)
{
    const json_t *record = run_device(run, id);
    const char *backend = record_text(record, "backend");
    /* In a merged run, each device has the header of its own. */
    const json_t *header = json_object_get(record, "run");
    return (Column){
        .id = id,
        .backend = *backend ? text_clean(backend, -1) : g_strndup(id, strcspn(id, "-")),
        .record = record,
        .cells = g_new0(const Result *, height),
        .has_baseline = json_object_get(header ? header : run->header, "baseline") != NULL,
    };
}

Matrix matrix_of(const Run *run)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < run->devices->len; i++)
        g_hash_table_add(columns, (char *)record_text(run->devices->pdata[i], "id"));
    for (unsigned i = 0; i < run->results->len; i++) {
        g_hash_table_add(rows, (char *)run_result(run, i)->name);
        g_hash_table_add(columns, (char *)run_result(run, i)->device);
    }
    for (unsigned i = 0; i < run->unrun->len; i++) {
        g_hash_table_add(rows, (char *)g_array_index(run->unrun, Planned, i).name);
        g_hash_table_add(columns, (char *)g_array_index(run->unrun, Planned, i).device);
    }

    g_autoptr(GPtrArray) ids = number_texts(columns);
    /* With no device, the columns are still an array whose end can be reckoned. */
    Matrix matrix = { run, number_texts(rows), g_new0(Column, ids->len + 1), ids->len };

    for (unsigned i = 0; i < ids->len; i++) {
        matrix.columns[i] = column_new(run, ids->pdata[i], matrix.names->len);
        g_hash_table_insert(columns, ids->pdata[i], &matrix.columns[i]);
    }
    for (unsigned i = 0; i < run->results->len; i++) {
        const Result *result = run_result(run, i);
        Column *column = g_hash_table_lookup(columns, result->device);
        unsigned row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, result->name));
        const Result **cell = &column->cells[row];
        /* Of two results for one case, the better never hides the worse. */
        if (!*cell || mark_of(result) < mark_of(*cell))
            *cell = result;
        /* Only a baseline gives these, whatever the header says. */
        column->has_baseline |=
            result->standing >= STANDING_KNOWN_FAILURE && result->standing <= STANDING_FIXED;
    }
    for (unsigned i = 0; i < matrix.width; i++)
        matrix.has_baseline |= matrix.columns[i].has_baseline;
    return matrix;
}

void matrix_clear(Matrix *matrix)
{
    for (unsigned i = 0; i < matrix->width; i++) {
        g_free(matrix->columns[i].backend);
        g_free(matrix->columns[i].cells);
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

unsigned matrix_span(const Matrix *matrix, unsigned first, unsigned parts)
{
    char **names = (char **)matrix->names->pdata;
    size_t length = name_prefix(names[first], parts);
    unsigned end = first + 1;
    while (end < matrix->names->len && name_prefix(names[end], parts) == length &&
           memcmp(names[end], names[first], length) == 0)
        end++;
    return end;
}
