/* Operators from images to an image. */
#include "suites/texture/texture.h"

#include <math.h>

static const char elementwise_text[] = {
#include "suites/texture/elementwise.kernel.inc"
};
static const char pad_text[] = {
#include "suites/texture/pad.kernel.inc"
};
static const char concat_text[] = {
#include "suites/texture/concat.kernel.inc"
};
static const char pool_text[] = {
#include "suites/texture/pool.kernel.inc"
};
static const char store_text[] = {
#include "suites/texture/store.kernel.inc"
};

typedef enum {
    FORM_ADD,
    FORM_MUL,
    FORM_MAX,
    FORM_RELU,
    FORM_SELECT,
    FORM_TERNARY,
    FORM_VALUE,
    FORM_AVERAGE,
    FORM_COUNT
} Form;

static const char *const form_macros[FORM_COUNT] = {
    "FORM_ADD",    "FORM_MUL",     "FORM_MAX",   "FORM_RELU",
    "FORM_SELECT", "FORM_TERNARY", "FORM_VALUE", "FORM_AVERAGE",
};

typedef struct {
    int height, width, stride;
    int top, left, bottom, right;
} Window;

/* Padding is narrower than its window, so no window is empty. */
static const Window windows[] = {
    { 2, 2, 2 },
    { 3, 3, 1, 1, 1, 1, 1 },
    { 3, 3, 2, 0, 0, 1, 1 },
    { 4, 3, 3, 3, 0, 0, 2 },
    { 1, 5, 1, 0, 2, 0, 0 },
};

typedef struct TextureOperator TextureOperator;

typedef struct {
    const TextureOperator *operation;
    Nchw first, second, result; /* `second` is empty where there is none */
    Nchw shift;                 /* where the padded or the second tensor starts */
    Window window;
    double *firsts, *seconds;
} Problem;

typedef struct {
    const char *name, *text;
    /* Sets the other shapes from the first and the window. */
    void (*plan)(Problem *problem);
    double (*reference)(const Problem *problem, Nchw at);
} Family;

struct TextureOperator {
    const char *name, *variant;
    const Family *family;
    Form form;
    bool windowed;
    unsigned axis;
};

static void plan_elementwise(Problem *problem)
{
    problem->second = problem->result = problem->first;
}

static double elementwise(const Problem *problem, Nchw at)
{
    size_t index = nchw_index(problem->first, at);
    double a = problem->firsts[index], b = problem->seconds[index];
    Form form = problem->operation->form;
    return form == FORM_ADD ? a + b : form == FORM_MUL ? a * b : fmax(a, form == FORM_MAX ? b : 0);
}

static void plan_pad(Problem *problem)
{
    Window window = problem->window;
    problem->shift = (Nchw){ .h = window.top, .w = window.left };
    problem->result = problem->first;
    problem->result.h += window.top + window.bottom;
    problem->result.w += window.left + window.right;
}

static double padded(const Problem *problem, Nchw at, double padding)
{
    at.h -= problem->shift.h;
    at.w -= problem->shift.w;
    if (at.h < 0 || at.h >= problem->first.h || at.w < 0 || at.w >= problem->first.w)
        return padding;
    return problem->firsts[nchw_index(problem->first, at)];
}

static double pad(const Problem *problem, Nchw at)
{
    return padded(problem, at, 0);
}

static void plan_concat(Problem *problem)
{
    unsigned axis = problem->operation->axis;
    int size = *nchw_axis(&problem->first, axis);
    int more = axis == AXIS_C && size % LANES == 0 ? LANES : size / 2 + 1;
    problem->second = problem->result = problem->first;
    *nchw_axis(&problem->shift, axis) = size;
    *nchw_axis(&problem->second, axis) = more;
    *nchw_axis(&problem->result, axis) += more;
}

static double concat(const Problem *problem, Nchw at)
{
    Nchw first = problem->first;
    int *along = nchw_axis(&at, problem->operation->axis);
    int size = *nchw_axis(&first, problem->operation->axis);
    if (*along < size)
        return problem->firsts[nchw_index(first, at)];
    *along -= size;
    return problem->seconds[nchw_index(problem->second, at)];
}

static void plan_pool(Problem *problem)
{
    if (!problem->operation->windowed)
        problem->window = (Window){ problem->first.h, problem->first.w, 1 };
    plan_pad(problem);
    Window window = problem->window;
    problem->result.h = MAX(problem->result.h - window.height + window.stride, 0) / window.stride;
    problem->result.w = MAX(problem->result.w - window.width + window.stride, 0) / window.stride;
}

/* The kernel multiplies by this, so that one rounding is all that an average suffers. */
static uint64_t reciprocal_area(Window window)
{
    return dtype_encode(DTYPE_F32, 1.0 / (window.height * window.width), ROUND_NEAREST_EVEN);
}

static double pool(const Problem *problem, Nchw at)
{
    Window window = problem->window;
    double sum = 0, largest = -INFINITY;
    for (int i = 0; i < window.height * window.width; i++) {
        Nchw tap = { at.n, at.c, at.h * window.stride + i / window.width,
                     at.w * window.stride + i % window.width };
        sum += padded(problem, tap, 0);
        largest = fmax(largest, padded(problem, tap, -INFINITY));
    }
    if (problem->operation->form == FORM_AVERAGE)
        return sum * dtype_decode(DTYPE_F32, reciprocal_area(window));
    return largest;
}

static const Family elementwises = { "elementwise", elementwise_text, plan_elementwise,
                                     elementwise };
static const Family pads = { "pad", pad_text, plan_pad, pad };
static const Family concats = { "concat", concat_text, plan_concat, concat };
static const Family pools = { "pool", pool_text, plan_pool, pool };

static const TextureOperator texture_operators[] = {
    { "add", NULL, &elementwises, FORM_ADD },
    { "mul", NULL, &elementwises, FORM_MUL },
    { "max", NULL, &elementwises, FORM_MAX },
    { "relu", NULL, &elementwises, FORM_RELU },
    { "pad", "select", &pads, FORM_SELECT, true },
    { "pad", "ternary", &pads, FORM_TERNARY, true },
    { "pad", "value", &pads, FORM_VALUE, true },
    { "concat", "axis0", &concats, FORM_VALUE, .axis = AXIS_N },
    { "concat", "axis1", &concats, FORM_VALUE, .axis = AXIS_C },
    { "concat", "axis2", &concats, FORM_VALUE, .axis = AXIS_H },
    { "concat", "axis3", &concats, FORM_VALUE, .axis = AXIS_W },
    { "max_pool", NULL, &pools, FORM_MAX, true },
    { "global_max_pool", NULL, &pools, FORM_MAX },
    { "global_avg_pool", NULL, &pools, FORM_AVERAGE },
};

static Kernel *operation_kernel(const TextureCase *test, const DeviceInfo *device)
{
    static const char *const integers[] = {
        "form",    "first_channels", "first_height",  "first_width",  "shift_n", "shift_c",
        "shift_h", "shift_w",        "window_height", "window_width", "stride",
    };
    const Family *family = ((const TextureOperator *)test->operation)->family;
    g_autofree char *name = texture_kernel_name(test, family->name);
    g_autofree char *text = g_strconcat(family->text, store_text, NULL);
    Kernel *kernel = layout_kernel(text, name, device);
    kernel_image(kernel, "target", PARAM_STORED_IMAGE, test->texels, ADDRESS_BORDER);
    texture_add_source(kernel, test, "first");
    texture_add_source(kernel, test, "second");
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        kernel_scalar(kernel, integers[i], DTYPE_I32);
    kernel_scalar(kernel, "scale", DTYPE_F32);
    for (Form form = 0; form < FORM_COUNT; form++)
        kernel_bind_text(kernel, form_macros[form], "%d", form);
    kernel_bind_builtin(kernel, "MAX", "max", 2, DTYPE_F32, 1);
    kernel_bind_builtin(kernel, "SELECT", "select", 3, DTYPE_I32, 1);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "LOWEST", DTYPE_F32,
                                   .bits = dtype_limit(DTYPE_F32, LIMIT_LOWEST) });
    return kernel;
}

/* The largest operand for which every result is exact in the texels, and every sum in f32. */
static uint64_t operand_limit(const Problem *problem, Texels texels)
{
    int precision = dtypes[channel_type(texels)].precision;
    Form form = problem->operation->form;
    uint64_t limit = 1U << (form == FORM_MUL ? precision / 2 : precision - 1);
    if (form == FORM_AVERAGE)
        return MIN(limit, (1U << 24) / (problem->first.h * problem->first.w));
    return limit;
}

/* In turn, a plane has its maximum last, is all negative, has it first, and is left alone. */
static void shape_maxima(Problem *problem, uint64_t limit)
{
    size_t area = (size_t)problem->first.h * problem->first.w;
    for (size_t i = 0; i < nchw_count(problem->first); i++) {
        /* Five turns, so that each comes to each lane. */
        size_t turn = i / area % 5;
        if (turn == 1)
            problem->firsts[i] = -fabs(problem->firsts[i]);
        else if ((turn == 0 && i % area == area - 1) || (turn == 2 && i % area == 0))
            problem->firsts[i] = (double)limit + 1;
    }
}

static Image *upload(CaseRun *run, const char *name, Nchw shape, const double *elements,
                     Texels texels)
{
    g_autofree double *channels = layout_to_texels(shape, elements, texture_spare);
    return image_input(run, name, layout_image(shape, texels), channels, 0);
}

static void launch(CaseRun *run, const Problem *problem, const Image *target, const Image *first,
                   const Image *second)
{
    Nchw shift = problem->shift;
    Window window = problem->window;
    const Argument arguments[] = {
        image_argument(target),
        image_argument(first),
        image_argument(second),
        { .bits = problem->operation->form },
        { .bits = problem->first.c },
        { .bits = problem->first.h },
        { .bits = problem->first.w },
        { .bits = shift.n },
        { .bits = shift.c },
        { .bits = shift.h },
        { .bits = shift.w },
        { .bits = window.height },
        { .bits = window.width },
        { .bits = window.stride },
        { .bits = reciprocal_area(window) },
    };
    layout_launch(run, problem->result, arguments, G_N_ELEMENTS(arguments));
}

static char *describe(const Problem *problem)
{
    g_autofree char *sizes = nchw_format(problem->first);
    Window window = problem->window;
    if (!problem->operation->windowed)
        return g_strconcat("from ", sizes, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "from %s padded by (%d, %d, %d, %d)", sizes, window.top, window.left,
                    window.bottom, window.right);
    if (problem->operation->family == &pools)
        g_string_append_printf(text, ", window %dx%d, stride %d", window.height, window.width,
                               window.stride);
    return g_string_free(text, false);
}

static void check(CaseRun *run, Problem *problem, Texels texels)
{
    const TextureOperator *operation = problem->operation;
    uint64_t limit = operand_limit(problem, texels);
    g_autofree double *firsts = layout_random(&run->random, problem->first, limit);
    g_autofree double *seconds = layout_random(&run->random, problem->second, limit);
    problem->firsts = firsts;
    problem->seconds = seconds;
    if (operation->family == &pools && operation->form == FORM_MAX)
        shape_maxima(problem, limit);

    double *results = g_new(double, nchw_count(problem->result));
    for (size_t i = 0; i < nchw_count(problem->result); i++)
        results[i] = operation->family->reference(problem, nchw_place(problem->result, i));
    g_autofree double *expected = layout_to_texels(problem->result, results, 0);
    g_free(results);
    g_autofree char *where = describe(problem);

    g_autoptr(Image) first = upload(run, "first", problem->first, firsts, texels);
    g_autoptr(Image) second =
        seconds ? upload(run, "second", problem->second, seconds, texels) : NULL;
    for (int guarded = 0; guarded < 2; guarded++) {
        g_autoptr(Image) target =
            image_output(run, layout_image(problem->result, texels), expected, guarded);
        launch(run, problem, target, first, second ? second : first);
        image_expect(target, 0, where);
    }
}

static void run_operation(const TextureCase *test, CaseRun *run)
{
    const TextureOperator *operation = test->operation;
    for (const Nchw *shape = test->shapes; shape->n; shape++) {
        for (size_t i = 0; i < (operation->windowed ? G_N_ELEMENTS(windows) : 1); i++) {
            Problem problem = { operation, nchw_narrow(run, *shape), .window = windows[i] };
            operation->family->plan(&problem);
            /* An image cannot be empty. */
            if (nchw_count(problem.result))
                check(run, &problem, test->texels);
        }
    }
}

void operators_list(CaseList *list, Texels texels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texture_operators); i++) {
        const TextureOperator *operation = &texture_operators[i];
        bool reads_border = operation->form == FORM_SELECT || operation->form == FORM_TERNARY;
        for (int loaded = 0; loaded < (reads_border ? 1 : 2); loaded++) {
            TextureCase test = { operation_kernel, run_operation, texels, loaded,
                                 .operation = operation };
            g_autofree char *variant =
                g_strjoin(".", texture_reading(&test), operation->variant, NULL);
            texture_add_shapes(list, test, operation->name, variant);
        }
    }
}
