/* Dot products of integer vectors. Those of packed bytes are in the table of operations.c. */
#include "base/value_text.h"
#include "suites/integer/operands.h"
#include "suites/lib/lib.h"

static const char kernel_text[] = {
#include "suites/integer/dot.kernel.inc"
};
static const KernelFile kernel_file = { "suites/integer/dot.kernel", kernel_text };

enum { ROWS = 4096, MOST_LANES = 4 };

typedef struct {
    const Operation *op;
    Dtype type;
    unsigned lanes;
} DotCase;

typedef struct {
    uint64_t vectors[2][MOST_LANES];
    uint64_t accumulator;
} DotRow;

typedef struct {
    const DotCase *test;
    const DotRow *rows;
} DotLaunch;

/* GPUs have instructions for four bytes and for two 16-bit lanes. */
static bool is_quick(const DotCase *test)
{
    unsigned bytes = dtype_bytes(test->type);
    if (bytes <= 2)
        return bytes * test->lanes == 4;
    return test->lanes == 3 && dtype_in(test->type, DTYPE_BIT(DTYPE_I32) | DTYPE_BIT(DTYPE_U64));
}

static void list_cases(CaseList *list)
{
    for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
        for (Dtype type = 0; op->kind == OPERATION_DOT_PRODUCT && type < DTYPE_COUNT; type++) {
            for (unsigned lanes = 2; dtype_in(type, op->types) && lanes <= MOST_LANES; lanes++) {
                DotCase test = { op, type, lanes };
                if (list->depth != DEPTH_QUICK || is_quick(&test))
                    case_list_add(list, &test, sizeof test, "dot", "%s.%s.v%u", op->name,
                                  dtypes[type].name, lanes);
            }
        }
    }
}

static Dtype operand_type(const DotCase *test, unsigned index)
{
    return operation_operand_type(test->op, test->type, index);
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const DotCase *test = spec;
    Kernel *kernel = kernel_instantiate(
        &kernel_file, "dot_product", device_group_size(device, 64),
        TEMPLATE_ARGS(arg_operation("DOT", operation_id(test->op), test->type, test->lanes),
                      arg_type("T", test->type), arg_type("U", operand_type(test, 1)),
                      arg_vector("V", test->type, test->lanes),
                      arg_vector("W", operand_type(test, 1), test->lanes),
                      arg_type("R", operand_type(test, 2)),
                      arg_truth("ACCUMULATES", test->op->arity == 3)));
    kernel->fusable = true;
    g_ptr_array_add(kernels, kernel);
}

static bool evaluate(const DotCase *test, const DotRow *row, uint64_t *result)
{
    return operation_dot(test->op, test->type, test->lanes, row->vectors[0], row->vectors[1],
                         row->accumulator, result);
}

/* A quarter of the rows have only extreme lanes, whose sums overflow a narrow accumulator. */
static uint64_t draw_lane(Random *random, Dtype type, size_t row)
{
    const uint64_t extremes[] = { dtype_sign_bit(type), dtype_sign_bit(type) - 1,
                                  dtype_mask(type) };
    return row % 4 ? operand_random(type, ROLE_VALUE, random)
                   : extremes[random_below(random, G_N_ELEMENTS(extremes))];
}

static DotRow draw_row(Random *random, const DotCase *test, size_t index)
{
    DotRow row = { 0 };
    for (unsigned i = 0; i < 2 * test->lanes; i++)
        row.vectors[i % 2][i / 2] = draw_lane(random, test->type, index);
    /* Only the last addition may overflow, so lanes are halved until no other does. */
    uint64_t product;
    while (!evaluate(test, &row, &product)) {
        unsigned side = random_below(random, 2);
        uint64_t *lane = &row.vectors[side][random_below(random, test->lanes)];
        operation_evaluate(&operations[OP_DIV], operand_type(test, side),
                           (const uint64_t[]){ *lane, 2 }, lane);
    }
    /* Most accumulators bring the sum to within one of a limit. */
    Dtype wide = operand_type(test, 2);
    uint64_t limit = dtype_limit(
        wide,
        dtype_in(wide, TYPES_SIGNED) && product & dtype_sign_bit(wide) ? LIMIT_LOWEST : LIMIT_MAX);
    row.accumulator = index % 3 ? (limit - product + random_below(random, 3) - 1) & dtype_mask(wide)
                                : operand_random(wide, ROLE_VALUE, random);
    return row;
}

static void append_value(GString *text, const char *before, Dtype type, uint64_t bits)
{
    g_autofree char *value = value_format_decimal(type, bits);
    g_string_append_printf(text, "%s%s", before, value);
}

static void describe_row(const Oracle *oracle, size_t index, uint64_t got G_GNUC_UNUSED,
                         Mismatch *mismatch)
{
    const DotLaunch *launch = oracle->context;
    const DotCase *test = launch->test;
    const DotRow *row = &launch->rows[index];
    GString *text = g_string_new(test->op->name);
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned lane = 0; lane < test->lanes; lane++)
            append_value(text,
                         lane   ? ", "
                         : side ? "], ["
                                : "([",
                         operand_type(test, side), row->vectors[side][lane]);
    }
    g_string_append_c(text, ']');
    if (test->op->arity == 3)
        append_value(text, ", ", operand_type(test, 2), row->accumulator);
    mismatch->what = g_string_free(g_string_append_c(text, ')'), false);
}

static void run_case(const void *spec, CaseRun *run)
{
    const DotCase *test = spec;
    g_autofree DotRow *all = g_new(DotRow, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        all[i] = draw_row(&run->random, test, i);
    ShrinkAxis kept = run_narrow_inputs(run, ROWS, 1);
    const DotLaunch launch = { test, all + kept.first };

    Array *left = run_array(run, test->type, shape_flat(kept.count * test->lanes));
    Array *right = run_array(run, operand_type(test, 1), left->shape);
    Array *accumulators = run_array(run, operand_type(test, 2), shape_flat(kept.count));
    Array *expected = run_array(run, accumulators->type, accumulators->shape);
    for (size_t i = 0; i < kept.count; i++) {
        const DotRow *row = &launch.rows[i];
        for (unsigned lane = 0; lane < test->lanes; lane++) {
            array_set(left, i * test->lanes + lane, row->vectors[0][lane]);
            array_set(right, i * test->lanes + lane, row->vectors[1][lane]);
        }
        uint64_t result;
        evaluate(test, row, &result);
        array_set(accumulators, i, row->accumulator);
        array_set(expected, i, result);
    }

    Buffer *first = run_input(run, "left", left), *second = run_input(run, "right", right);
    Buffer *third = run_input(run, "accumulators", accumulators);
    Buffer *results = run_output(run, "results", expected->type, expected->shape);
    run_launch(run, 0, kept.count, ARG("left", first), ARG("right", second),
               ARG("accumulators", third), ARG("results", results), ARG("count", kept.count));
    Oracle *oracle = oracle_exact(run, expected, NULL);
    oracle->describe = describe_row;
    oracle->context = &launch;
    run_check(run, results, oracle);
}

const Suite suite_integer_dot = { "integer", list_cases, add_kernels, run_case };
