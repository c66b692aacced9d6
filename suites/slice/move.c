#include "suites/slice/move.h"

static const char kernel_text[] = {
#include "suites/slice/slice.kernel.inc"
};
static const KernelFile kernel_file = { "suites/slice/slice.kernel", kernel_text };

enum { KERNEL_MOVE, KERNEL_WINDOW };

/* Groups are small, so that few elements take many of them. */
enum { GROUP_SIZE = 64 };

/* A CPU finishes this many within the timeout, and they are still more groups than most devices
 * take along one axis. */
enum { THREADS_AT_ONCE = 1 << 28 };

/* Not every language takes a 64-bit subscript, so one is used only where a buffer can need it. */
static Dtype subscript_type(const Movement *movement, const DeviceInfo *device)
{
    bool fits = device->max_buffer_bytes <= (UINT64_C(1) << 32) + BUFFER_GUARD;
    return movement->is_huge && !fits ? DTYPE_U64 : DTYPE_U32;
}

/* The type of a strided slice's begins, ends and strides. Only a case that has 64-bit elements or
 * offsets asks for 64 bits here. */
static Dtype index_type(const Movement *movement)
{
    return movement->is_huge || dtype_in(movement->type, TYPES_INTEGER64) ? DTYPE_I64 : DTYPE_I32;
}

void move_add_kernels(const Movement *movement, const DeviceInfo *device, GPtrArray *kernels)
{
    MoveKind move = movement->op->move;
    Dtype type = movement->type, index = index_type(movement);
    TemplateArg subscript = arg_type("SUBSCRIPT", subscript_type(movement, device));
    unsigned group_size = device_group_size(device, GROUP_SIZE);
    Kernel *kernel = kernel_instantiate(
        &kernel_file, "move", group_size,
        TEMPLATE_ARGS(arg_type("T", type), arg_type("SECOND", move == MOVE_STRIDED ? index : type),
                      arg_type("OFFSET", movement->is_huge ? DTYPE_U64 : DTYPE_U32), subscript,
                      arg_truth("WIDE", movement->is_huge),
                      arg_truth("SUBSCRIPTS", movement->subscripts_arguments),
                      arg_truth("STRIDED", move == MOVE_STRIDED),
                      arg_truth("CONCAT", move == MOVE_CONCAT), arg_truth("PAD", move == MOVE_PAD),
                      arg_truth("TRANSPOSE", move == MOVE_TRANSPOSE),
                      arg_if(move == MOVE_BROADCAST,
                             arg_operation("COMBINE", movement->op->combine, type, 1))));
    kernel->fusable = true;
    g_ptr_array_add(kernels, kernel);
    if (move == MOVE_STRIDED)
        g_ptr_array_add(kernels, kernel_instantiate(&kernel_file, "find_window", group_size,
                                                    TEMPLATE_ARGS(arg_type("INDEX", index))));
    if (movement->is_huge)
        g_ptr_array_add(kernels,
                        kernel_instantiate(&kernel_file, "fill", device_group_size(device, 256),
                                           TEMPLATE_ARGS(subscript)));
}

void move_fill(CaseRun *run, Buffer *bytes, uint64_t factor, unsigned mask)
{
    run_launch(run, run->kernels->len - 1, bytes->count, ARG("count", bytes->count),
               ARG("factor", factor), ARG("mask", mask), ARG("bytes", bytes));
}

static LaunchArg pass_list(CaseRun *run, const char *name, const AxisList *list)
{
    Array *words = run_array(run, DTYPE_U32, shape_flat(ROWS_MAX_RANK));
    for (unsigned axis = 0; axis < list->rank; axis++)
        array_set(words, axis, (uint32_t)list->at[axis]);
    return pass_bytes(name, words->data, array_bytes(words));
}

/* An index that the type cannot hold becomes the nearest that it can, which gives the same slice.
 */
static Array *as_indices(CaseRun *run, Dtype type, const int64_t *numbers, size_t count)
{
    Array *indices = run_array(run, type, shape_flat(count));
    int64_t highest = (int64_t)dtype_limit(type, LIMIT_MAX);
    for (size_t i = 0; i < count; i++)
        array_set(indices, i, (uint64_t)CLAMP(numbers[i], -highest - 1, highest));
    return indices;
}

static LaunchArg upload_list(CaseRun *run, const char *name, Dtype type, const AxisList *list,
                             size_t rank)
{
    return ARG(name, run_input(run, name, as_indices(run, type, list->at, rank)));
}

/* Has the device work out a strided slice's window. Returns NULL if that is wrong, since a slice
 * through it could leave its operand. */
static Buffer *find_window(CaseRun *run, Dtype type, const SliceLayout *layout, const char *where)
{
    const AxisList *lists = layout->problem.lists;
    size_t rank = layout->shape.rank;
    LaunchArg begins = upload_list(run, "begins", type, &lists[1], rank);
    LaunchArg ends = upload_list(run, "ends", type, &lists[2], rank);
    LaunchArg strides = upload_list(run, "strides", type, &lists[3], rank);
    const Array *expected = as_indices(run, type, (const int64_t *)layout->window, 3 * rank);
    Buffer *window = run_output_unlike(run, "window", expected);
    run_launch(run, KERNEL_WINDOW, rank, ARG("rank", rank), pass_list(run, "sizes", &lists[0]),
               begins, ends, strides, ARG("window", window));

    uint64_t forbidden = run->result.forbidden;
    run_check(run, window, oracle_exact(run, expected, run_text(run, "the window of %s", where)));
    return run->result.forbidden == forbidden ? window : NULL;
}

bool move_run(CaseRun *run, const Movement *movement, const SliceLayout *layout, Buffer *first,
              Buffer *second, Buffer *results, const char *where)
{
    if (movement->op->move == MOVE_STRIDED)
        second = find_window(run, index_type(movement), layout, where);
    if (!second)
        return false;

    const AxisList *lists = layout->problem.lists;
    for (uint64_t start = 0; start < layout->count; start += THREADS_AT_ONCE) {
        uint64_t stop = MIN(start + THREADS_AT_ONCE, layout->count);
        run_launch(run, KERNEL_MOVE, stop - start, ARG("start", start), ARG("stop", stop),
                   ARG("rank", layout->shape.rank), pass_list(run, "shape", &layout->shape),
                   pass_list(run, "sizes", &lists[0]), pass_list(run, "detail", &lists[1]),
                   ARG("first", first), ARG("second", second), ARG("results", results));
    }
    return !run->result.error;
}
