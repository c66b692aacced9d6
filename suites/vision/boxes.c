/* get_valid_counts filters a tensor of [batch, boxes, fields]. A box is valid if its score is above
 * the threshold and its id is not negative. The outputs are each image's count, its valid boxes
 * packed first in their order, and their original indices. The rest is filled with -1.
 *
 * One launch marks the boxes, a scan ranks them, and two more launches pack and count them. */
#include "suites/lib/lib.h"

static const char kernel_text[] = {
#include "suites/vision/boxes.kernel.inc"
};
static const KernelFile kernel_file = { "suites/vision/boxes.kernel", kernel_text };

enum { MARK = SCAN_KERNELS, COMPACT, COUNT };

static const Scan scan = { DTYPE_I32, DTYPE_I32 };

typedef struct {
    const char *name, *shapes; /* each shape is images by boxes */
    /* Which boxes are built to be valid. The edges are both sides of each multiple of 32. */
    enum { KEEP_SOME, KEEP_ALL, KEEP_NONE, KEEP_FIRST, KEEP_LAST, KEEP_EDGES } keep;
    bool specials; /* scores include infinities and NaN */
    Depth depth;
} BoxScenario;

static const BoxScenario scenarios[] = {
    { "tiny", "2x0 0x5 1x1 7x1 3x2 1x5" },
    { "primes", "5x13 3x97 2x509 1x4099" },
    { "group", "3x31 3x32 3x33 2x64 2x65 2x255 2x256 2x257 1x1025" },
    { "detector", "1x2500 3x1000 16x500" },
    { "all", "1x1 3x257 2x1000", KEEP_ALL },
    { "none", "1x1 3x257 2x1000", KEEP_NONE },
    { "first", "3x257 2x1000", KEEP_FIRST },
    { "last", "3x257 2x1000", KEEP_LAST },
    { "edges", "3x257 2x1025", KEEP_EDGES },
    { "specials", "3x257", .specials = true },
    { "group_squared", "1x65537" },
    { "large", "1x65535 2x65536 1x122640 65537x3", .depth = DEPTH_FULL },
};

typedef struct {
    const char *name;
    unsigned fields, score;
    int id; /* or -1 */
} BoxColumns;

static const BoxColumns all_columns[] = {
    { "score1.id0", 6, 1, 0 },
    { "score0.no_id", 5, 0, -1 },
    { "score2.id6", 7, 2, 6 },
};

/* Every type holds these exactly. */
static const double thresholds[] = { 0, 0.5, -1, 0x1.5p-7 };

typedef struct {
    const BoxScenario *scenario;
    const BoxColumns *columns;
    Dtype type;
} BoxCase;

static void list_cases(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
            if (!dtype_in(type, TYPES_ARITHMETIC_FLOAT) || list->depth < scenarios[i].depth)
                continue;
            for (size_t k = 0; k < G_N_ELEMENTS(all_columns); k++) {
                BoxCase test = { &scenarios[i], &all_columns[k], type };
                case_list_add(list, &test, sizeof test, "boxes", "get_valid_counts.%s.%s.%s",
                              dtypes[type].name, all_columns[k].name, scenarios[i].name);
            }
        }
    }
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const TemplateArg *args = TEMPLATE_ARGS(arg_type("T", ((const BoxCase *)spec)->type));
    unsigned group_size = device_group_size(device, 64);
    scan_add_kernels(&scan, device, kernels);
    g_ptr_array_add(kernels, kernel_instantiate(&kernel_file, "mark", group_size, args));
    g_ptr_array_add(kernels, kernel_instantiate(&kernel_file, "compact", group_size, args));
    g_ptr_array_add(kernels, kernel_instantiate(&kernel_file, "count_valid", group_size, NULL));
}

static bool is_kept(Random *random, const BoxCase *test, size_t box, size_t boxes)
{
    switch (test->scenario->keep) {
    case KEEP_SOME:
        return random_below(random, 2);
    case KEEP_FIRST:
        return box == 0;
    case KEEP_LAST:
        return box + 1 == boxes;
    case KEEP_EDGES:
        return (box + 1) % 32 < 2;
    default:
        return test->scenario->keep == KEEP_ALL;
    }
}

/* A score is often the threshold itself or the closest normal value, which tells > from >=. */
static double draw_score(Random *random, const BoxCase *test, double threshold, bool above)
{
    Dtype type = test->type == DTYPE_F64 ? DTYPE_F32 : test->type;
    double sign = above ? 1 : -1;
    switch (random_below(random, test->scenario->specials ? 6 : 4)) {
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

static Array *draw_boxes(CaseRun *run, const BoxCase *test, Shape shape, double threshold)
{
    enum { BAD_SCORE = 1, BAD_ID = 2 };
    static const double good_ids[] = { 0, -0.0, 1, 79 }, bad_ids[] = { -1, -1, -0.5, -80 };
    const BoxColumns *columns = test->columns;
    Random *random = &run->random;
    Array *boxes =
        run_array(run, test->type, SHAPE(shape.extents[0], shape.extents[1], columns->fields));
    for (size_t box = 0; box < shape_count(&shape); box++) {
        uint64_t flaws = 0;
        if (!is_kept(random, test, box % shape.extents[1], shape.extents[1]))
            flaws = columns->id < 0 ? BAD_SCORE : 1 + random_below(random, 3);
        for (unsigned field = 0; field < columns->fields; field++) {
            double value;
            if (field == columns->score)
                value = draw_score(random, test, threshold, !(flaws & BAD_SCORE));
            else if ((int)field == columns->id)
                value = (flaws & BAD_ID ? bad_ids : good_ids)[random_below(random, 4)];
            else
                value = draw_number(random, test->type);
            array_set_number(boxes, box * columns->fields + field, value);
        }
    }
    return boxes;
}

static void filter_on_host(const BoxColumns *columns, double threshold, const Array *boxes,
                           Array *counts, Array *kept, Array *indices)
{
    size_t extent = boxes->shape.extents[1], fields = columns->fields;
    array_fill(kept, bits_of_number(kept->type, -1));
    array_fill(indices, bits_of_number(indices->type, -1));
    for (size_t image = 0; image < counts->count; image++) {
        size_t start = image * extent, row = start;
        for (size_t box = start; box < start + extent; box++) {
            bool has_id =
                columns->id < 0 || array_get_number(boxes, box * fields + columns->id) >= 0;
            if (has_id && array_get_number(boxes, box * fields + columns->score) > threshold) {
                for (size_t field = 0; field < fields; field++)
                    array_set(kept, row * fields + field, array_get(boxes, box * fields + field));
                array_set(indices, row++, box - start);
            }
        }
        array_set(counts, image, row - start);
    }
}

static void check(CaseRun *run, const BoxCase *test, Shape shape, double threshold)
{
    const BoxColumns *columns = test->columns;
    size_t batch = shape.extents[0], extent = shape.extents[1], total = batch * extent;
    Array *given = draw_boxes(run, test, shape, threshold);
    Array *right_counts = run_array(run, DTYPE_I32, shape_flat(batch));
    Array *right_kept = run_array(run, test->type, given->shape);
    Array *right_indices = run_array(run, DTYPE_I32, shape);
    filter_on_host(columns, threshold, given, right_counts, right_kept, right_indices);

    Buffer *boxes = run_input(run, "boxes", given);
    Buffer *counts = run_output_unlike(run, "counts", right_counts);
    Buffer *kept = run_output_unlike(run, "kept", right_kept);
    Buffer *indices = run_output_unlike(run, "indices", right_indices);
    Buffer *marks = run_output(run, "marks", DTYPE_I32, shape);
    Buffer *ranks = run_output(run, "ranks", DTYPE_I32, shape);
    run_launch(run, MARK, total, ARG("boxes", boxes), ARG("total", total),
               ARG("fields", columns->fields), ARG("marks", marks),
               ARG("score_column", columns->score), ARG("id_column", columns->id),
               ARG("threshold", threshold));
    scan_run(run, &scan, rows_of(&shape, 1), marks, ranks);
    run_launch(run, COMPACT, total, ARG("boxes", boxes), ARG("total", total),
               ARG("fields", columns->fields), ARG("ranks", ranks), ARG("kept", kept),
               ARG("indices", indices), ARG("extent", extent));
    run_launch(run, COUNT, batch, ARG("ranks", ranks), ARG("counts", counts), ARG("batch", batch),
               ARG("extent", extent));

    const char *problem = run_text(run, "for shape [%zux%zux%u] and threshold %g", batch, extent,
                                   columns->fields, threshold);
    run_check(run, counts,
              oracle_exact(run, right_counts, run_text(run, "the counts, %s", problem)));
    run_check(run, indices,
              oracle_exact(run, right_indices, run_text(run, "the indices, %s", problem)));
    run_check(run, kept,
              oracle_exact(run, right_kept, run_text(run, "the packed boxes, %s", problem)));
}

/* Every contract that defines comparisons for special values defines isnan for them too. */
static bool compares_specials(const CaseRun *run, Dtype type)
{
    Judge judge;
    run_init_judge(run, &judge, "isless", type, 1);
    return judge.own.bound.kind != BOUND_NONE &&
           !(judge.own.relaxations & (RELAX_FINITE_OPERANDS | RELAX_ORDERED_OPERANDS));
}

static void run_case(const void *spec, CaseRun *run)
{
    const BoxCase *test = spec;
    if (test->scenario->specials && !compares_specials(run, test->type))
        run_skip(run, run->device->info->traits[test->type].keeps_specials ? SKIP_API : SKIP_DEVICE,
                 "the contract promises nothing for infinities and NaN in %s",
                 dtypes[test->type].name);
    for (const char *list = test->scenario->shapes; *list;) {
        Shape shape = shape_parse(list, &list);
        /* Large inputs test the scan, for which one threshold is enough. */
        size_t count = shape_count(&shape) > 10000 ? 1 : G_N_ELEMENTS(thresholds);
        for (size_t i = 0; i < count && !run->result.error; i++)
            check(run, test, run_narrow_shape(run, shape), thresholds[i]);
    }
}

const Suite suite_vision_boxes = { "vision", list_cases, add_kernels, run_case };
