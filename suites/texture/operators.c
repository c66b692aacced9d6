/* Operators from images to an image. Operands are whole numbers that keep every result exact. */
#include "suites/texture/cases.h"

/* tensor.kernel has these values too. */
typedef enum {
    FORM_ADD,
    FORM_MUL,
    FORM_MAX,
    FORM_RELU,
    FORM_SELECT,
    FORM_TERNARY,
    FORM_VALUE,
    FORM_AVERAGE
} TextureForm;

typedef struct {
    int height, width, stride;
    int top, left, bottom, right;
} TextureWindow;

/* Padding is narrower than its window, so no window is empty. */
static const TextureWindow windows[] = {
    { 2, 2, 2 },
    { 3, 3, 1, 1, 1, 1, 1 },
    { 3, 3, 2, 0, 0, 1, 1 },
    { 4, 3, 3, 3, 0, 0, 2 },
    { 1, 5, 1, 0, 2, 0, 0 },
};

typedef struct TextureOperator TextureOperator;

typedef struct {
    const TextureOperator *op;
    Shape first;
    TextureWindow window;
    Shape second, result;   /* `second` has rank 0 where there is none */
    int shift[TENSOR_RANK]; /* where the padded or the second tensor starts */
    double *firsts, *seconds;
} TextureProblem;

/* The operators that share a kernel. */
typedef struct {
    const char *kernel;
    /* Sets the other shapes from the first and the window. */
    void (*plan)(TextureProblem *problem);
    /* The result at these coordinates, which it may change. */
    double (*reference)(const TextureProblem *problem, int *at);
} TextureFamily;

struct TextureOperator {
    const char *name, *variant;
    const TextureFamily *family;
    TextureForm form;
    bool windowed;
    unsigned axis;
};

static void plan_elementwise(TextureProblem *problem)
{
    problem->second = problem->result = problem->first;
}

static double elementwise(const TextureProblem *problem, int *at)
{
    size_t index = shape_index(&problem->first, at);
    double a = problem->firsts[index], b = problem->seconds[index];
    TextureForm form = problem->op->form;
    return form == FORM_ADD ? a + b : form == FORM_MUL ? a * b : fmax(a, form == FORM_MAX ? b : 0);
}

static void plan_pad(TextureProblem *problem)
{
    TextureWindow window = problem->window;
    problem->shift[AXIS_H] = window.top;
    problem->shift[AXIS_W] = window.left;
    problem->result = problem->first;
    problem->result.extents[AXIS_H] += window.top + window.bottom;
    problem->result.extents[AXIS_W] += window.left + window.right;
}

static double padded(const TextureProblem *problem, const int *at, double padding)
{
    int source[TENSOR_RANK];
    for (unsigned axis = 0; axis < TENSOR_RANK; axis++) {
        source[axis] = at[axis] - problem->shift[axis];
        if (source[axis] < 0 || source[axis] >= (int)problem->first.extents[axis])
            return padding;
    }
    return problem->firsts[shape_index(&problem->first, source)];
}

static double pad(const TextureProblem *problem, int *at)
{
    return padded(problem, at, 0);
}

static void plan_concat(TextureProblem *problem)
{
    unsigned axis = problem->op->axis, size = problem->first.extents[axis];
    unsigned more = axis == AXIS_C && size % TEXEL_LANES == 0 ? TEXEL_LANES : size / 2 + 1;
    problem->second = problem->result = problem->first;
    problem->shift[axis] = (int)size;
    problem->second.extents[axis] = more;
    problem->result.extents[axis] += more;
}

static double concat(const TextureProblem *problem, int *at)
{
    unsigned axis = problem->op->axis;
    if (at[axis] < problem->shift[axis])
        return problem->firsts[shape_index(&problem->first, at)];
    at[axis] -= problem->shift[axis];
    return problem->seconds[shape_index(&problem->second, at)];
}

static void plan_pool(TextureProblem *problem)
{
    const uint32_t *first = problem->first.extents;
    if (!problem->op->windowed)
        problem->window = (TextureWindow){ (int)first[AXIS_H], (int)first[AXIS_W], 1 };
    plan_pad(problem);
    TextureWindow window = problem->window;
    uint32_t *result = problem->result.extents;
    result[AXIS_H] = MAX((int)result[AXIS_H] - window.height + window.stride, 0) / window.stride;
    result[AXIS_W] = MAX((int)result[AXIS_W] - window.width + window.stride, 0) / window.stride;
}

/* The kernel multiplies by this, so that an average is rounded only once. Either neighbour of the
 * product may be written. */
static double reciprocal_area(TextureWindow window)
{
    return dtype_round(DTYPE_F32, 1.0 / (window.height * window.width), ROUND_NEAREST_EVEN);
}

static double pool(const TextureProblem *problem, int *at)
{
    TextureWindow window = problem->window;
    double sum = 0, largest = -INFINITY;
    for (int i = 0; i < window.height * window.width; i++) {
        const int tap[] = { at[AXIS_N], at[AXIS_C], at[AXIS_H] * window.stride + i / window.width,
                            at[AXIS_W] * window.stride + i % window.width };
        sum += padded(problem, tap, 0);
        largest = fmax(largest, padded(problem, tap, -INFINITY));
    }
    return problem->op->form == FORM_AVERAGE ? sum * reciprocal_area(window) : largest;
}

static const TextureFamily elementwises = { "elementwise", plan_elementwise, elementwise };
static const TextureFamily pads = { "pad", plan_pad, pad };
static const TextureFamily concats = { "concat", plan_concat, concat };
static const TextureFamily pools = { "pool", plan_pool, pool };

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

static Kernel *operator_kernel(const TextureCase *test, const DeviceInfo *device)
{
    const TextureFamily *family = ((const TextureOperator *)test->op)->family;
    TemplateArg args[4] = { texture_target(test), texture_source(test) };
    if (family == &pools)
        args[2] = arg_literal("LOWEST", DTYPE_F32, dtype_limit(DTYPE_F32, LIMIT_LOWEST));
    return tensor_kernel(family->kernel, device, args);
}

static size_t plane_area(const TextureProblem *problem)
{
    return (size_t)problem->first.extents[AXIS_H] * problem->first.extents[AXIS_W];
}

/* The largest operand for which every result is exact in the texels, and every sum in f32. */
static uint64_t operand_limit(const TextureProblem *problem, Texels texels)
{
    int precision = dtypes[channel_type(texels)].precision;
    TextureForm form = problem->op->form;
    uint64_t limit = 1U << (form == FORM_MUL ? precision / 2 : precision - 1);
    return form == FORM_AVERAGE ? MIN(limit, (1U << 24) / plane_area(problem)) : limit;
}

/* In turn, a plane has its maximum last, is all negative, has it first, and is left alone. */
static void place_maxima(TextureProblem *problem, uint64_t limit)
{
    size_t area = plane_area(problem), count = shape_count(&problem->first);
    for (size_t i = 0; i < count; i++) {
        /* There are five turns, so that each comes to each lane. */
        size_t turn = i / area % 5;
        if (turn == 1)
            problem->firsts[i] = -fabs(problem->firsts[i]);
        else if ((turn == 0 && i % area == area - 1) || (turn == 2 && i % area == 0))
            problem->firsts[i] = (double)limit + 1;
    }
}

/* Each kernel takes the arguments that it needs. */
static void launch(CaseRun *run, const TextureProblem *problem, const Image *target,
                   const Image *first, const Image *second)
{
    const uint32_t *sizes = problem->first.extents;
    const int *shift = problem->shift;
    TextureWindow window = problem->window;
    tensor_launch(
        run, problem->result, pass_image("target", target->memory),
        pass_image("first", first->memory), pass_optional(pass_image("second", second->memory)),
        pass_optional(ARG("form", problem->op->form)),
        pass_optional(ARG("first_channels", sizes[AXIS_C])),
        pass_optional(ARG("first_height", sizes[AXIS_H])),
        pass_optional(ARG("first_width", sizes[AXIS_W])),
        pass_optional(ARG("shift_n", shift[AXIS_N])), pass_optional(ARG("shift_c", shift[AXIS_C])),
        pass_optional(ARG("shift_h", shift[AXIS_H])), pass_optional(ARG("shift_w", shift[AXIS_W])),
        pass_optional(ARG("window_height", window.height)),
        pass_optional(ARG("window_width", window.width)),
        pass_optional(ARG("stride", window.stride)),
        pass_optional(ARG("scale", reciprocal_area(window))));
}

static const char *describe(CaseRun *run, const TextureProblem *problem)
{
    const char *text = run_text(run, "from %s", tensor_describe(run, problem->first));
    TextureWindow window = problem->window;
    if (problem->op->windowed)
        text = run_text(run, "%s padded by (%d, %d, %d, %d)", text, window.top, window.left,
                        window.bottom, window.right);
    if (problem->op->windowed && problem->op->family == &pools)
        text = run_text(run, "%s, window %dx%d, stride %d", text, window.height, window.width,
                        window.stride);
    return text;
}

static void check(CaseRun *run, TextureProblem *problem, Texels texels)
{
    const TextureOperator *op = problem->op;
    uint64_t limit = operand_limit(problem, texels);
    problem->firsts = tensor_draw(run, problem->first, limit);
    if (problem->second.rank)
        problem->seconds = tensor_draw(run, problem->second, limit);
    if (op->family == &pools && op->form == FORM_MAX)
        place_maxima(problem, limit);

    size_t count = shape_count(&problem->result);
    double *results = run_numbers(run, count);
    for (size_t i = 0; i < count; i++) {
        int at[TENSOR_RANK];
        shape_coordinates(&problem->result, i, at);
        results[i] = op->family->reference(problem, at);
    }

    Image *first = tensor_input(run, "first", problem->first, problem->firsts, texels);
    Image *second = problem->seconds
                        ? tensor_input(run, "second", problem->second, problem->seconds, texels)
                        : first;
    for (int guarded = 0; guarded < 2; guarded++) {
        Image *target = tensor_output(run, problem->result, results, texels, guarded);
        launch(run, problem, target, first, second);
        run_check_image(run, target, 0, describe(run, problem));
    }
}

static void run_operator(const TextureCase *test, CaseRun *run)
{
    const TextureOperator *op = test->op;
    for (const char *list = test->shapes; *list;) {
        Shape shape = shape_parse(list, &list);
        for (size_t i = 0; i < (op->windowed ? G_N_ELEMENTS(windows) : 1); i++) {
            TextureProblem problem = { op, run_narrow_shape(run, shape), windows[i] };
            op->family->plan(&problem);
            /* An image cannot be empty. */
            if (shape_count(&problem.result))
                check(run, &problem, test->texels);
        }
    }
}

void operators_list(CaseList *list, Texels texels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texture_operators); i++) {
        const TextureOperator *op = &texture_operators[i];
        bool reads_border = op->form == FORM_SELECT || op->form == FORM_TERNARY;
        for (int loaded = 0; loaded < (reads_border ? 1 : 2); loaded++) {
            TextureCase test = { operator_kernel, run_operator, texels, loaded, .op = op };
            g_autofree char *variant = g_strjoin(".", texture_reading(&test), op->variant, NULL);
            texture_add_shapes(list, test, op->name, variant);
        }
    }
}
