/* Max and average pooling, over windows and over whole planes. */
#include "suites/lib/lib.h"

static const char kernel_text[] = {
#include "suites/vision/pool.kernel.inc"
};
static const KernelFile kernel_file = { "suites/vision/pool.kernel", kernel_text };

/* The windows along one axis, and the padding, which never leaves one of them empty. */
typedef struct {
    int taps, stride, dilation, before, after;
} PoolAxis;

typedef struct {
    const char *name, *shapes; /* each shape is batch, channels, height and width */
    PoolAxis y, x;             /* with no taps, the window is the whole plane */
    bool overhangs;            /* the number of windows is rounded up */
    bool counts_padding;       /* in an average's divisor */
    Depth depth;
} PoolScenario;

static const char small[] = "1x1x1x1 1x3x2x2 2x5x7x7 1x6x8x13 1x2x31x33";
static const char large[] = "1x16x112x112 2x3x224x224";

static const PoolScenario scenarios[] = {
    { "window2.stride2", small, { 2, 2, 1 }, { 2, 2, 1 } },
    { "window3.padded", small, { 3, 1, 1, 1, 1 }, { 3, 1, 1, 1, 1 } },
    { "window3.padding_counted", small, { 3, 2, 1, 1, 1 }, { 3, 2, 1, 1, 1 }, false, true },
    { "window3.ceil", small, { 3, 2, 1 }, { 3, 2, 1 }, true },
    { "window3.ceil_padding_counted", small, { 3, 3, 1, 1, 1 }, { 3, 2, 1, 1, 1 }, true, true },
    { "window3.dilated", small, { 3, 1, 2, 2, 2 }, { 3, 1, 3, 3, 3 } },
    { "uneven", small, { 2, 3, 1, 0, 1 }, { 5, 1, 1, 3, 0 } },
    { "window7", small, { 7, 1, 1, 3, 3 }, { 7, 2, 1, 3, 3 } },
    { "large", large, { 3, 2, 1, 1, 1 }, { 3, 2, 1, 1, 1 }, .depth = DEPTH_FULL },
    { "tiny", "1x1x1x1 2x19x1x2 1x33x1x19 2x67x7x7" },
    { "group", "1x33x1x31 1x33x3x11 1x33x7x9 1x33x8x8 1x33x5x13 1x33x3x43 1x33x17x61" },
    { "large", large, .depth = DEPTH_FULL },
    { "many_groups", "1x65537x1x3", .depth = DEPTH_FULL },
};

typedef struct {
    Dtype element, result;
    bool averages, channels_last, is_global;
    PoolScenario scenario;
} PoolCase;

static const PoolCase typings[] = {
    { DTYPE_I8, DTYPE_I8 },          { DTYPE_U8, DTYPE_U8 },         { DTYPE_I32, DTYPE_I32 },
    { DTYPE_F16, DTYPE_F16 },        { DTYPE_BF16, DTYPE_BF16 },     { DTYPE_F32, DTYPE_F32 },
    { DTYPE_F64, DTYPE_F64 },        { DTYPE_F16, DTYPE_F16, true }, { DTYPE_F16, DTYPE_F32, true },
    { DTYPE_BF16, DTYPE_F32, true }, { DTYPE_F32, DTYPE_F32, true }, { DTYPE_F64, DTYPE_F64, true },
};

/* Fits a global window to the shape, and returns whether a dropped element would be noticed. */
static bool fit_window(PoolCase *test, Shape shape)
{
    PoolScenario *s = &test->scenario;
    if (test->is_global) {
        s->y = (PoolAxis){ (int)shape.extents[2], 1, 1 };
        s->x = (PoolAxis){ (int)shape.extents[3], 1, 1 };
    }
    return !test->averages || mean_is_decisive(test->result, (size_t)s->y.taps * s->x.taps);
}

static void list_cases(CaseList *list)
{
    for (size_t t = 0; t < G_N_ELEMENTS(typings); t++) {
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(scenarios); i++) {
            PoolScenario s = scenarios[i / 2];
            PoolCase test = { typings[t].element,     typings[t].result,      typings[t].averages,
                              .channels_last = i % 2, .is_global = !s.y.taps, s };
            if (list->depth >= s.depth && fit_window(&test, shape_parse(s.shapes, NULL)))
                case_list_add(list, &test, sizeof test, "pooling", "%s%s_pool.%s.%s.%s",
                              test.is_global ? "global_" : "", test.averages ? "avg" : "max",
                              case_types(test.element, test.result),
                              test.channels_last ? "nhwc" : "nchw", s.name);
        }
    }
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const PoolCase *test = spec;
    Dtype type = test->result;
    uint64_t identity = test->averages ? 0 : dtype_limit(type, LIMIT_LOWEST);
    Kernel *kernel = kernel_instantiate(
        &kernel_file, test->is_global ? "plane" : "window", device_group_size(device, 64),
        TEMPLATE_ARGS(arg_type("T", test->element), arg_type("A", type),
                      arg_literal("IDENTITY", type, identity),
                      arg_truth("AVERAGES", test->averages)));
    kernel->fusable = !test->is_global;
    g_ptr_array_add(kernels, kernel);
}

/* An overhanging window must still start before the input ends. */
static int window_count(PoolAxis axis, int size, bool overhangs)
{
    int room = axis.before + size + axis.after - (axis.taps - 1) * axis.dilation - 1;
    int whole = room < 0 ? 0 : room / axis.stride + 1;
    bool is_cut = room > 0 && room % axis.stride && whole * axis.stride < axis.before + size;
    return whole + (overhangs && is_cut);
}

/* Planes take turns at being negative, random, all at the lowest value, and random with the
 * greatest value first, last, or where threads meet. Not every API defines max for infinities. */
static double draw_for_max(Random *random, Dtype type, size_t plane, size_t place, size_t area)
{
    enum { NEGATIVE, MIXED, LOWEST, PEAKS };
    const size_t peaks[] = { 0, area - 1, 31, 32, 63, 64, 127, 128 };
    size_t turn = plane % (PEAKS + G_N_ELEMENTS(peaks));
    if (turn == LOWEST || (turn >= PEAKS && place == peaks[turn - PEAKS]))
        return dtype_decode(type, dtype_limit(type, turn == LOWEST ? LIMIT_LOWEST : LIMIT_MAX));
    double value = draw_number(random, type);
    if (turn == NEGATIVE && !dtype_in(type, TYPES_UNSIGNED) && value >= 0)
        return dtype_is_float(type) ? -value : -1 - value;
    /* Only a peak has the greatest value. */
    return value - (bits_of_number(type, value) == dtype_limit(type, LIMIT_MAX));
}

/* Sets the sum or the maximum of one window, and its divisor. */
static void fold(const PoolCase *test, const Array *values, size_t index, Array *folded,
                 Array *divisors)
{
    PoolAxis y = test->scenario.y, x = test->scenario.x;
    int height = (int)values->shape.extents[1], width = (int)values->shape.extents[2], at[4];
    shape_coordinates(&folded->shape, index, at);
    double result = test->averages ? 0 : -INFINITY, divisor = 0;
    for (int i = 0; i < y.taps * x.taps; i++) {
        int row = at[1] * y.stride - y.before + i / x.taps * y.dilation;
        int column = at[2] * x.stride - x.before + i % x.taps * x.dilation;
        bool is_inside = row >= 0 && row < height && column >= 0 && column < width;
        bool is_padded = row < height + y.after && column < width + x.after;
        divisor += test->scenario.counts_padding ? is_padded : is_inside;
        if (is_inside) {
            size_t place = shape_index(&values->shape, (int[]){ at[0], row, column, at[3] });
            double value = array_get_number(values, place);
            result = test->averages ? result + value : fmax(result, value);
        }
    }
    array_set_number(folded, index, result);
    array_set_number(divisors, index, divisor);
}

/* In either layout the tensor is [outer, height, width, inner]. Maxima are compared exactly. Sums
 * are exact in any order, so the contract judges an average as one division. */
static void check(CaseRun *run, const PoolCase *test, int batch, int channels, int height,
                  int width)
{
    PoolAxis y = test->scenario.y, x = test->scenario.x;
    int inner = test->channels_last ? channels : 1, outer = batch * channels / inner;
    int rows = window_count(y, height, test->scenario.overhangs);
    int columns = window_count(x, width, test->scenario.overhangs);
    size_t area = (size_t)height * width, taps = (size_t)y.taps * x.taps;
    Array *values = run_array(run, test->element, SHAPE(outer, height, width, inner));
    for (size_t i = 0; i < values->count; i++) {
        size_t plane = i / inner / area * inner + i % inner, place = i / inner % area;
        array_set_number(values, i,
                         test->averages
                             ? draw_exact_term(&run->random, test->element, test->result, taps)
                             : draw_for_max(&run->random, test->element, plane, place, area));
    }
    Array *folded = run_array(run, test->result, SHAPE(outer, rows, columns, inner));
    Array *divisors = run_array(run, test->result, folded->shape);
    for (size_t i = 0; i < folded->count; i++)
        fold(test, values, i, folded, divisors);

    Buffer *elements = run_input(run, "elements", values);
    Buffer *results = run_output(run, "results", test->result, folded->shape);
    if (test->is_global)
        run_launch(run, 0, folded->count * listed_kernel(run, 0)->group_size,
                   ARG("results", results), ARG("elements", elements), ARG("total", folded->count),
                   ARG("inner", inner), ARG("area", area));
    else
        run_launch(run, 0, folded->count, ARG("results", results), ARG("elements", elements),
                   ARG("total", folded->count), ARG("inner", inner), ARG("height", height),
                   ARG("width", width), ARG("rows", rows), ARG("columns", columns),
                   ARG("counts_padding", test->scenario.counts_padding), ARG("taps_y", y.taps),
                   ARG("stride_y", y.stride), ARG("dilation_y", y.dilation),
                   ARG("before_y", y.before), ARG("after_y", y.after), ARG("taps_x", x.taps),
                   ARG("stride_x", x.stride), ARG("dilation_x", x.dilation),
                   ARG("before_x", x.before), ARG("after_x", x.after));
    const char *where = run_text(run, "the results for a batch of %d with %d channels of %dx%d",
                                 batch, channels, height, width);
    run_check(run, results,
              test->averages ? oracle_operator(run, OP_DIV, (const Array *[]){ folded, divisors })
                             : oracle_exact(run, folded, where));
}

static void run_case(const void *spec, CaseRun *run)
{
    PoolCase test = *(const PoolCase *)spec;
    Shape shape;
    for (const char *list = test.scenario.shapes; run_next_shape(run, &list, &shape);) {
        const uint32_t *n = shape.extents;
        if (fit_window(&test, shape))
            check(run, &test, (int)n[0], (int)n[1], (int)n[2], (int)n[3]);
    }
}

const Suite suite_vision_pool = { "vision", list_cases, add_kernels, run_case };
