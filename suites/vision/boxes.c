/* get_valid_counts: boxes are marked, the marks are scanned, and the sums place the valid boxes. */
#include "suites/cumsum/scan.h"
#include "suites/vision/vision.h"

#include <math.h>

static const char mark_text[] = {
#include "suites/vision/mark.kernel.inc"
};
static const char compact_text[] = {
#include "suites/vision/compact.kernel.inc"
};
static const char count_text[] = {
#include "suites/vision/count.kernel.inc"
};

/* These come after the scan's kernels. */
enum { MARK, COMPACT, COUNT, OWN_KERNELS };

static const Scan scan = { DTYPE_I32, DTYPE_I32 };

/* Which boxes are built to be valid. */
typedef enum { KEEP_SOME, KEEP_ALL, KEEP_NONE, KEEP_FIRST, KEEP_LAST, KEEP_EDGES } Keep;

typedef struct {
    unsigned batch, boxes;
} Size;

typedef struct {
    const char *name;
    Size sizes[10]; /* ends with 0 by 0 */
    Keep keep;
    bool specials; /* scores include infinities and NaN */
    Depth depth;
} Scenario;

static const Scenario scenarios[] = {
    { "tiny", { { 2, 0 }, { 0, 5 }, { 1, 1 }, { 7, 1 }, { 3, 2 }, { 1, 5 } } },
    { "primes", { { 5, 13 }, { 3, 97 }, { 2, 509 }, { 1, 4099 } } },
    { "group",
      { { 3, 31 },
        { 3, 32 },
        { 3, 33 },
        { 2, 64 },
        { 2, 65 },
        { 2, 255 },
        { 2, 256 },
        { 2, 257 },
        { 1, 1025 } } },
    { "detector", { { 1, 2500 }, { 3, 1000 }, { 16, 500 } } },
    { "all", { { 1, 1 }, { 3, 257 }, { 2, 1000 } }, KEEP_ALL },
    { "none", { { 1, 1 }, { 3, 257 }, { 2, 1000 } }, KEEP_NONE },
    { "first", { { 3, 257 }, { 2, 1000 } }, KEEP_FIRST },
    { "last", { { 3, 257 }, { 2, 1000 } }, KEEP_LAST },
    { "edges", { { 3, 257 }, { 2, 1025 } }, KEEP_EDGES },
    { "specials", { { 3, 257 } }, .specials = true },
    { "group_squared", { { 1, 65537 } } },
    { "large", { { 1, 65535 }, { 2, 65536 }, { 1, 122640 }, { 65537, 3 } }, .depth = DEPTH_FULL },
};

typedef struct {
    const char *name;
    unsigned fields, score;
    int id; /* or -1 */
} Columns;

static const Columns all_columns[] = {
    { "score1.id0", 6, 1, 0 },
    { "score0.no_id", 5, 0, -1 },
    { "score2.id6", 7, 2, 6 },
};

/* Every type holds these exactly. */
static const double thresholds[] = { 0, 0.5, -1, 0x1.5p-7 };

typedef struct {
    const Scenario *scenario;
    const Columns *columns;
    Dtype type;
    Size size;
    double threshold;
} Problem;

static Kernel *box_kernel(const char *text, const char *step, Dtype type, const DeviceInfo *device)
{
    g_autofree char *name = g_strjoin("_", step, dtypes[type].name, NULL);
    Kernel *kernel = vision_kernel(text, name, device);
    kernel_input(kernel, "boxes", type);
    kernel_scalar(kernel, "total", DTYPE_U32);
    kernel_scalar(kernel, "fields", DTYPE_U32);
    kernel_bind_type(kernel, "T", type, 1);
    return kernel;
}

static void add_kernels(const VisionCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    scan_add_kernels(&scan, device, kernels);

    Kernel *mark = box_kernel(mark_text, "mark", test->element, device);
    kernel_output(mark, "marks", DTYPE_I32);
    kernel_scalar(mark, "score_column", DTYPE_U32);
    kernel_scalar(mark, "id_column", DTYPE_I32);
    kernel_scalar(mark, "threshold", DTYPE_F32);
    g_ptr_array_add(kernels, mark);

    Kernel *compact = box_kernel(compact_text, "compact", test->element, device);
    kernel_input(compact, "ranks", DTYPE_I32);
    kernel_output(compact, "kept", test->element);
    kernel_output(compact, "indices", DTYPE_I32);
    kernel_scalar(compact, "extent", DTYPE_U32);
    g_ptr_array_add(kernels, compact);

    Kernel *count = vision_kernel(count_text, "count", device);
    kernel_input(count, "ranks", DTYPE_I32);
    kernel_output(count, "counts", DTYPE_I32);
    kernel_scalar(count, "batch", DTYPE_U32);
    kernel_scalar(count, "extent", DTYPE_U32);
    g_ptr_array_add(kernels, count);
}

static bool is_kept(const Problem *problem, size_t box, Random *random)
{
    switch (problem->scenario->keep) {
    case KEEP_SOME:
        return random_below(random, 2);
    case KEEP_FIRST:
        return box == 0;
    case KEEP_LAST:
        return box + 1 == problem->size.boxes;
    case KEEP_EDGES:
        return (box + 1) % 32 < 2;
    default:
        return problem->scenario->keep == KEEP_ALL;
    }
}

/* Often the threshold itself or the closest normal value, to tell > from >=. */
static double pick_score(const Problem *problem, bool above, Random *random)
{
    Dtype type = problem->type == DTYPE_F64 ? DTYPE_F32 : problem->type;
    double threshold = problem->threshold, sign = above ? 1 : -1;
    switch (random_below(random, problem->scenario->specials ? 6 : 4)) {
    case 0:
        return threshold == 0 ? sign * dtypes[type].min_normal
                              : dtype_step(type, threshold, above ? 1 : -1);
    case 1:
        return above ? dtypes[type].max : threshold;
    case 4:
        return sign * INFINITY;
    case 5:
        return above ? INFINITY : NAN;
    default:
        return threshold + sign * (double)(1 + random_below(random, 100)) / 16;
    }
}

static double pick_id(bool valid, Random *random)
{
    static const double ids[2][4] = { { -1, -1, -0.5, -80 }, { 0, -0.0, 1, 79 } };
    return ids[valid][random_below(random, 4)];
}

static void *build_boxes(const Problem *problem, Random *random)
{
    const Columns *columns = problem->columns;
    size_t total = (size_t)problem->size.batch * problem->size.boxes;
    void *boxes = g_malloc_n(total * columns->fields, dtype_bytes(problem->type));
    for (size_t box = 0; box < total; box++) {
        enum { BAD_SCORE = 1, BAD_ID = 2 };
        uint64_t flaws = 0;
        if (!is_kept(problem, box % problem->size.boxes, random))
            flaws = columns->id < 0 ? BAD_SCORE : 1 + random_below(random, 3);
        for (unsigned field = 0; field < columns->fields; field++) {
            double value = field == columns->score
                               ? pick_score(problem, !(flaws & BAD_SCORE), random)
                           : (int)field == columns->id ? pick_id(!(flaws & BAD_ID), random)
                                                       : vision_random(random, problem->type);
            dtype_store(problem->type, boxes, box * columns->fields + field,
                        dtype_encode(problem->type, value, ROUND_NEAREST_EVEN));
        }
    }
    return boxes;
}

static bool is_valid(const Problem *problem, const void *box)
{
    const Columns *columns = problem->columns;
    Dtype type = problem->type;
    return dtype_decode(type, dtype_load(type, box, columns->score)) > problem->threshold &&
           (columns->id < 0 || dtype_decode(type, dtype_load(type, box, columns->id)) >= 0);
}

static void reference(const Problem *problem, const char *boxes, int32_t *counts, char *kept,
                      int32_t *indices)
{
    Size size = problem->size;
    size_t fields = problem->columns->fields, bytes = fields * dtype_bytes(problem->type);
    uint64_t filler = dtype_encode(problem->type, -1, ROUND_NEAREST_EVEN);
    for (size_t image = 0; image < size.batch; image++) {
        size_t start = image * size.boxes, row = start;
        for (size_t box = start; box < start + size.boxes; box++) {
            if (!is_valid(problem, boxes + box * bytes))
                continue;
            memcpy(kept + row * bytes, boxes + box * bytes, bytes);
            indices[row++] = (int32_t)(box - start);
        }
        counts[image] = (int32_t)(row - start);
        for (; row < start + size.boxes; row++) {
            indices[row] = -1;
            for (size_t field = 0; field < fields; field++)
                dtype_store(problem->type, kept, row * fields + field, filler);
        }
    }
}

static void launch(CaseRun *run, const Problem *problem, const Buffer *boxes, const Buffer *counts,
                   const Buffer *kept, const Buffer *indices)
{
    const Columns *columns = problem->columns;
    Size size = problem->size;
    size_t total = (size_t)size.batch * size.boxes;
    unsigned own = run->kernels->len - OWN_KERNELS;
    g_autoptr(Buffer) marks = run_output(run, "marks", DTYPE_I32, total, NULL);
    g_autoptr(Buffer) ranks = run_output(run, "ranks", DTYPE_I32, total, NULL);
    const Argument marking[] = {
        buffer_argument(boxes),
        { .bits = total },
        { .bits = columns->fields },
        buffer_argument(marks),
        { .bits = columns->score },
        { .bits = (uint32_t)columns->id },
        { .bits = dtype_encode(DTYPE_F32, problem->threshold, ROUND_NEAREST_EVEN) },
    };
    const Argument compacting[] = {
        buffer_argument(boxes), { .bits = total },     { .bits = columns->fields },
        buffer_argument(ranks), buffer_argument(kept), buffer_argument(indices),
        { .bits = size.boxes },
    };
    const Argument counting[] = {
        buffer_argument(ranks),
        buffer_argument(counts),
        { .bits = size.batch },
        { .bits = size.boxes },
    };
    run_launch(run, own + MARK, total, marking);
    scan_run(run, &scan, (Rows){ size.batch, size.boxes, 1 }, marks, ranks);
    run_launch(run, own + COMPACT, total, compacting);
    run_launch(run, own + COUNT, size.batch, counting);
}

static void expect(CaseRun *run, const Problem *problem, const char *name, Buffer *output,
                   const void *expected)
{
    g_autofree char *where =
        g_strdup_printf("the %s, for shape [%ux%ux%u] and threshold %g", name, problem->size.batch,
                        problem->size.boxes, problem->columns->fields, problem->threshold);
    run_expect(run, output, expected, where);
}

static void check(CaseRun *run, const Problem *problem)
{
    Dtype type = problem->type;
    size_t batch = problem->size.batch, total = batch * problem->size.boxes;
    size_t elements = total * problem->columns->fields;
    g_autofree void *given = build_boxes(problem, &run->random);
    g_autofree int32_t *right_counts = g_new(int32_t, batch);
    g_autofree void *right_kept = g_malloc_n(elements, dtype_bytes(type));
    g_autofree int32_t *right_indices = g_new(int32_t, total);
    reference(problem, given, right_counts, right_kept, right_indices);

    g_autoptr(Buffer) boxes = run_input(run, "boxes", type, elements, given);
    g_autoptr(Buffer) counts = run_output(run, "counts", DTYPE_I32, batch, right_counts);
    g_autoptr(Buffer) kept = run_output(run, "kept", type, elements, right_kept);
    g_autoptr(Buffer) indices = run_output(run, "indices", DTYPE_I32, total, right_indices);
    launch(run, problem, boxes, counts, kept, indices);
    expect(run, problem, "counts", counts, right_counts);
    expect(run, problem, "indices", indices, right_indices);
    expect(run, problem, "packed boxes", kept, right_kept);
}

/* Every contract that defines comparisons for special values defines isnan for them too. */
static bool compares_specials(const CaseRun *run, Dtype type)
{
    Judge judge;
    run_init_judge(run, &judge, "isless", type, 1);
    return judge.own.bound.kind != BOUND_NONE &&
           !(judge.own.relaxations & (RELAX_FINITE_OPERANDS | RELAX_ORDERED_OPERANDS));
}

static void run_case(const VisionCase *test, CaseRun *run)
{
    const Scenario *scenario = test->scenario;
    if (scenario->specials && !compares_specials(run, test->element)) {
        run_skip(run, "the contract promises nothing for infinities and NaN in %s",
                 dtypes[test->element].name);
        return;
    }
    for (const Size *size = scenario->sizes; size->batch || size->boxes; size++) {
        /* Large inputs test the scan, for which one threshold is enough. */
        size_t count = size->batch * size->boxes > 10000 ? 1 : G_N_ELEMENTS(thresholds);
        for (size_t i = 0; i < count && !run->result.error; i++) {
            ShrinkAxis axes[] = { { size->batch }, { size->boxes } };
            run_narrow(run, axes, G_N_ELEMENTS(axes));
            Size left = { axes[0].count, axes[1].count };
            check(run, &(Problem){ scenario, test->variant, test->element, left, thresholds[i] });
        }
    }
}

void boxes_list(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (size_t i = 0; dtype_in(type, TYPES_ARITHMETIC_FLOAT) && i < G_N_ELEMENTS(scenarios);
             i++) {
            for (size_t k = 0; list->depth >= scenarios[i].depth && k < G_N_ELEMENTS(all_columns);
                 k++) {
                VisionCase test = { add_kernels, run_case,      type,
                                    type,        &scenarios[i], &all_columns[k] };
                case_list_add(list, &test, sizeof test, "boxes", "get_valid_counts.%s.%s.%s",
                              dtypes[type].name, all_columns[k].name, scenarios[i].name);
            }
        }
    }
}
