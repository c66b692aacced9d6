#include "suites/integer/run.h"

#include "suites/integer/operands.h"
#include "suites/lib/lib.h"

/* Each thread has a row of loads. The first rows are a grid of every combination of the loads'
 * edges, and the rest are samples. Both are shared out among the launches and the expressions. */
enum { GRID_ROWS = 65536, SAMPLES = 8192, REDRAWS = 16 };

typedef struct {
    const ExprKernel *spec;
    const ScalarArguments *arguments;
    size_t grid_limit, rows;
    Array *operands; /* a column of `rows` values for each load */
    Array *expected; /* a column for each expression */
} ExprLaunch;

/* Sets the loads to one row of the grid, and returns the grid's size. A load that would take the
 * size past `limit` is left alone. The last loads go first, since they are counts and extents. */
static size_t place_on_grid(const IntExpr *expr, Dtype type, size_t limit, size_t row,
                            uint64_t *values)
{
    /* A unary operation has room for every 16-bit operand. */
    bool takes_all = expr->count == 2 && dtype_width(type) == 16 && limit >= GRID_ROWS;
    size_t size = 1;
    for (unsigned i = expr->count; i-- > 0;) {
        const IntExprNode *node = &expr->nodes[i];
        size_t edges = takes_all ? GRID_ROWS : operand_edge_count(type, node->role);
        if (!node_is(node, SOURCE_LOAD) || size * edges > limit)
            continue;
        unsigned index = row / size % edges;
        values[i] = takes_all ? index : operand_edge(type, node->role, index);
        size *= edges;
    }
    return size;
}

static void draw_loads(const IntExpr *expr, Dtype type, Random *random, uint64_t *values)
{
    for (unsigned i = 0; i < expr->count; i++) {
        if (node_is(&expr->nodes[i], SOURCE_LOAD))
            values[i] = operand_random(type, expr->nodes[i].role, random);
    }
}

/* A row whose result is undefined is replaced, so that the device never computes it. */
static void choose_row(const ExprLaunch *launch, const IntExpr *expr, size_t row, Random *random,
                       uint64_t *values)
{
    Dtype type = launch->spec->type;
    draw_loads(expr, type, random, values);
    if (row >= place_on_grid(expr, type, launch->grid_limit, row, values))
        draw_loads(expr, type, random, values);
    for (unsigned i = 0; i < REDRAWS; i++) {
        if (int_expr_evaluate(expr, type, launch->arguments, values))
            return;
        draw_loads(expr, type, random, values);
    }
    int_expr_evaluate_fallback(expr, type, launch->arguments, values);
}

static void fill(const ExprLaunch *launch, Random *random)
{
    for (size_t row = 0; row < launch->rows; row++) {
        for (unsigned e = 0, column = 0; e < launch->spec->exprs->len; e++) {
            const IntExpr *expr = expr_at(launch->spec, e);
            uint64_t values[INT_EXPR_MAX_NODES] = { 0 };
            choose_row(launch, expr, row, random, values);
            for (unsigned i = 0; i < expr->count; i++) {
                if (node_is(&expr->nodes[i], SOURCE_LOAD))
                    array_set(launch->operands, column++ * launch->rows + row, values[i]);
            }
            array_set(launch->expected, e * launch->rows + row, values[expr->count - 1]);
        }
    }
}

static void describe_result(const Oracle *oracle, size_t index, uint64_t got G_GNUC_UNUSED,
                            Mismatch *mismatch)
{
    const ExprLaunch *launch = oracle->context;
    size_t row = index % launch->rows;
    const IntExpr *expr = expr_at(launch->spec, index / launch->rows);
    size_t column = expr_kernel_leaves(launch->spec, SOURCE_LOAD, index / launch->rows);
    uint64_t values[INT_EXPR_MAX_NODES] = { 0 };
    for (unsigned i = 0; i < expr->count; i++) {
        if (node_is(&expr->nodes[i], SOURCE_LOAD))
            values[i] = array_get(launch->operands, column++ * launch->rows + row);
    }
    int_expr_evaluate(expr, launch->spec->type, launch->arguments, values);
    mismatch->what = int_expr_describe(expr, launch->spec->type, values);
}

static void launch_and_check(CaseRun *run, const Array *loads, size_t rows, const uint64_t *given,
                             const Oracle *oracle)
{
    Buffer *operands = run_input(run, "operands", loads);
    Buffer *results = run_output_unlike(run, "results", oracle->expected);
    LaunchArg arguments[3 + SCALAR_ARGUMENTS] = { ARG("operands", operands),
                                                  ARG("results", results), ARG("count", rows) };
    for (unsigned k = 0; k < SCALAR_ARGUMENTS; k++)
        arguments[3 + k] = pass_optional(pass_bits(scalar_names[k], loads->type, given[k]));
    run_launch_list(run, 0, rows, arguments, G_N_ELEMENTS(arguments));
    run_check(run, results, oracle);
}

static void run_rows(CaseRun *run, const ExprLaunch *launch)
{
    Oracle *oracle = oracle_exact(run, launch->expected, NULL);
    oracle->describe = describe_result;
    oracle->context = launch;
    launch_and_check(run, launch->operands, launch->rows, launch->arguments->bits, oracle);
}

/* Copies some rows of the columns from `first` up to `end`. */
static Array *cut_columns(CaseRun *run, const ExprLaunch *launch, const Array *columns,
                          size_t first, size_t end, ShrinkAxis rows)
{
    Array *cut = run_array(run, columns->type, shape_flat((end - first) * rows.count));
    for (size_t i = 0; i < cut->count; i++) {
        size_t column = first + i / rows.count, row = rows.first + i % rows.count;
        array_set(cut, i, array_get(columns, column * launch->rows + row));
    }
    return cut;
}

/* A reproducer keeps only some rows and expressions. Fewer expressions need a new kernel. */
static void run_shrunk(CaseRun *run, const ExprLaunch *launch, ShrinkAxis rows, ShrinkAxis exprs)
{
    const ExprKernel *spec = launch->spec;
    size_t end = exprs.first + exprs.count;
    g_autoptr(ExprKernel) kept = expr_kernel_new(spec->type);
    g_array_append_vals(kept->exprs, expr_at(spec, exprs.first), exprs.count);
    kept->unoptimized = spec->unoptimized;
    const ExprLaunch cut = {
        kept,
        launch->arguments,
        .rows = rows.count,
        .operands = cut_columns(run, launch, launch->operands,
                                expr_kernel_leaves(spec, SOURCE_LOAD, exprs.first),
                                expr_kernel_leaves(spec, SOURCE_LOAD, end), rows),
        .expected = cut_columns(run, launch, launch->expected, exprs.first, end, rows),
    };
    if (exprs.count == spec->exprs->len) {
        run_rows(run, &cut);
        return;
    }
    g_auto(OwnProgram) own =
        run_build(run, expr_kernel_build(kept, "expressions", run->device->info));
    if (own_program_require(&own))
        run_rows(run, &cut);
}

void expr_kernel_run(const ExprKernel *spec, CaseRun *run)
{
    unsigned count = spec->exprs->len;
    size_t shares = (size_t)count * spec->launches->len, grid_limit = GRID_ROWS / shares, grid = 0;
    for (unsigned e = 0; e < count; e++) {
        uint64_t unused[INT_EXPR_MAX_NODES];
        size_t size = place_on_grid(expr_at(spec, e), spec->type, grid_limit, 0, unused);
        grid = MAX(grid, size);
    }
    size_t rows = grid + SAMPLES / shares, loads = expr_kernel_leaves(spec, SOURCE_LOAD, count);
    g_autoptr(Array) operands = array_new(spec->type, shape_flat(loads * rows));
    g_autoptr(Array) expected = array_new(spec->type, shape_flat(count * rows));

    for (unsigned i = 0; i < spec->launches->len && !run->result.error; i++) {
        const ScalarArguments *arguments = &g_array_index(spec->launches, ScalarArguments, i);
        const ExprLaunch launch = { spec, arguments, grid_limit, rows, operands, expected };
        fill(&launch, &run->random);
        ShrinkAxis axes[] = { { rows, 1 }, { count, rows } };
        run_narrow(run, axes, G_N_ELEMENTS(axes));
        if (axes[0].count == rows && axes[1].count == count)
            run_rows(run, &launch);
        else
            run_shrunk(run, &launch, axes[0], axes[1]);
    }
}

void operation_run_only(const Operation *op, Dtype type, CaseRun *run)
{
    if (!single_integer_may_run(run, op, type))
        return;
    Array *loads = run_array(run, type, shape_flat(op->arity));
    for (unsigned k = 0; k < op->arity; k++)
        array_set(loads, k, run->only_operands[k]);
    launch_and_check(run, loads, 1, (uint64_t[SCALAR_ARGUMENTS]){ 0 },
                     single_integer_oracle(run, op, type));
}
