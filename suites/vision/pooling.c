/* Max and average pooling, over windows and over whole planes. */
#include "suites/vision/vision.h"

#include <math.h>

static const char window_text[] = {
#include "suites/vision/window.kernel.inc"
};
static const char plane_text[] = {
#include "suites/vision/plane.kernel.inc"
};

/* The windows along one axis. Padding never leaves one empty. */
typedef struct {
    int taps, stride, dilation;
    int before, after;
} Span;

typedef struct {
    int batch, channels, height, width;
} PoolShape;

typedef struct {
    const char *name;
    const PoolShape *shapes; /* ends with an empty one */
    Span y, x;               /* no taps: the window is the plane */
    bool overhangs;          /* the number of windows is rounded up */
    bool counts_padding;     /* in an average's divisor */
    Depth depth;
} Scenario;

static const PoolShape small[] = { { 1, 1, 1, 1 },  { 1, 3, 2, 2 },   { 2, 5, 7, 7 },
                                   { 1, 6, 8, 13 }, { 1, 2, 31, 33 }, { 0 } };
static const PoolShape large[] = { { 1, 16, 112, 112 }, { 2, 3, 224, 224 }, { 0 } };
static const PoolShape tiny_planes[] = {
    { 1, 1, 1, 1 }, { 2, 19, 1, 2 }, { 1, 33, 1, 19 }, { 2, 67, 7, 7 }, { 0 }
};
static const PoolShape group_planes[] = { { 1, 33, 1, 31 },  { 1, 33, 3, 11 },
                                          { 1, 33, 7, 9 },   { 1, 33, 8, 8 },
                                          { 1, 33, 5, 13 },  { 1, 33, 3, 43 },
                                          { 1, 33, 17, 61 }, { 0 } };
static const PoolShape many_planes[] = { { 1, 65537, 1, 3 }, { 0 } };

static const Scenario scenarios[] = {
    { "window2.stride2", small, { 2, 2, 1 }, { 2, 2, 1 } },
    { "window3.padded", small, { 3, 1, 1, 1, 1 }, { 3, 1, 1, 1, 1 } },
    { "window3.padding_counted",
      small,
      { 3, 2, 1, 1, 1 },
      { 3, 2, 1, 1, 1 },
      .counts_padding = true },
    { "window3.ceil", small, { 3, 2, 1 }, { 3, 2, 1 }, true },
    { "window3.ceil_padding_counted", small, { 3, 3, 1, 1, 1 }, { 3, 2, 1, 1, 1 }, true, true },
    { "window3.dilated", small, { 3, 1, 2, 2, 2 }, { 3, 1, 3, 3, 3 } },
    { "uneven", small, { 2, 3, 1, 0, 1 }, { 5, 1, 1, 3, 0 } },
    { "window7", small, { 7, 1, 1, 3, 3 }, { 7, 2, 1, 3, 3 } },
    { "large", large, { 3, 2, 1, 1, 1 }, { 3, 2, 1, 1, 1 }, .depth = DEPTH_FULL },
    { "tiny", tiny_planes },
    { "group", group_planes },
    { "large", large, .depth = DEPTH_FULL },
    { "many_groups", many_planes, .depth = DEPTH_FULL },
};

typedef struct {
    const char *name;
    bool channels_last;
} Layout;

static const Layout layouts[] = { { "nchw" }, { "nhwc", true } };

static const struct {
    bool averages;
    Dtype element, result;
} typings[] = {
    { false, DTYPE_I8, DTYPE_I8 },     { false, DTYPE_U8, DTYPE_U8 },
    { false, DTYPE_I32, DTYPE_I32 },   { false, DTYPE_F16, DTYPE_F16 },
    { false, DTYPE_BF16, DTYPE_BF16 }, { false, DTYPE_F32, DTYPE_F32 },
    { false, DTYPE_F64, DTYPE_F64 },   { true, DTYPE_F16, DTYPE_F16 },
    { true, DTYPE_F16, DTYPE_F32 },    { true, DTYPE_BF16, DTYPE_F32 },
    { true, DTYPE_F32, DTYPE_F32 },    { true, DTYPE_F64, DTYPE_F64 },
};

/* The tensor is [outer, height, width, inner], and the results [outer, rows, columns, inner]. */
typedef struct {
    const VisionCase *test;
    const Scenario *scenario;
    int outer, height, width, inner, rows, columns;
    Span y, x;
    Buffer *elements;
} Problem;

static bool is_global(const Scenario *scenario)
{
    return scenario->y.taps == 0;
}

static void bind_operator(Kernel *kernel, const VisionCase *test)
{
    Dtype type = test->result;
    kernel_bind_type(kernel, "T", test->element, 1);
    kernel_bind_type(kernel, "A", type, 1);
    kernel_bind_builtin(kernel, "COMBINE", test->averages ? "add" : "max", 2, type, 1);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "IDENTITY", type,
                                   .bits = test->averages ? 0 : dtype_limit(type, LIMIT_LOWEST) });
    if (test->averages)
        kernel_bind_builtin(kernel, "FINISH", "div", 2, type, 1);
    else
        kernel_bind_text(kernel, "FINISH(a, b)", "(a)");
}

static void add_kernels(const VisionCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    static const char *const sizes[] = { "height", "width", "out_height", "out_width",
                                         "counts_padding" };
    static const char *const spans[] = {
        "taps_y", "stride_y", "dilation_y", "before_y", "after_y",
        "taps_x", "stride_x", "dilation_x", "before_x", "after_x"
    };
    bool global = is_global(test->scenario);
    g_autofree char *name =
        g_strjoin("_", global ? "plane" : "window", test->averages ? "avg" : "max",
                  dtypes[test->element].name, dtypes[test->result].name, NULL);
    Kernel *kernel = vision_kernel(global ? plane_text : window_text, name, device);
    kernel_output(kernel, "results", test->result);
    kernel_input(kernel, "elements", test->element);
    kernel_scalar(kernel, "total", DTYPE_U32);
    kernel_scalar(kernel, "inner", DTYPE_U32);
    if (global) {
        kernel_scalar(kernel, "area", DTYPE_U32);
        kernel_shared(kernel, "partial", test->result, kernel->group_size);
    } else {
        kernel->fusable = true;
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            kernel_scalar(kernel, sizes[i], DTYPE_U32);
        for (size_t i = 0; i < G_N_ELEMENTS(spans); i++)
            kernel_scalar(kernel, spans[i], DTYPE_I32);
    }
    bind_operator(kernel, test);
    g_ptr_array_add(kernels, kernel);
}

static size_t result_count(const Problem *problem)
{
    return (size_t)problem->outer * problem->rows * problem->columns * problem->inner;
}

static void launch(CaseRun *run, Buffer *results, void *context)
{
    const Problem *problem = context;
    const Kernel *kernel = run->kernels->pdata[0];
    bool global = is_global(problem->scenario);
    Span y = problem->y, x = problem->x;
    const Argument arguments[] = {
        buffer_argument(results),
        buffer_argument(problem->elements),
        { .bits = result_count(problem) },
        { .bits = problem->inner },
        { .bits = (uint64_t)problem->height * (global ? problem->width : 1) },
        { .bits = problem->width },
        { .bits = problem->rows },
        { .bits = problem->columns },
        { .bits = problem->scenario->counts_padding },
        { .bits = y.taps },
        { .bits = y.stride },
        { .bits = y.dilation },
        { .bits = y.before },
        { .bits = y.after },
        { .bits = x.taps },
        { .bits = x.stride },
        { .bits = x.dilation },
        { .bits = x.before },
        { .bits = x.after },
    };
    run_launch(run, 0, result_count(problem) * (global ? kernel->group_size : 1), arguments);
}

/* An overhanging window must still start before the input ends. */
static int window_count(Span span, int size, bool overhangs)
{
    int room = span.before + size + span.after - (span.taps - 1) * span.dilation - 1;
    if (room < 0)
        return 0;
    int last = room / span.stride;
    return last + 1 +
           (overhangs && room % span.stride && (last + 1) * span.stride < span.before + size);
}

typedef struct {
    double largest, sum, divisor;
} Pooled;

static Pooled pool(const Problem *problem, const double *values, size_t index)
{
    int pixel = (int)index / problem->inner, line = pixel / problem->columns;
    Span y = problem->y, x = problem->x;
    int top = line % problem->rows * y.stride - y.before;
    int left = pixel % problem->columns * x.stride - x.before;
    Pooled pooled = { -INFINITY };
    for (int i = 0; i < y.taps * x.taps; i++) {
        int row = top + i / x.taps * y.dilation, column = left + i % x.taps * x.dilation;
        bool inside = row >= 0 && row < problem->height && column >= 0 && column < problem->width;
        bool padded = row < problem->height + y.after && column < problem->width + x.after;
        pooled.divisor += problem->scenario->counts_padding ? padded : inside;
        if (!inside)
            continue;
        size_t place =
            ((size_t)(line / problem->rows) * problem->height + row) * problem->width + column;
        double value = values[place * problem->inner + index % problem->inner];
        pooled.largest = fmax(pooled.largest, value);
        pooled.sum += value;
    }
    return pooled;
}

static uint64_t encode(Dtype type, double value)
{
    return dtype_is_float(type) ? dtype_encode(type, value, ROUND_NEAREST_EVEN)
                                : (uint64_t)(int64_t)value & dtype_mask(type);
}

/* Planes take turns at being negative, random, all at the lowest value, and random with the
 * greatest value first, last, or where threads meet. */
static double element_to_max(Dtype type, size_t plane, size_t place, size_t area, Random *random)
{
    enum { NEGATIVE, MIXED, LOWEST, PEAKS };
    const size_t peaks[] = { 0, area - 1, 31, 32, 63, 64, 127, 128 };
    size_t turn = plane % (PEAKS + G_N_ELEMENTS(peaks));
    if (turn == LOWEST)
        return dtype_decode(type, dtype_limit(type, LIMIT_LOWEST));
    if (turn >= PEAKS && place == peaks[turn - PEAKS])
        return dtype_decode(type, dtype_limit(type, LIMIT_MAX));
    double value = dtype_is_float(type)
                       ? vision_random(random, type)
                       : dtype_decode(type, random_bits(random) & dtype_mask(type));
    if (turn == NEGATIVE && !dtype_in(type, TYPES_UNSIGNED) && value >= 0)
        return dtype_is_float(type) ? -value : -1 - value;
    /* Only a peak has the greatest value. */
    return value - (encode(type, value) == dtype_limit(type, LIMIT_MAX));
}

/* Whole numbers up to this have exact sums in any order. */
static uint64_t addend_limit(const Problem *problem)
{
    uint64_t taps = (uint64_t)problem->y.taps * problem->x.taps;
    return MIN((UINT64_C(1) << vision_precision(problem->test->result)) / taps,
               UINT64_C(1) << vision_precision(problem->test->element));
}

static double element_to_average(const Problem *problem, Random *random)
{
    uint64_t limit = addend_limit(problem);
    double magnitude = (double)(limit - random_below(random, limit / 2));
    return random_below(random, 4) ? magnitude : -magnitude;
}

/* `tally` collects averages, which the contract judges as the division of an exact sum. */
static void check(CaseRun *run, Problem *problem, const char *where, const Judge *judge,
                  ErrorStats *stats)
{
    const VisionCase *test = problem->test;
    size_t area = (size_t)problem->height * problem->width, inner = problem->inner;
    size_t size = problem->outer * area * inner, count = result_count(problem);
    double *values = g_new(double, size);
    g_autofree void *bits = g_malloc_n(size, dtype_bytes(test->element));
    for (size_t i = 0; i < size; i++) {
        size_t plane = i / inner / area * inner + i % inner;
        values[i] = test->averages ? element_to_average(problem, &run->random)
                                   : element_to_max(test->element, plane, i / inner % area, area,
                                                    &run->random);
        dtype_store(test->element, bits, i, encode(test->element, values[i]));
    }

    Dtype type = test->result;
    g_autofree void *folded = g_malloc_n(count, dtype_bytes(type));
    void *divisors = g_malloc_n(count, dtype_bytes(type));
    for (size_t i = 0; i < count; i++) {
        Pooled pooled = pool(problem, values, i);
        dtype_store(type, folded, i, encode(type, test->averages ? pooled.sum : pooled.largest));
        dtype_store(type, divisors, i, encode(type, pooled.divisor));
    }

    g_free(values);

    g_autoptr(Buffer) elements = run_input(run, "elements", test->element, size, bits);
    problem->elements = elements;
    if (test->averages) {
        run_judge(run, judge, (const void *[]){ folded, divisors }, count, launch, problem, stats);
    } else {
        g_autoptr(Buffer) results = run_output(run, "results", type, count, folded);
        launch(run, results, problem);
        run_expect(run, results, folded, where);
    }
    g_free(divisors);
}

static Problem problem_of(const VisionCase *test, PoolShape shape)
{
    const Scenario *scenario = test->scenario;
    int inner = ((const Layout *)test->variant)->channels_last ? shape.channels : 1;
    Span y = is_global(scenario) ? (Span){ shape.height, 1, 1 } : scenario->y;
    Span x = is_global(scenario) ? (Span){ shape.width, 1, 1 } : scenario->x;
    return (Problem){
        .test = test,
        .scenario = scenario,
        .outer = shape.batch * shape.channels / inner,
        .height = shape.height,
        .width = shape.width,
        .inner = inner,
        .rows = window_count(y, shape.height, scenario->overhangs),
        .columns = window_count(x, shape.width, scenario->overhangs),
        .y = y,
        .x = x,
    };
}

/* With more taps, the error allowed to the division could hide a dropped element. */
static bool is_decisive(const Problem *problem)
{
    return !problem->test->averages ||
           32 * problem->y.taps * problem->x.taps <= 1 << vision_precision(problem->test->result);
}

static void run_case(const VisionCase *test, CaseRun *run)
{
    const Scenario *scenario = test->scenario;
    Judge judge;
    ErrorStats stats = { 0 };
    if (test->averages)
        run_init_judge(run, &judge, "div", test->result, 1);
    for (const PoolShape *listed = scenario->shapes; listed->batch && !run->result.error;
         listed++) {
        PoolShape shape = *listed;
        run_narrow_sizes(
            run, (int *[]){ &shape.batch, &shape.channels, &shape.height, &shape.width }, 4);
        Problem problem = problem_of(test, shape);
        g_autofree char *where =
            g_strdup_printf("the results for a batch of %d with %d channels of %dx%d", shape.batch,
                            shape.channels, shape.height, shape.width);
        if (is_decisive(&problem))
            check(run, &problem, where, &judge, &stats);
    }
    if (test->averages)
        case_result_add_stats(&run->result, &judge, &stats);
}

static void add_case(CaseList *list, VisionCase test)
{
    const Scenario *scenario = test.scenario;
    Problem smallest = problem_of(&test, scenario->shapes[0]);
    if (list->depth < scenario->depth || !is_decisive(&smallest))
        return;
    bool widens = test.element != test.result;
    case_list_add(list, &test, sizeof test, "pooling", "%s%s_pool.%s%s%s.%s.%s",
                  is_global(scenario) ? "global_" : "", test.averages ? "avg" : "max",
                  dtypes[test.element].name, widens ? ".to" : "",
                  widens ? dtypes[test.result].name : "", ((const Layout *)test.variant)->name,
                  scenario->name);
}

void pooling_list(CaseList *list)
{
    for (size_t t = 0; t < G_N_ELEMENTS(typings); t++) {
        for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
            for (size_t k = 0; k < G_N_ELEMENTS(layouts); k++)
                add_case(list,
                         (VisionCase){ add_kernels, run_case, typings[t].element, typings[t].result,
                                       &scenarios[i], &layouts[k], typings[t].averages });
        }
    }
}
