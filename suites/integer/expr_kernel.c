#include "suites/integer/expr_kernel.h"

#include "suites/integer/operands.h"

#include <inttypes.h>

static const char body[] = {
#include "suites/integer/expr_kernel.kernel.inc"
};

/* The grid's rows and the samples are shared out among the launches and the exprs. */
enum { GRID_ROWS = 65536, SAMPLES = 8192, REDRAWS = 16 };

ExprKernel *expr_kernel_new(Dtype type)
{
    ExprKernel plan = { type, g_array_new(false, false, sizeof(IntExpr)),
                        g_array_new(false, false, sizeof(ScalarArguments)) };
    return g_memdup2(&plan, sizeof plan);
}

void expr_kernel_free(ExprKernel *plan)
{
    g_array_unref(plan->exprs);
    g_array_unref(plan->launches);
    g_free(plan);
}

static const IntExpr *expr_at(const ExprKernel *plan, unsigned index)
{
    return &g_array_index(plan->exprs, IntExpr, index);
}

void expr_kernel_offer(ExprKernel *plan, const IntExpr *expr)
{
    uint64_t values[INT_EXPR_MAX_NODES];
    for (unsigned i = 0; i < plan->launches->len; i++) {
        if (!int_expr_evaluate_plainly(expr, plan->type,
                                       &g_array_index(plan->launches, ScalarArguments, i), values))
            return;
    }
    g_array_append_vals(plan->exprs, expr, 1);
}

static unsigned count_leaves(const ExprKernel *plan, OperandSource source)
{
    unsigned count = 0;
    for (unsigned t = 0; t < plan->exprs->len; t++) {
        for (unsigned i = 0; i < expr_at(plan, t)->count; i++)
            count += node_is(&expr_at(plan, t)->nodes[i], source);
    }
    return count;
}

/* Returns the macro, which is bound at its first use. */
static const char *bind_once(Kernel *kernel, const char *macro, Binding binding)
{
    binding.macro = g_intern_string(macro);
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        if (strcmp(g_array_index(kernel->bindings, Binding, i).macro, macro) == 0)
            return binding.macro;
    }
    kernel_bind(kernel, binding);
    return binding.macro;
}

static void append_node(GString *text, Kernel *kernel, Dtype type, const IntExprNode *node,
                        unsigned *column)
{
    const TestedOperation *tested = node->tested;
    if (tested) {
        g_autofree char *macro = g_strconcat("OP_", tested->op->name, NULL);
        Binding binding = { BIND_BUILTIN, NULL, type, 1, tested->op->name, tested->op->arity };
        g_string_append(text, bind_once(kernel, macro, binding));
        for (unsigned k = 0; k < tested->op->arity; k++)
            g_string_append_printf(text, "%sv%u", k ? ", " : "(", node->operands[k]);
        g_string_append_c(text, ')');
        kernel->features |= tested->features;
    } else if (node->source == SOURCE_LOAD) {
        g_string_append_printf(text, "LOAD(%uu)", (*column)++);
    } else if (node->source == SOURCE_ARGUMENT) {
        g_string_append_printf(text, "given%" PRIu64, node->bits);
    } else {
        bool literal = node->source == SOURCE_LITERAL;
        g_autofree char *macro =
            g_strdup_printf("%s_%" PRIx64, literal ? "LITERAL" : "SPECIALIZED", node->bits);
        Binding binding = { literal ? BIND_LITERAL : BIND_SPECIALIZED, NULL, type,
                            .bits = node->bits };
        g_string_append(text, bind_once(kernel, macro, binding));
    }
}

Kernel *expr_kernel_build(const ExprKernel *plan, const char *name, const DeviceInfo *device)
{
    static const char *const arguments[SCALAR_ARGUMENTS] = { "given0", "given1", "given2",
                                                             "given3" };
    Dtype type = plan->type;
    Kernel *kernel = kernel_new(body, device_group_size(device, 64), "integer_%s", name);
    kernel->fusable = true;
    kernel_input(kernel, "operands", type);
    kernel_output(kernel, "results", type);
    kernel_scalar(kernel, "count", DTYPE_U32);
    /* Narrow arguments are a feature of their own on Vulkan, so only their users declare them. */
    for (unsigned k = 0; k < SCALAR_ARGUMENTS && count_leaves(plan, SOURCE_ARGUMENT); k++)
        kernel_scalar(kernel, arguments[k], type);
    kernel_bind_type(kernel, "T", type, 1);

    /* No branch parts the exprs: a compiler would merge its arms, and the constants with them.
     * Constants go through variables, which glslang does not fold. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned t = 0, column = 0; t < plan->exprs->len; t++) {
        const IntExpr *expr = expr_at(plan, t);
        g_string_append(text, "\\\n    {");
        for (unsigned i = 0; i < expr->count; i++) {
            g_string_append_printf(text, " T v%u = ", i);
            append_node(text, kernel, type, &expr->nodes[i], &column);
            g_string_append_c(text, ';');
        }
        g_string_append_printf(text, " STORE(%uu, v%u); } ", t, expr->count - 1);
    }
    kernel_bind_text(kernel, "TERMS", "%s", text->str);
    return kernel;
}

/* Sets the loads to one row of the grid of their edges, and returns the grid's size. Loads that
 * would take it past `limit` are left alone; counts and extents come last, and so are kept. */
static size_t place_on_grid(const IntExpr *expr, Dtype type, size_t limit, size_t row,
                            uint64_t *values)
{
    size_t size = 1;
    for (unsigned i = expr->count; i-- > 0;) {
        const IntExprNode *node = &expr->nodes[i];
        bool is_swept = expr->count == 2 && dtype_width(type) == 16 && limit >= GRID_ROWS;
        size_t edges = is_swept ? GRID_ROWS : operand_edge_count(type, node->role);
        if (!node_is(node, SOURCE_LOAD) || size * edges > limit)
            continue;
        unsigned index = row / size % edges;
        values[i] = is_swept ? index : operand_edge(type, node->role, index);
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

typedef struct {
    const ExprKernel *plan;
    const ScalarArguments *arguments;
    size_t grid_limit, rows;
    void *operands, *expected; /* a column of `rows` for each load, and for each expr */
} ExprLaunch;

/* An undefined row is replaced here, so that the device never computes it. */
static void choose_row(const ExprLaunch *launch, const IntExpr *expr, size_t row, Random *random,
                       uint64_t *values)
{
    Dtype type = launch->plan->type;
    draw_loads(expr, type, random, values);
    if (row >= place_on_grid(expr, type, launch->grid_limit, row, values))
        draw_loads(expr, type, random, values);
    for (unsigned i = 0; i < REDRAWS; i++) {
        if (int_expr_evaluate(expr, type, launch->arguments, values))
            return;
        draw_loads(expr, type, random, values);
    }
    int_expr_evaluate_plainly(expr, type, launch->arguments, values);
}

static void fill(const ExprLaunch *launch, Random *random)
{
    const ExprKernel *plan = launch->plan;
    for (size_t row = 0; row < launch->rows; row++) {
        for (unsigned t = 0, column = 0; t < plan->exprs->len; t++) {
            const IntExpr *expr = expr_at(plan, t);
            uint64_t values[INT_EXPR_MAX_NODES] = { 0 };
            choose_row(launch, expr, row, random, values);
            for (unsigned i = 0; i < expr->count; i++) {
                if (node_is(&expr->nodes[i], SOURCE_LOAD))
                    dtype_store(plan->type, launch->operands, column++ * launch->rows + row,
                                values[i]);
            }
            dtype_store(plan->type, launch->expected, t * launch->rows + row,
                        values[expr->count - 1]);
        }
    }
}

static char *describe_result(size_t result, const void *context)
{
    const ExprLaunch *launch = context;
    size_t index = result / launch->rows, row = result % launch->rows;
    const ExprKernel *plan = launch->plan;
    uint64_t values[INT_EXPR_MAX_NODES] = { 0 };
    for (unsigned t = 0, column = 0; t <= index; t++) {
        for (unsigned i = 0; i < expr_at(plan, t)->count; i++) {
            if (node_is(&expr_at(plan, t)->nodes[i], SOURCE_LOAD))
                values[i] = dtype_load(plan->type, launch->operands, column++ * launch->rows + row);
        }
    }
    int_expr_evaluate(expr_at(plan, index), plan->type, launch->arguments, values);
    return int_expr_describe(expr_at(plan, index), plan->type, values);
}

static void launch_and_check(const ExprLaunch *launch, CaseRun *run)
{
    const ExprKernel *plan = launch->plan;
    Dtype type = plan->type;
    size_t loads = count_leaves(plan, SOURCE_LOAD) * launch->rows;
    size_t count = plan->exprs->len * launch->rows;
    g_autoptr(Buffer) operands = run_input(run, "operands", type, loads, launch->operands);
    g_autoptr(Buffer) output = run_output(run, "results", type, count, launch->expected);
    Argument arguments[3 + SCALAR_ARGUMENTS] = {
        buffer_argument(operands),
        buffer_argument(output),
        { .bits = launch->rows },
    };
    for (unsigned k = 0; k < SCALAR_ARGUMENTS; k++)
        arguments[3 + k].bits = launch->arguments->bits[k];
    run_launch(run, 0, launch->rows, arguments);
    run_expect_named(run, output, launch->expected, describe_result, launch);
}

static void *cut_columns(const ExprLaunch *launch, const void *columns, size_t first, size_t count,
                         ShrinkAxis rows)
{
    size_t bytes = dtype_bytes(launch->plan->type);
    char *cut = g_malloc_n(count, rows.count * bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(cut + i * rows.count * bytes,
               (const char *)columns + ((first + i) * launch->rows + rows.first) * bytes,
               rows.count * bytes);
    return cut;
}

/* Fewer exprs are another kernel, which is built here. */
static void run_on_own_kernel(const ExprLaunch *launch, CaseRun *run)
{
    const Kernel *whole = run->kernels->pdata[0];
    Kernel *kernel = expr_kernel_build(launch->plan, "exprs", run->device->info);
    kernel->features |= whole->features;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    g_ptr_array_add(kernels, kernel);
    Program *program = device_build(run->device, kernels, false, &run->result.error);
    if (!program)
        return;
    Program *listed_program = run->program;
    const GPtrArray *listed_kernels = run->kernels;
    run->program = program;
    run->kernels = kernels;
    launch_and_check(launch, run);
    run->program = listed_program;
    run->kernels = listed_kernels;
    program_free(program);
}

static void run_narrowed(const ExprLaunch *launch, CaseRun *run)
{
    const ExprKernel *plan = launch->plan;
    ShrinkAxis axes[] = { { launch->rows, 1 }, { plan->exprs->len, launch->rows } };
    run_narrow(run, axes, G_N_ELEMENTS(axes));
    ShrinkAxis rows = axes[0], exprs = axes[1];
    bool has_all_terms = exprs.count == plan->exprs->len;
    if (has_all_terms && rows.count == launch->rows) {
        launch_and_check(launch, run);
        return;
    }

    g_autoptr(ExprKernel) before = expr_kernel_new(plan->type);
    g_autoptr(ExprKernel) kept = expr_kernel_new(plan->type);
    g_array_append_vals(before->exprs, plan->exprs->data, exprs.first);
    g_array_append_vals(kept->exprs, expr_at(plan, exprs.first), exprs.count);
    g_autofree void *operands =
        cut_columns(launch, launch->operands, count_leaves(before, SOURCE_LOAD),
                    count_leaves(kept, SOURCE_LOAD), rows);
    g_autofree void *expected =
        cut_columns(launch, launch->expected, exprs.first, exprs.count, rows);
    const ExprLaunch cut = { kept, launch->arguments, 0, rows.count, operands, expected };
    (has_all_terms ? launch_and_check : run_on_own_kernel)(&cut, run);
}

void expr_kernel_run(const ExprKernel *plan, CaseRun *run)
{
    size_t shares = (size_t)plan->exprs->len * plan->launches->len, grid = 0;
    ExprLaunch launch = { plan, .grid_limit = GRID_ROWS / shares };
    for (unsigned t = 0; t < plan->exprs->len; t++) {
        uint64_t unused[INT_EXPR_MAX_NODES];
        size_t size = place_on_grid(expr_at(plan, t), plan->type, launch.grid_limit, 0, unused);
        grid = MAX(grid, size);
    }
    launch.rows = grid + SAMPLES / shares;

    size_t column_bytes = launch.rows * dtype_bytes(plan->type);
    g_autofree void *operands = g_malloc_n(count_leaves(plan, SOURCE_LOAD), column_bytes);
    g_autofree void *expected = g_malloc_n(plan->exprs->len, column_bytes);
    launch.operands = operands;
    launch.expected = expected;
    for (unsigned i = 0; i < plan->launches->len && !run->result.error; i++) {
        launch.arguments = &g_array_index(plan->launches, ScalarArguments, i);
        fill(&launch, &run->random);
        run_narrowed(&launch, run);
    }
}
