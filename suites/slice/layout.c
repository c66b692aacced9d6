#include "suites/slice/layout.h"

/* Any sum of offsets that holds this is negative, and none overflows. */
static const int64_t outside = INT64_MIN / 8;

static int64_t parse_number(const char *text)
{
    if (g_str_equal(text, "min"))
        return INT64_MIN;
    return g_str_equal(text, "max") ? INT64_MAX : g_ascii_strtoll(text, NULL, 10);
}

SliceProblem problem_parse(const char *text)
{
    SliceProblem problem = { 0 };
    g_auto(GStrv) lists = g_strsplit(text, "/", PROBLEM_LISTS);
    for (unsigned i = 0; lists[i]; i++) {
        g_auto(GStrv) numbers = g_strsplit(lists[i], ",", ROWS_MAX_RANK);
        AxisList *list = &problem.lists[i];
        for (; numbers[list->rank]; list->rank++)
            list->at[list->rank] = parse_number(numbers[list->rank]);
    }
    return problem;
}

static int64_t product_from(const AxisList *shape, unsigned axis)
{
    int64_t product = 1;
    for (; axis < shape->rank; axis++)
        product *= shape->at[axis];
    return product;
}

/* Coordinate i of the result's `axis` is coordinate start + i * step of the operand's `source`. */
static void map_axis(SliceLayout *layout, unsigned operand, unsigned axis, unsigned source,
                     int64_t start, int64_t step)
{
    const AxisList *sizes = &layout->problem.lists[operand];
    int64_t length = layout->shape.at[axis], pitch = product_from(sizes, source + 1);
    int64_t *offsets = layout->offsets[operand][axis] = g_new(int64_t, length);
    for (int64_t i = 0; i < length; i++) {
        int64_t coordinate = start + i * step;
        offsets[i] =
            coordinate >= 0 && coordinate < sizes->at[source] ? coordinate * pitch : outside;
    }
}

/* Walks the axis index by index, which shares no formula with the kernel. */
static void map_strided(SliceLayout *layout, unsigned axis)
{
    const AxisList *lists = layout->problem.lists;
    int64_t size = lists[0].at[axis], begin = lists[1].at[axis], end = lists[2].at[axis];
    int64_t stride = lists[3].at[axis], start = 0, length = 0;
    begin += begin < 0 ? size : 0;
    end += end < 0 ? size : 0;
    for (int64_t i = 0; i < size; i++) {
        int64_t index = stride > 0 ? i : size - 1 - i;
        if (stride > 0 ? index < begin || index >= end : index > begin || index <= end)
            continue;
        if (!length)
            start = index;
        length += (index - start) % stride == 0;
    }
    int64_t *window = layout->window[axis];
    window[0] = start;
    window[1] = length > 1 ? stride : 0;
    window[2] = layout->shape.at[axis] = length;
    map_axis(layout, 0, axis, axis, start, window[1]);
}

static void map_concat(SliceLayout *layout, unsigned axis)
{
    const AxisList *lists = layout->problem.lists;
    int64_t before = lists[2].at[0] == axis ? lists[0].at[axis] : 0;
    layout->shape.at[axis] = before + lists[1].at[axis];
    map_axis(layout, 0, axis, axis, 0, 1);
    map_axis(layout, 1, axis, axis, -before, 1);
}

static void map_pad(SliceLayout *layout, unsigned axis)
{
    const AxisList *lists = layout->problem.lists;
    layout->shape.at[axis] = lists[1].at[axis] + lists[0].at[axis] + lists[2].at[axis];
    map_axis(layout, 0, axis, axis, -lists[1].at[axis], 1);
}

static void map_transpose(SliceLayout *layout, unsigned axis)
{
    const AxisList *lists = layout->problem.lists;
    unsigned source = (unsigned)lists[1].at[axis];
    layout->shape.at[axis] = lists[0].at[source];
    map_axis(layout, 0, axis, source, 0, 1);
}

static void map_broadcast(SliceLayout *layout, unsigned axis)
{
    const AxisList *lists = layout->problem.lists;
    layout->shape.at[axis] = lists[lists[0].at[axis] == 1].at[axis];
    for (unsigned operand = 0; operand < OPERANDS; operand++)
        map_axis(layout, operand, axis, axis, 0, lists[operand].at[axis] != 1);
}

static AxisList with_rank(AxisList shape, unsigned rank)
{
    AxisList longer = { MAX(rank, shape.rank) };
    for (unsigned axis = 0, added = longer.rank - shape.rank; axis < longer.rank; axis++)
        longer.at[axis] = axis < added ? 1 : shape.at[axis - added];
    return longer;
}

/* The least size of the first operand's axis that the problem's other lists allow. */
static int64_t least_size(MoveKind move, const AxisList *lists, unsigned axis)
{
    return move == MOVE_PAD ? -MIN(lists[1].at[axis], 0) - MIN(lists[2].at[axis], 0) : 0;
}

char *problem_narrow(CaseRun *run, MoveKind move, const char *text)
{
    SliceProblem problem = problem_parse(text);
    AxisList *lists = problem.lists;
    unsigned operands = move == MOVE_CONCAT || move == MOVE_BROADCAST ? 2 : 1;
    unsigned rank = MAX(lists[0].rank, lists[operands - 1].rank);
    /* The operands' shapes end together, and one limit binds both, so they still agree. */
    ShrinkAxis limits[ROWS_MAX_RANK] = { 0 };
    for (AxisList *shape = lists; shape < lists + operands; shape++) {
        ShrinkAxis *limit = limits + rank - shape->rank;
        for (unsigned axis = 0; axis < shape->rank; axis++)
            limit[axis].count = MAX(limit[axis].count, (size_t)shape->at[axis]);
    }
    run_narrow(run, limits, rank);

    g_auto(GStrv) words = g_strsplit(text, "/", PROBLEM_LISTS);
    for (unsigned operand = 0; operand < operands; operand++) {
        const AxisList *shape = &lists[operand];
        GString *sizes = g_string_new(NULL);
        for (unsigned axis = 0; axis < shape->rank; axis++) {
            int64_t limit = (int64_t)limits[rank - shape->rank + axis].count;
            g_string_append_printf(sizes, "%s%" G_GINT64_FORMAT, axis ? "," : "",
                                   MIN(shape->at[axis], MAX(limit, least_size(move, lists, axis))));
        }
        g_free(words[operand]);
        words[operand] = g_string_free(sizes, false);
    }
    return g_strjoinv("/", words);
}

SliceLayout *layout_new(MoveKind move, SliceProblem problem)
{
    static void (*const mappers[])(SliceLayout *, unsigned) = {
        [MOVE_STRIDED] = map_strided,     [MOVE_CONCAT] = map_concat,       [MOVE_PAD] = map_pad,
        [MOVE_TRANSPOSE] = map_transpose, [MOVE_BROADCAST] = map_broadcast,
    };
    AxisList *lists = problem.lists;
    for (unsigned operand = 0; move == MOVE_BROADCAST && operand < OPERANDS; operand++)
        lists[operand] = with_rank(lists[operand], lists[!operand].rank);

    SliceLayout *layout =
        g_memdup2(&(SliceLayout){ problem, { lists[0].rank } }, sizeof(SliceLayout));
    for (unsigned axis = 0; axis < layout->shape.rank; axis++)
        mappers[move](layout, axis);
    bool is_binary = move == MOVE_CONCAT || move == MOVE_BROADCAST;
    layout->count = product_from(&layout->shape, 0);
    layout->operand_counts[0] = product_from(&lists[0], 0);
    layout->operand_counts[1] = is_binary ? product_from(&lists[1], 0) : move == MOVE_PAD;
    return layout;
}

void layout_free(SliceLayout *layout)
{
    for (unsigned operand = 0; operand < OPERANDS; operand++) {
        for (unsigned axis = 0; axis < ROWS_MAX_RANK; axis++)
            g_free(layout->offsets[operand][axis]);
    }
    g_free(layout);
}

void layout_origins(const SliceLayout *layout, unsigned operand, uint64_t first, size_t count,
                    int64_t *origins)
{
    int64_t *const *offsets = layout->offsets[operand];
    /* A scalar. */
    if (!offsets[0]) {
        memset(origins, 0, count * sizeof *origins);
        return;
    }
    unsigned last = layout->shape.rank - 1;
    uint64_t length = layout->shape.at[last];
    for (size_t done = 0; done < count;) {
        uint64_t row = (first + done) / length, along = (first + done) % length;
        int64_t base = 0;
        for (unsigned axis = last; axis-- > 0; row /= layout->shape.at[axis])
            base += offsets[axis][row % layout->shape.at[axis]];
        for (; along < length && done < count; along++)
            origins[done++] = base + offsets[last][along];
    }
}
