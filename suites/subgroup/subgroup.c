/* Calls each subgroup operation once in every thread, in subgroups of the device's choice and of
 * each size that a kernel may require. */
#include "suites/subgroup/layout.h"

static const char kernel_text[] = {
#include "suites/subgroup/subgroup.kernel.inc"
};
static const KernelFile kernel_file = { "suites/subgroup/subgroup.kernel", kernel_text };

enum {
    NUMBERS = TYPES_INTEGER | TYPES_F16 | TYPES_F32 | TYPES_F64,
    U32 = DTYPE_BIT(DTYPE_U32),
    /* At quick depth, each width and each kind of number. */
    SAMPLE = U32 | TYPES_F16 | TYPES_F32 | DTYPE_BIT(DTYPE_U8) | DTYPE_BIT(DTYPE_I16) |
             DTYPE_BIT(DTYPE_I64),
};

enum { GROUPS = 3, USUAL_GROUP_SIZE = 64, MAX_SHAPES = 64 };

static const struct {
    const char *name;
    OperationId op;
    unsigned types, quick_types;
} operators[] = {
    { "size", OP_COPY, U32, U32 },
    { "rotate", OP_SUB_GROUP_ROTATE, NUMBERS, SAMPLE },
    { "clustered_rotate", OP_SUB_GROUP_CLUSTERED_ROTATE, NUMBERS, U32 | TYPES_F16 },
    { "reduce_add", OP_SUB_GROUP_REDUCE_ADD, NUMBERS, SAMPLE },
    { "reduce_min", OP_SUB_GROUP_REDUCE_MIN, NUMBERS, DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U64) },
    { "reduce_max", OP_SUB_GROUP_REDUCE_MAX, NUMBERS, DTYPE_BIT(DTYPE_U16) | TYPES_F16 },
    { "scan_inclusive_add", OP_SUB_GROUP_SCAN_INCLUSIVE_ADD, NUMBERS, U32 | DTYPE_BIT(DTYPE_U8) },
    { "scan_exclusive_add", OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD, NUMBERS, DTYPE_BIT(DTYPE_U16) },
};

typedef struct {
    const Operation *op;
    Dtype type;
    unsigned lanes; /* of a vector, not of a subgroup */
    bool at_each_size;
} SubgroupCase;

/* How the kernels of one case differ. */
typedef struct {
    unsigned size;    /* that is required, or 0 */
    unsigned cluster; /* 0 for an operation that has none */
} SubgroupShape;

static void list_cases(CaseList *list)
{
    static const char *const variants[] = { "", ".v4", ".each_size" };
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        for (Dtype type = 0; type < DTYPE_COUNT; type++) {
            for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
                SubgroupCase test = { &operations[operators[i].op], type, v == 1 ? 4 : 1, v == 2 };
                bool is_quick = dtype_in(type, operators[i].quick_types) &&
                                (!v || (type == DTYPE_U32 && test.at_each_size));
                if (dtype_in(type, operators[i].types) &&
                    (test.lanes == 1 || operation_spans_subgroup(test.op)) &&
                    (is_quick || list->depth != DEPTH_QUICK))
                    case_list_add(list, &test, sizeof test,
                                  test.at_each_size ? "each_size" : "any_size", "%s.%s%s",
                                  operators[i].name, dtypes[type].name, variants[v]);
            }
        }
    }
}

/* A cluster must fit in a subgroup, so clusters stay small where its size is not known. */
static unsigned list_shapes(const SubgroupCase *test, const DeviceInfo *device,
                            SubgroupShape shapes[MAX_SHAPES])
{
    unsigned offered = test->at_each_size ? device->subgroup_sizes : 0;
    unsigned sizes = MAX(offered, 1), count = 0;
    for (unsigned size = 1; size <= MIN(sizes, device_group_size(device, 256)); size *= 2) {
        if (!(sizes & size))
            continue;
        unsigned required = offered ? size : 0;
        unsigned largest = required ? required : MAX(device->subgroup_size, 4);
        if (operation_id(test->op) != OP_SUB_GROUP_CLUSTERED_ROTATE)
            shapes[count++] = (SubgroupShape){ required };
        else
            for (unsigned cluster = MIN(2, largest); cluster <= largest; cluster *= 2)
                shapes[count++] = (SubgroupShape){ required, cluster };
    }
    return count;
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const SubgroupCase *test = spec;
    SubgroupShape shapes[MAX_SHAPES];
    for (unsigned i = 0, count = list_shapes(test, device, shapes); i < count; i++) {
        unsigned size = shapes[i].size, cluster = shapes[i].cluster;
        Kernel *kernel = kernel_instantiate(
            &kernel_file, "exchange", device_group_size(device, size ? 4 * size : USUAL_GROUP_SIZE),
            TEMPLATE_ARGS(arg_operation("OP", operation_id(test->op), test->type, test->lanes),
                          arg_type("T", test->type), arg_vector("V", test->type, test->lanes),
                          arg_truth("ROTATES", test->op->kind == OPERATION_SUBGROUP_SHUFFLE),
                          arg_if(cluster, arg_integer("CLUSTER", cluster))));
        kernel->subgroup_size = size;
        kernel->features |= test->at_each_size ? FEATURE_BIT(FEATURE_SUBGROUP_SIZES) : 0;
        kernel->fusable = true;
        if (size)
            kernel_extend_name(kernel, "size%u", size);
        g_ptr_array_add(kernels, kernel);
    }
}

/* Any `count` terms of a sum have an exact sum, which only an unsigned type may wrap. */
static uint64_t draw_value(Random *random, const SubgroupCase *test, unsigned count)
{
    Dtype type = test->type;
    const Operation *combines = test->op->combines;
    if (!combines || operation_id(combines) != OP_ADD || dtype_in(type, TYPES_UNSIGNED))
        return draw_bits(random, type);
    bool is_float = dtype_is_float(type);
    uint64_t bound = (is_float ? UINT64_C(1) << portable_precision(type) : dtype_sign_bit(type));
    uint64_t limit = MAX(bound / count / 2, 1);
    int64_t term = (int64_t)random_below(random, 2 * limit) - (int64_t)limit;
    return is_float ? bits_of_number(type, (double)term) : (uint64_t)term & dtype_mask(type);
}

typedef struct {
    const SubgroupCase *test;
    SubgroupShape shape;
    unsigned delta;
    SubgroupLayout layout;
    const Array *values;
} SubgroupLaunch;

/* The thread whose value a rotation returns, or -1 if there is none. */
static ptrdiff_t source_of(const SubgroupLaunch *launch, size_t thread)
{
    const SubgroupLayout *layout = &launch->layout;
    unsigned cluster = launch->shape.cluster ? launch->shape.cluster : layout->size;
    unsigned lane = layout_lane(layout, thread);
    if (launch->test->op->kind != OPERATION_SUBGROUP_SHUFFLE || cluster > layout->size)
        return (ptrdiff_t)thread;
    return layout_find(layout, thread, lane - lane % cluster + (lane + launch->delta) % cluster);
}

static uint64_t expected_result(const SubgroupLaunch *launch, size_t index)
{
    const SubgroupCase *test = launch->test;
    size_t thread = index / test->lanes, part = index % test->lanes;
    if (!test->op->combines)
        return array_get(launch->values, MAX(source_of(launch, thread), 0) * test->lanes + part);

    unsigned own = layout_lane(&launch->layout, thread), end = launch->layout.size, terms = 0;
    if (operation_in(test->op,
                     OPS(OP_SUB_GROUP_SCAN_INCLUSIVE_ADD, OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD)))
        end = own + (operation_id(test->op) == OP_SUB_GROUP_SCAN_INCLUSIVE_ADD);
    uint64_t total = 0;
    for (unsigned lane = 0; lane < end; lane++) {
        ptrdiff_t other = layout_find(&launch->layout, thread, lane);
        if (other < 0)
            continue;
        const uint64_t pair[] = { total, array_get(launch->values, other * test->lanes + part) };
        total = pair[1];
        if (terms++)
            operation_evaluate(test->op->combines, test->type, pair, &total);
    }
    return total;
}

/* A subgroup need not be full, and a rotation from an empty lane gives any value. */
static Ruling rule_on_rotation(const Oracle *oracle, size_t index, uint64_t got)
{
    const SubgroupLaunch *launch = oracle->context;
    if (source_of(launch, index / launch->test->lanes) < 0)
        return (Ruling){ VERDICT_UNDEFINED };
    return (Ruling){ got == array_get(oracle->expected, index) ? VERDICT_ALLOWED
                                                               : VERDICT_FORBIDDEN };
}

static void check_results(CaseRun *run, const SubgroupLaunch *launch, Buffer *results)
{
    Array *expected = run_array(run, launch->test->type, launch->values->shape);
    bool is_defined = true;
    for (size_t i = 0; i < expected->count; i++) {
        array_set(expected, i, expected_result(launch, i));
        is_defined &= source_of(launch, i / launch->test->lanes) >= 0;
    }
    Oracle *oracle = is_defined ? oracle_exact(run, expected, NULL)
                                : oracle_new(run, expected, rule_on_rotation, launch);
    oracle->may_vary = !is_defined;
    oracle->where = run_text(run, "the results in subgroups of %u", launch->layout.size);
    if (launch->test->op->kind == OPERATION_SUBGROUP_SHUFFLE)
        oracle->where = run_text(run, "%s, rotated by %u", oracle->where, launch->delta);
    if (launch->shape.cluster)
        oracle->where = run_text(run, "%s in clusters of %u", oracle->where, launch->shape.cluster);
    run_check(run, results, oracle);
}

static void launch_and_check(CaseRun *run, unsigned index, SubgroupLaunch launch)
{
    const SubgroupCase *test = launch.test;
    const Kernel *kernel = listed_kernel(run, index);
    Shape groups = run_narrow_shape(run, shape_flat(GROUPS));
    size_t threads = shape_count(&groups) * kernel->group_size;
    unsigned most_terms = launch.shape.size ? launch.shape.size : kernel->group_size;
    Array *values = run_array(run, test->type, shape_flat(threads * test->lanes));
    for (size_t i = 0; i < values->count; i++)
        array_set(values, i, draw_value(&run->random, test, most_terms));
    launch.values = values;

    Buffer *input = run_input(run, "values", values);
    Buffer *sizes = run_output(run, "sizes", DTYPE_U32, shape_flat(threads));
    Buffer *places = run_output(run, "places", DTYPE_U32, shape_flat(2 * threads));
    Buffer *results = run_output(run, "results", test->type, values->shape);
    run_launch(run, index, threads, ARG("values", input), ARG("sizes", sizes),
               ARG("places", places), ARG("results", results), ARG("threads", threads),
               ARG("delta", launch.delta));
    if (layout_check(run, kernel, sizes, places, &launch.layout))
        check_results(run, &launch, results);
}

static void run_case(const void *spec, CaseRun *run)
{
    /* The last two go all the way around a subgroup. */
    static const unsigned deltas[] = { 1, 0, 2, 7, 20, 127, 128, 133 };
    const SubgroupCase *test = spec;
    if (test->at_each_size && !run->device->info->subgroup_sizes)
        g_set_error(&run->result.error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                    "the device lets a kernel require a subgroup size, but does not say which "
                    "sizes it has");
    size_t launches = test->op->kind == OPERATION_SUBGROUP_SHUFFLE ? G_N_ELEMENTS(deltas) : 2;
    SubgroupShape shapes[MAX_SHAPES];
    for (unsigned i = 0, count = list_shapes(test, run->device->info, shapes); i < count; i++) {
        for (size_t k = 0; k < launches && !run->result.error; k++)
            launch_and_check(run, i, (SubgroupLaunch){ test, shapes[i], deltas[k] });
    }
}

const Suite suite_subgroup = { "subgroup", list_cases, add_kernels, run_case };
