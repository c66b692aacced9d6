#include "suites/integer/sheet.h"

#include "suites/integer/operands.h"

#include <inttypes.h>

static const char body[] = {
#include "suites/integer/sheet.kernel.inc"
};

/* The grid's rows and the samples are shared out among the launches and the terms. */
enum { GRID_ROWS = 65536, SAMPLES = 8192, REDRAWS = 16 };

Sheet *sheet_new(Dtype type)
{
    Sheet sheet = { type, g_array_new(false, false, sizeof(Term)),
                    g_array_new(false, false, sizeof(TermArguments)) };
    return g_memdup2(&sheet, sizeof sheet);
}

void sheet_free(Sheet *sheet)
{
    g_array_unref(sheet->terms);
    g_array_unref(sheet->launches);
    g_free(sheet);
}

static const Term *term_at(const Sheet *sheet, unsigned index)
{
    return &g_array_index(sheet->terms, Term, index);
}

void sheet_offer(Sheet *sheet, const Term *term)
{
    uint64_t values[TERM_MAX_NODES];
    for (unsigned i = 0; i < sheet->launches->len; i++) {
        if (!term_evaluate_plainly(term, sheet->type,
                                   &g_array_index(sheet->launches, TermArguments, i), values))
            return;
    }
    g_array_append_vals(sheet->terms, term, 1);
}

static unsigned count_leaves(const Sheet *sheet, Source source)
{
    unsigned count = 0;
    for (unsigned t = 0; t < sheet->terms->len; t++) {
        for (unsigned i = 0; i < term_at(sheet, t)->count; i++)
            count += node_is(&term_at(sheet, t)->nodes[i], source);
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

static void append_node(GString *text, Kernel *kernel, Dtype type, const Node *node,
                        unsigned *column)
{
    const Operation *operation = node->operation;
    if (operation) {
        g_autofree char *macro = g_strconcat("OP_", operation->op->name, NULL);
        Binding binding = {
            BIND_BUILTIN, NULL, type, 1, operation->op->name, operation->op->arity
        };
        g_string_append(text, bind_once(kernel, macro, binding));
        for (unsigned k = 0; k < operation->op->arity; k++)
            g_string_append_printf(text, "%sv%u", k ? ", " : "(", node->operands[k]);
        g_string_append_c(text, ')');
        kernel->features |= operation->features;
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

Kernel *sheet_kernel(const Sheet *sheet, const char *name, const DeviceInfo *device)
{
    static const char *const arguments[TERM_ARGUMENTS] = { "given0", "given1", "given2", "given3" };
    Dtype type = sheet->type;
    Kernel *kernel = kernel_new(body, device_group_size(device, 64), "integer_%s", name);
    kernel->fusable = true;
    kernel_input(kernel, "operands", type);
    kernel_output(kernel, "results", type);
    kernel_scalar(kernel, "count", DTYPE_U32);
    /* Narrow arguments are a feature of their own on Vulkan, so only their users declare them. */
    for (unsigned k = 0; k < TERM_ARGUMENTS && count_leaves(sheet, SOURCE_ARGUMENT); k++)
        kernel_scalar(kernel, arguments[k], type);
    kernel_bind_type(kernel, "T", type, 1);

    /* No branch parts the terms: a compiler would merge its arms, and the constants with them.
     * Constants go through variables, which glslang does not fold. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned t = 0, column = 0; t < sheet->terms->len; t++) {
        const Term *term = term_at(sheet, t);
        g_string_append(text, "\\\n    {");
        for (unsigned i = 0; i < term->count; i++) {
            g_string_append_printf(text, " T v%u = ", i);
            append_node(text, kernel, type, &term->nodes[i], &column);
            g_string_append_c(text, ';');
        }
        g_string_append_printf(text, " STORE(%uu, v%u); } ", t, term->count - 1);
    }
    kernel_bind_text(kernel, "TERMS", "%s", text->str);
    return kernel;
}

/* Sets the loads to one row of the grid of their edges, and returns the grid's size. Loads that
 * would take it past `limit` are left alone; counts and extents come last, and so are kept. */
static size_t place_on_grid(const Term *term, Dtype type, size_t limit, size_t row,
                            uint64_t *values)
{
    size_t size = 1;
    for (unsigned i = term->count; i-- > 0;) {
        const Node *node = &term->nodes[i];
        bool is_swept = term->count == 2 && dtype_width(type) == 16 && limit >= GRID_ROWS;
        size_t edges = is_swept ? GRID_ROWS : operand_edge_count(type, node->role);
        if (!node_is(node, SOURCE_LOAD) || size * edges > limit)
            continue;
        unsigned index = row / size % edges;
        values[i] = is_swept ? index : operand_edge(type, node->role, index);
        size *= edges;
    }
    return size;
}

static void draw_loads(const Term *term, Dtype type, Random *random, uint64_t *values)
{
    for (unsigned i = 0; i < term->count; i++) {
        if (node_is(&term->nodes[i], SOURCE_LOAD))
            values[i] = operand_random(type, term->nodes[i].role, random);
    }
}

typedef struct {
    const Sheet *sheet;
    const TermArguments *arguments;
    size_t grid_limit, rows;
    void *operands, *expected; /* a column of `rows` for each load, and for each term */
} Launch;

/* An undefined row is replaced here, so that the device never computes it. */
static void choose_row(const Launch *launch, const Term *term, size_t row, Random *random,
                       uint64_t *values)
{
    Dtype type = launch->sheet->type;
    draw_loads(term, type, random, values);
    if (row >= place_on_grid(term, type, launch->grid_limit, row, values))
        draw_loads(term, type, random, values);
    for (unsigned i = 0; i < REDRAWS; i++) {
        if (term_evaluate(term, type, launch->arguments, values))
            return;
        draw_loads(term, type, random, values);
    }
    term_evaluate_plainly(term, type, launch->arguments, values);
}

static void fill(const Launch *launch, Random *random)
{
    const Sheet *sheet = launch->sheet;
    for (size_t row = 0; row < launch->rows; row++) {
        for (unsigned t = 0, column = 0; t < sheet->terms->len; t++) {
            const Term *term = term_at(sheet, t);
            uint64_t values[TERM_MAX_NODES] = { 0 };
            choose_row(launch, term, row, random, values);
            for (unsigned i = 0; i < term->count; i++) {
                if (node_is(&term->nodes[i], SOURCE_LOAD))
                    dtype_store(sheet->type, launch->operands, column++ * launch->rows + row,
                                values[i]);
            }
            dtype_store(sheet->type, launch->expected, t * launch->rows + row,
                        values[term->count - 1]);
        }
    }
}

static char *describe_result(size_t result, const void *context)
{
    const Launch *launch = context;
    size_t index = result / launch->rows, row = result % launch->rows;
    const Sheet *sheet = launch->sheet;
    uint64_t values[TERM_MAX_NODES] = { 0 };
    for (unsigned t = 0, column = 0; t <= index; t++) {
        for (unsigned i = 0; i < term_at(sheet, t)->count; i++) {
            if (node_is(&term_at(sheet, t)->nodes[i], SOURCE_LOAD))
                values[i] =
                    dtype_load(sheet->type, launch->operands, column++ * launch->rows + row);
        }
    }
    term_evaluate(term_at(sheet, index), sheet->type, launch->arguments, values);
    return term_describe(term_at(sheet, index), sheet->type, values);
}

static void user_launch(const Launch *launch, CaseRun *run)
{
    const Sheet *sheet = launch->sheet;
    Dtype type = sheet->type;
    size_t loads = count_leaves(sheet, SOURCE_LOAD) * launch->rows;
    size_t count = sheet->terms->len * launch->rows;
    g_autoptr(Buffer) operands = run_input(run, "operands", type, loads, launch->operands);
    g_autoptr(Buffer) output = run_output(run, "results", type, count, launch->expected);
    Argument arguments[3 + TERM_ARGUMENTS] = {
        buffer_argument(operands),
        buffer_argument(output),
        { .bits = launch->rows },
    };
    for (unsigned k = 0; k < TERM_ARGUMENTS; k++)
        arguments[3 + k].bits = launch->arguments->bits[k];
    run_launch(run, 0, launch->rows, arguments);
    run_expect_named(run, output, launch->expected, describe_result, launch);
}

static void *cut_columns(const Launch *launch, const void *columns, size_t first, size_t count,
                         ShrinkAxis rows)
{
    size_t bytes = dtype_bytes(launch->sheet->type);
    char *cut = g_malloc_n(count, rows.count * bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(cut + i * rows.count * bytes,
               (const char *)columns + ((first + i) * launch->rows + rows.first) * bytes,
               rows.count * bytes);
    return cut;
}

/* Fewer terms are another kernel, which is built here. */
static void run_on_own_kernel(const Launch *launch, CaseRun *run)
{
    const Kernel *whole = run->kernels->pdata[0];
    Kernel *kernel = sheet_kernel(launch->sheet, "terms", run->device->info);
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
    user_launch(launch, run);
    run->program = listed_program;
    run->kernels = listed_kernels;
    program_free(program);
}

static void run_narrowed(const Launch *launch, CaseRun *run)
{
    const Sheet *sheet = launch->sheet;
    ShrinkAxis axes[] = { { launch->rows, 1 }, { sheet->terms->len, launch->rows } };
    run_narrow(run, axes, G_N_ELEMENTS(axes));
    ShrinkAxis rows = axes[0], terms = axes[1];
    bool has_all_terms = terms.count == sheet->terms->len;
    if (has_all_terms && rows.count == launch->rows) {
        user_launch(launch, run);
        return;
    }

    g_autoptr(Sheet) before = sheet_new(sheet->type);
    g_autoptr(Sheet) kept = sheet_new(sheet->type);
    g_array_append_vals(before->terms, sheet->terms->data, terms.first);
    g_array_append_vals(kept->terms, term_at(sheet, terms.first), terms.count);
    g_autofree void *operands =
        cut_columns(launch, launch->operands, count_leaves(before, SOURCE_LOAD),
                    count_leaves(kept, SOURCE_LOAD), rows);
    g_autofree void *expected =
        cut_columns(launch, launch->expected, terms.first, terms.count, rows);
    const Launch cut = { kept, launch->arguments, 0, rows.count, operands, expected };
    (has_all_terms ? user_launch : run_on_own_kernel)(&cut, run);
}

void sheet_run(const Sheet *sheet, CaseRun *run)
{
    size_t shares = (size_t)sheet->terms->len * sheet->launches->len, grid = 0;
    Launch launch = { sheet, .grid_limit = GRID_ROWS / shares };
    for (unsigned t = 0; t < sheet->terms->len; t++) {
        uint64_t unused[TERM_MAX_NODES];
        size_t size = place_on_grid(term_at(sheet, t), sheet->type, launch.grid_limit, 0, unused);
        grid = MAX(grid, size);
    }
    launch.rows = grid + SAMPLES / shares;

    size_t column_bytes = launch.rows * dtype_bytes(sheet->type);
    g_autofree void *operands = g_malloc_n(count_leaves(sheet, SOURCE_LOAD), column_bytes);
    g_autofree void *expected = g_malloc_n(sheet->terms->len, column_bytes);
    launch.operands = operands;
    launch.expected = expected;
    for (unsigned i = 0; i < sheet->launches->len && !run->result.error; i++) {
        launch.arguments = &g_array_index(sheet->launches, TermArguments, i);
        fill(&launch, &run->random);
        run_narrowed(&launch, run);
    }
}
