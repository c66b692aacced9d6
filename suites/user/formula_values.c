#include "suites/user/formula_values.h"

#include "suites/user/dot_product.h"

/* The last precision still has bits left after cancelling the whole range of doubles three times.
 */
const mpfr_prec_t formula_precisions[FORMULA_PRECISIONS] = { 128, 512, 2048, 8192 };

enum { ELEMENTS_PER_REPORT = 256 };

/* Arrays of equal length, each of which is NULL until a thread has computed it. */
typedef struct {
    void **lines;
    size_t count, length;
    bool holds_balls; /* and not enclosures */
} LineTable;

/* What is kept of one ArrayCall at one precision. */
typedef struct {
    /* A line is one result, or for cumsum all the results along the axis. */
    LineTable results;
    LineTable rows, columns; /* of a product's operands */
} KeptCall;

struct FormulaCache {
    const UserCase *test;
    const GPtrArray *values;
    void (*on_progress)(void);
    GMutex lock;                           /* guards `calls` and `on_progress` */
    GHashTable *calls[FORMULA_PRECISIONS]; /* of KeptCall, by ArrayCall */
};

struct FormulaCursor {
    FormulaCache *cache;
    GHashTable *evaluators[FORMULA_PRECISIONS]; /* by UserFormula */
    unsigned evaluated;
};

static LineTable line_table_new(size_t count, size_t length, bool holds_balls)
{
    return (LineTable){ g_new0(void *, count), count, length, holds_balls };
}

static void line_table_clear(LineTable *table)
{
    for (size_t i = 0; i < table->count; i++) {
        for (size_t k = 0; table->lines[i] && !table->holds_balls && k < table->length; k++)
            enclosure_clear((Enclosure *)table->lines[i] + k);
        g_free(table->lines[i]);
    }
    g_free(table->lines);
}

static KeptCall *kept_call_new(const ArrayCall *call, unsigned level)
{
    KeptCall *kept = g_new0(KeptCall, 1);
    size_t length = call->function == ARRAY_CUMSUM ? call->length : 1;
    kept->results = line_table_new(shape_count(&call->shape) / length, length, false);
    for (unsigned k = 0; call->function == ARRAY_MATMUL && k < 2; k++)
        *(k ? &kept->columns : &kept->rows) = line_table_new(
            shape_count(&call->operands[k]->shape) / call->length, call->length, level == 0);
    return kept;
}

static void kept_call_free(void *data)
{
    KeptCall *kept = data;
    line_table_clear(&kept->results);
    line_table_clear(&kept->rows);
    line_table_clear(&kept->columns);
    g_free(kept);
}

FormulaCache *formula_cache_new(const UserCase *test, const GPtrArray *values,
                                void (*on_progress)(void))
{
    FormulaCache *cache = g_atomic_rc_box_new(FormulaCache);
    *cache = (FormulaCache){ test, values, on_progress };
    g_mutex_init(&cache->lock);
    for (unsigned level = 0; level < FORMULA_PRECISIONS; level++)
        cache->calls[level] = g_hash_table_new_full(NULL, NULL, NULL, kept_call_free);
    return cache;
}

FormulaCache *formula_cache_ref(FormulaCache *cache)
{
    return g_atomic_rc_box_acquire(cache);
}

static void cache_clear(void *data)
{
    FormulaCache *cache = data;
    for (unsigned level = 0; level < FORMULA_PRECISIONS; level++)
        g_hash_table_unref(cache->calls[level]);
    g_mutex_clear(&cache->lock);
}

void formula_cache_unref(FormulaCache *cache)
{
    g_atomic_rc_box_release_full(cache, cache_clear);
}

FormulaCursor *formula_cursor_new(FormulaCache *cache)
{
    FormulaCursor *cursor = g_new0(FormulaCursor, 1);
    cursor->cache = cache;
    for (unsigned level = 0; level < FORMULA_PRECISIONS; level++)
        cursor->evaluators[level] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)evaluator_free);
    return cursor;
}

void formula_cursor_free(FormulaCursor *cursor)
{
    for (unsigned level = 0; level < FORMULA_PRECISIONS; level++)
        g_hash_table_unref(cursor->evaluators[level]);
    g_free(cursor);
}

static FormulaEvaluator *evaluator_for(FormulaCursor *cursor, const UserFormula *formula,
                                       unsigned level)
{
    FormulaEvaluator *evaluator = g_hash_table_lookup(cursor->evaluators[level], formula);
    if (!evaluator) {
        evaluator = evaluator_new(formula, formula_precisions[level]);
        g_hash_table_insert(cursor->evaluators[level], (void *)formula, evaluator);
    }
    return evaluator;
}

static KeptCall *kept_call_for(FormulaCache *cache, const ArrayCall *call, unsigned level)
{
    g_mutex_lock(&cache->lock);
    KeptCall *kept = g_hash_table_lookup(cache->calls[level], call);
    if (!kept) {
        kept = kept_call_new(call, level);
        g_hash_table_insert(cache->calls[level], (void *)call, kept);
    }
    g_mutex_unlock(&cache->lock);
    return kept;
}

/* A function of whole arrays that is being computed. */
typedef struct {
    FormulaCursor *cursor;
    const ArrayCall *call;
    unsigned level;
    KeptCall *kept;
} CallJob;

static Enclosure *enclosures_new(const CallJob *job, size_t count)
{
    Enclosure *values = g_new(Enclosure, count);
    for (size_t i = 0; i < count; i++)
        enclosure_init(&values[i], formula_precisions[job->level]);
    return values;
}

/* A line runs along the reduced axis. Lines are numbered in the order of their first elements. */
static const Enclosure *term_at(const CallJob *job, unsigned operand, size_t line, size_t term)
{
    const ArrayCall *call = job->call;
    size_t stride = call->function == ARRAY_MATMUL && operand == 0 ? 1 : call->stride;
    return formula_value(job->cursor, call->operands[operand],
                         (line / stride * call->length + term) * stride + line % stride,
                         job->level);
}

/* Replaces `total` by the operation's result. One of the operands is `total` itself. */
static void accumulate(const CallJob *job, OperationId id, const Enclosure *const *operands,
                       Enclosure *total, Enclosure *spare)
{
    evaluator_apply(evaluator_for(job->cursor, job->call->operands[0], job->level), id, operands,
                    spare);
    enclosure_copy(total, spare);
}

static bool is_nan(const Enclosure *value)
{
    return !value->is_unknown && mpfr_nan_p(value->low);
}

static Enclosure *reduce_line(const CallJob *job, size_t line)
{
    ArrayFunction function = job->call->function;
    OperationId id = function == ARRAY_MAX ? OP_FMAX : function == ARRAY_MIN ? OP_FMIN : OP_ADD;
    Enclosure *results = enclosures_new(job, job->kept->results.length), *total = results, spare;
    enclosure_init(&spare, formula_precisions[job->level]);
    for (size_t i = 0; i < job->call->length; i++) {
        const Enclosure *term = term_at(job, 0, line, i), *before = total;
        total += function == ARRAY_CUMSUM && i;
        /* As in NumPy, a NaN is the result even of max and min. */
        if (!i || is_nan(term) || is_nan(before))
            enclosure_copy(total, !i || is_nan(term) ? term : before);
        else
            accumulate(job, id, (const Enclosure *[]){ before, term }, total, &spare);
    }
    if (function == ARRAY_MEAN) {
        Enclosure count;
        enclosure_init(&count, NUMBER_BITS);
        enclosure_set(&count, DTYPE_U64, job->call->length);
        accumulate(job, OP_DIV, (const Enclosure *[]){ total, &count }, total, &spare);
        enclosure_clear(&count);
    }
    enclosure_clear(&spare);
    return results;
}

/* A row of a product's first operand, or a column of its second. */
static const void *factors_at(const CallJob *job, unsigned operand, size_t line)
{
    const LineTable *table = operand ? &job->kept->columns : &job->kept->rows;
    if (g_once_init_enter(&table->lines[line])) {
        Ball *balls = table->holds_balls ? g_new(Ball, table->length) : NULL;
        Enclosure *values = balls ? NULL : enclosures_new(job, table->length);
        for (size_t i = 0; i < table->length; i++) {
            if (balls)
                balls[i] = ball_around(term_at(job, operand, line, i));
            else
                enclosure_copy(&values[i], term_at(job, operand, line, i));
        }
        g_once_init_leave(&table->lines[line], balls ? (void *)balls : values);
    }
    return table->lines[line];
}

/* The axes before an operand's last two. */
static Shape stack_of(const UserFormula *operand)
{
    Shape shape = operand->shape;
    shape.rank -= MIN(shape.rank, 2);
    return shape;
}

static void report_progress(FormulaCursor *cursor)
{
    FormulaCache *cache = cursor->cache;
    if (++cursor->evaluated % ELEMENTS_PER_REPORT || !cache->on_progress)
        return;
    g_mutex_lock(&cache->lock);
    cache->on_progress();
    g_mutex_unlock(&cache->lock);
}

static Enclosure *multiply(const CallJob *job, size_t index)
{
    const ArrayCall *call = job->call;
    Shape left = stack_of(call->operands[0]), right = stack_of(call->operands[1]), both = left;
    shape_broadcast(&both, &right);
    size_t rows = job->kept->rows.count / shape_count(&left), columns = call->stride;
    size_t matrix = index / columns / rows;
    const void *row = factors_at(
        job, 0, shape_source_index(&both, &left, matrix) * rows + index / columns % rows);
    const void *column =
        factors_at(job, 1, shape_source_index(&both, &right, matrix) * columns + index % columns);
    Enclosure *total = enclosures_new(job, 1), spare;
    if (job->kept->rows.holds_balls) {
        dot_product_enclose(total, row, column, call->length);
        return total;
    }
    enclosure_init(&spare, formula_precisions[job->level]);
    enclosure_set(total, DTYPE_U64, 0);
    for (size_t i = 0; i < call->length; i++) {
        const Enclosure *a = (const Enclosure *)row + i, *b = (const Enclosure *)column + i;
        accumulate(job, OP_FMA, (const Enclosure *[]){ a, b, total }, total, &spare);
        report_progress(job->cursor);
    }
    enclosure_clear(&spare);
    return total;
}

static const Enclosure *call_value(FormulaCursor *cursor, const ArrayCall *call, size_t index,
                                   unsigned level)
{
    CallJob job = { cursor, call, level };
    if (call->function == ARRAY_TRANSPOSE)
        return term_at(&job, 0, index / call->length, index % call->length);
    job.kept = kept_call_for(cursor->cache, call, level);
    const LineTable *table = &job.kept->results;
    size_t stride = call->stride, line = index / stride / table->length * stride + index % stride;
    if (g_once_init_enter(&table->lines[line]))
        g_once_init_leave(&table->lines[line],
                          (call->function == ARRAY_MATMUL ? multiply : reduce_line)(&job, line));
    return (const Enclosure *)table->lines[line] + index / stride % table->length;
}

const Enclosure *formula_value(FormulaCursor *cursor, const UserFormula *formula, size_t index,
                               unsigned level)
{
    const FormulaCache *cache = cursor->cache;
    FormulaEvaluator *evaluator = evaluator_for(cursor, formula, level);
    Dtype types[CASE_MAX_KEYS];
    uint64_t values[CASE_MAX_KEYS];
    for (unsigned i = 0; i < formula->steps->len; i++) {
        const UserFormulaStep *step = formula_step(formula, i);
        if (step->kind == STEP_ARRAY_CALL) {
            size_t at = shape_source_index(&formula->shape, &step->call->shape, index);
            enclosure_copy(evaluator_step(evaluator, i), call_value(cursor, step->call, at, level));
        } else if (step->kind == STEP_VARIABLE) {
            const CaseArgument *source = argument_at(cache->test->sources, step->variable);
            types[step->variable] = source->type;
            values[step->variable] =
                dtype_load(source->type, cache->values->pdata[step->variable],
                           shape_source_index(&formula->shape, &source->shape, index));
        }
    }
    report_progress(cursor);
    return evaluator_run(evaluator, types, values);
}
