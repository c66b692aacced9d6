/* Each tile of a row is reduced to one value, and those are reduced the same way, one level up.
 * Each level is a launch of its own, so no group ever waits for another. */
#include "suites/reduce/levels.h"

static const char load_text[] = {
#include "suites/reduce/load.kernel.inc"
};
static const char tree_text[] = {
#include "suites/reduce/tree.kernel.inc"
};
static const char subgroups_text[] = {
#include "suites/reduce/subgroups.kernel.inc"
};
static const char store_text[] = {
#include "suites/reduce/store.kernel.inc"
};

/* Past where f16 stops counting, and short of the 65,535 rounds at which llvmpipe ends a loop. */
enum { SERIAL_RUN = 4096 };

/* The kernels' numbers are sums of these. */
enum { READS_ELEMENTS = 1, WRITES_RESULTS = 2, KERNEL_COUNT = 4 };

static const struct {
    const char *builtin, *subgroup_builtin, *beats;
} folds[] = {
    [FOLD_SUM] = { "add", "sub_group_reduce_add" },
    [FOLD_PRODUCT] = { "mul" },
    [FOLD_MIN] = { "min", "sub_group_reduce_min", "<" },
    [FOLD_MAX] = { "max", "sub_group_reduce_max", ">" },
};

uint64_t reduction_number(Dtype type, int64_t number)
{
    return dtype_is_float(type) ? dtype_encode(type, (double)number, ROUND_NEAREST_EVEN)
                                : (uint64_t)number & dtype_mask(type);
}

static void bind_fold(Kernel *kernel, const Reduction *reduction)
{
    const Reducer *reducer = reduction->reducer;
    Dtype type = reduction->accumulator;
    bool compares = reduction_compares(reduction);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "IDENTITY", type,
                                   .bits = reduction_number(type, reducer->fold == FOLD_PRODUCT) });
    if (compares)
        kernel_bind_text(kernel, "IDEMPOTENT", "1");
    if (reducer->indexed)
        kernel_bind_text(kernel, "INDEXED", "1");
    if (!compares || (!reducer->indexed && !dtype_is_float(type))) {
        kernel_bind_builtin(kernel, "COMBINE", folds[reducer->fold].builtin, 2, type, 1);
        return;
    }
    kernel_bind_text(kernel, "BEATS", "%s", folds[reducer->fold].beats);
    if (dtype_is_float(type))
        kernel_bind_builtin(kernel, "ISNAN", "isnan", 1, type, 1);
    else
        kernel_bind_text(kernel, "ISNAN(a)", "0");
}

static void bind_subgroups(Kernel *kernel, const Reduction *reduction)
{
    kernel_bind_builtin(kernel, "REDUCE", folds[reduction->reducer->fold].subgroup_builtin, 1,
                        reduction->accumulator, 1);
    kernel_bind_builtin(kernel, "LEAST", "sub_group_reduce_min", 1, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "GREATEST", "sub_group_reduce_max", 1, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "MEMBER", "get_sub_group_local_id", 0, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "SUBGROUP", "get_sub_group_id", 0, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "SUBGROUPS", "get_num_sub_groups", 0, DTYPE_U32, 1);
}

static Kernel *level_kernel(const Reduction *reduction, Dtype from, Dtype to,
                            const DeviceInfo *device)
{
    static const char *const geometry[] = { "rows",  "extent", "stride", "width",
                                            "tiles", "run",    "level" };
    const Method *method = reduction->method;
    const char *together = method->team == TEAM_GROUP ? tree_text : subgroups_text;
    g_autofree char *body =
        g_strconcat(load_text, method->serial ? "" : together, store_text, NULL);
    Kernel *kernel =
        kernel_new(body, team_group_size(method->team, device), "reduce_%s_%s_%s_%s_%s",
                   reduction->reducer->name, method->name, dtypes[from].name,
                   dtypes[reduction->accumulator].name, dtypes[to].name);
    kernel->fusable = true;
    for (size_t i = 0; i < G_N_ELEMENTS(geometry); i++)
        kernel_scalar(kernel, geometry[i], DTYPE_U32);
    kernel_input(kernel, "elements", from);
    kernel_input(kernel, "sources", DTYPE_U32);
    kernel_output(kernel, "results", to);
    kernel_output(kernel, "indices", DTYPE_U32);
    kernel_bind_type(kernel, "T", from, 1);
    kernel_bind_type(kernel, "A", reduction->accumulator, 1);
    kernel_bind_type(kernel, "R", to, 1);
    bind_fold(kernel, reduction);

    if (method->serial) {
        kernel_bind_text(kernel, "SERIAL", "1");
        return kernel;
    }
    kernel_shared(kernel, "partial", reduction->accumulator, kernel->group_size);
    kernel_shared(kernel, "places", DTYPE_U32, kernel->group_size);
    if (method->team != TEAM_GROUP)
        bind_subgroups(kernel, reduction);
    return kernel;
}

void levels_add_kernels(const Reduction *reduction, const DeviceInfo *device, GPtrArray *kernels)
{
    for (unsigned i = 0; i < KERNEL_COUNT; i++) {
        Dtype from = i & READS_ELEMENTS ? reduction->element : reduction->accumulator;
        Dtype to = i & WRITES_RESULTS ? reduction->result : reduction->accumulator;
        g_ptr_array_add(kernels, level_kernel(reduction, from, to, device));
    }
}

typedef struct {
    const Buffer *values, *indices;
} Pair;

static void run_level(CaseRun *case_run, const Reduction *reduction, unsigned level, Rows rows,
                      Pair from, Pair final)
{
    const Method *method = reduction->method;
    unsigned group_size = ((const Kernel *)case_run->kernels->pdata[0])->group_size;
    size_t width = method->serial ? 1 : team_width(method->team, group_size, rows.extent);
    size_t run = method->serial ? SERIAL_RUN : 1;
    /* An empty row has a tile too, which gives the identity. */
    size_t tiles = MAX((rows.extent + width * run - 1) / (width * run), 1);
    Rows above = { rows.rows, tiles, 1 };

    g_autoptr(Buffer) values = NULL;
    g_autoptr(Buffer) indices = NULL;
    Pair to = final;
    if (tiles > 1) {
        size_t count = rows_count(above);
        values = run_output(case_run, "partial results", reduction->accumulator, count, NULL);
        indices = run_output(case_run, "partial indices", DTYPE_U32,
                             reduction->reducer->indexed ? count : 0, NULL);
        to = (Pair){ values, indices };
    }
    const Argument arguments[] = {
        { .bits = rows.rows },
        { .bits = rows.extent },
        { .bits = rows.stride },
        { .bits = width },
        { .bits = tiles },
        { .bits = run },
        { .bits = level },
        buffer_argument(from.values),
        buffer_argument(from.indices),
        buffer_argument(to.values),
        buffer_argument(to.indices),
    };
    unsigned kernel = (level == 0 ? READS_ELEMENTS : 0) + (tiles == 1 ? WRITES_RESULTS : 0);
    run_launch(case_run, kernel, rows_count(above) * width, arguments);
    if (tiles > 1)
        run_level(case_run, reduction, level + 1, above, to, final);
}

void levels_run(CaseRun *run, const Reduction *reduction, Rows rows, const Buffer *elements,
                const Buffer *results, const Buffer *indices)
{
    g_autoptr(Buffer) none = run_input(run, "sources", DTYPE_U32, 0, NULL);
    run_level(run, reduction, 0, rows, (Pair){ elements, none }, (Pair){ results, indices });
}
