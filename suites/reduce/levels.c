/* Each tile of a row is reduced to one value, and those are reduced the same way, one level up.
 * Each level is a launch of its own, so no group ever waits for another. */
#include "suites/reduce/levels.h"

static const char kernel_text[] = {
#include "suites/reduce/reduce.kernel.inc"
};
static const KernelFile kernel_file = { "suites/reduce/reduce.kernel", kernel_text };

/* Past where f16 stops counting, and short of the 65,535 rounds at which llvmpipe ends a loop. */
enum { SERIAL_RUN = 4096 };

/* The kernels' numbers are sums of these. */
enum { READS_ELEMENTS = 1, WRITES_RESULTS = 2, KERNEL_COUNT = 4 };

static const struct {
    OperationId of_pair, of_subgroup;
} folds[] = {
    [FOLD_SUM] = { OP_ADD, OP_SUB_GROUP_REDUCE_ADD },
    [FOLD_PRODUCT] = { OP_MUL }, /* never by subgroups */
    [FOLD_MIN] = { OP_MIN, OP_SUB_GROUP_REDUCE_MIN },
    [FOLD_MAX] = { OP_MAX, OP_SUB_GROUP_REDUCE_MAX },
};

static Kernel *level_kernel(const RowReduction *reduction, Dtype from, Dtype to,
                            const DeviceInfo *device)
{
    const ReduceMethod *method = reduction->method;
    Fold fold = reduction->reducer->fold;
    Dtype type = reduction->accumulator;
    bool compares = reduction_compares(reduction), indexed = reduction->reducer->indexed;
    /* Floats are compared, since not every API's min and max say what becomes of NaN. */
    bool compares_floats = compares && dtype_is_float(type);
    Kernel *kernel = kernel_instantiate(
        &kernel_file, "level", scan_group_size(method->threads, device),
        TEMPLATE_ARGS(arg_type("T", from), arg_type("A", type), arg_type("R", to),
                      arg_literal("IDENTITY", type, bits_of_number(type, fold == FOLD_PRODUCT)),
                      arg_if(!indexed && !compares_floats,
                             arg_operation("COMBINE", folds[fold].of_pair, type, 1)),
                      arg_if(method->threads != SCAN_BY_GROUP,
                             arg_operation("REDUCE", folds[fold].of_subgroup, type, 1)),
                      arg_truth("LEAST", fold == FOLD_MIN), arg_truth("GREATEST", fold == FOLD_MAX),
                      arg_truth("NANS", compares_floats), arg_truth("INDEXED", indexed),
                      arg_truth("SERIAL", method->serial)));
    kernel->fusable = true;
    return kernel;
}

void levels_add_kernels(const RowReduction *reduction, const DeviceInfo *device, GPtrArray *kernels)
{
    for (unsigned i = 0; i < KERNEL_COUNT; i++) {
        Dtype from = i & READS_ELEMENTS ? reduction->element : reduction->accumulator;
        Dtype to = i & WRITES_RESULTS ? reduction->result : reduction->accumulator;
        g_ptr_array_add(kernels, level_kernel(reduction, from, to, device));
    }
}

typedef struct {
    Buffer *values, *indices;
} LevelBuffers;

static void run_level(CaseRun *run, const RowReduction *reduction, unsigned level, Rows rows,
                      LevelBuffers from, LevelBuffers final)
{
    const ReduceMethod *method = reduction->method;
    unsigned group_size = listed_kernel(run, 0)->group_size;
    size_t width = method->serial ? 1 : scan_tile_width(method->threads, group_size, rows.extent);
    size_t length = method->serial ? SERIAL_RUN : 1;
    /* An empty row has a tile too, which gives the identity. */
    size_t tiles = MAX((rows.extent + width * length - 1) / (width * length), 1);

    LevelBuffers to = final;
    if (tiles > 1) {
        to.values =
            run_output(run, "partial results", reduction->accumulator, SHAPE(rows.rows, tiles));
        to.indices = run_output(run, "partial indices", DTYPE_U32,
                                SHAPE(rows.rows, reduction->reducer->indexed ? tiles : 0));
    }
    unsigned kernel = (level == 0 ? READS_ELEMENTS : 0) + (tiles == 1 ? WRITES_RESULTS : 0);
    run_launch(run, kernel, rows.rows * tiles * width, ARG("rows", rows.rows),
               ARG("extent", rows.extent), ARG("stride", rows.stride), ARG("width", width),
               ARG("tiles", tiles), ARG("run", length), ARG("level", level),
               ARG("elements", from.values), ARG("sources", from.indices),
               ARG("results", to.values), ARG("indices", to.indices));
    if (tiles > 1)
        run_level(run, reduction, level + 1, (Rows){ rows.rows, tiles, 1 }, to, final);
}

void levels_run(CaseRun *run, const RowReduction *reduction, Rows rows, Buffer *elements,
                Buffer *results, Buffer *indices)
{
    Buffer *none = run_input(run, "sources", run_array(run, DTYPE_U32, shape_flat(0)));
    run_level(run, reduction, 0, rows, (LevelBuffers){ elements, none },
              (LevelBuffers){ results, indices });
}
