#include "suites/slice/move.h"

static const char coordinates_text[] = {
#include "suites/slice/coordinates.kernel.inc"
};
static const char window_text[] = {
#include "suites/slice/window.kernel.inc"
};
static const char strided_text[] = {
#include "suites/slice/strided.kernel.inc"
};
static const char concat_text[] = {
#include "suites/slice/concat.kernel.inc"
};
static const char pad_text[] = {
#include "suites/slice/pad.kernel.inc"
};
static const char transpose_text[] = {
#include "suites/slice/transpose.kernel.inc"
};
static const char broadcast_text[] = {
#include "suites/slice/broadcast.kernel.inc"
};

enum { KERNEL_MOVE, KERNEL_WINDOW };

/* Small, so that few elements take many groups. */
enum { GROUP_SIZE = 64 };

/* A CPU finishes this many within the timeout, and they are still more groups than most devices
 * take along one axis. */
enum { THREADS_AT_ONCE = 1 << 28 };

typedef struct {
    uint32_t at[ROWS_MAX_RANK];
} Words;

/* A driver that cannot subscript an argument at run time would otherwise fail every case for it. */
static const char axis_by_choice[] =
    "((i) == 0u ? WORD(w, 0u) : (i) == 1u ? WORD(w, 1u) : (i) == 2u ? WORD(w, 2u) : WORD(w, 3u))";

static void add_words(Kernel *kernel, const char *name)
{
    kernel_add_param(kernel, (Param){ PARAM_WORDS, name, DTYPE_U32, ROWS_MAX_RANK });
}

void move_bind_subscript(Kernel *kernel, const DeviceInfo *device)
{
    /* GLSL takes no 64-bit subscript, and no device that compiles it has a buffer that needs one.
     */
    bool fits = device->max_buffer_bytes <= (UINT64_C(1) << 32) + BUFFER_GUARD;
    kernel_bind_text(kernel, "SUBSCRIPT(offset)", fits ? "CAST(u32, offset)" : "(offset)");
}

static Kernel *move_kernel(const Movement *movement, const DeviceInfo *device)
{
    static const char *const texts[] = {
        [MOVE_STRIDED] = strided_text,     [MOVE_CONCAT] = concat_text,       [MOVE_PAD] = pad_text,
        [MOVE_TRANSPOSE] = transpose_text, [MOVE_BROADCAST] = broadcast_text,
    };
    const Mover *mover = movement->mover;
    Dtype type = movement->type, offset = movement->wide ? DTYPE_U64 : DTYPE_U32;
    g_autofree char *body = g_strconcat(coordinates_text, texts[mover->move], NULL);
    Kernel *kernel = kernel_new(body, device_group_size(device, GROUP_SIZE), "slice_%s_%s_%s%s",
                                mover->name, dtypes[type].name, dtypes[offset].name,
                                movement->subscripts_arguments ? "_subscripts" : "");
    kernel->fusable = true;
    kernel_scalar(kernel, "start", offset);
    kernel_scalar(kernel, "stop", offset);
    kernel_scalar(kernel, "rank", DTYPE_U32);
    add_words(kernel, "shape");
    add_words(kernel, "sizes");  /* the problem's first list */
    add_words(kernel, "detail"); /* its second */
    kernel_input(kernel, "first", type);
    kernel_input(kernel, "second", mover->move == MOVE_STRIDED ? DTYPE_I64 : type);
    kernel_output(kernel, "results", type);
    kernel_bind_type(kernel, "T", type, 1);
    kernel_bind_type(kernel, "N", offset, 1);
    kernel_bind_text(kernel, "THREAD", movement->wide ? "GID64" : "GID");
    kernel_bind_text(kernel, "AXIS(w, i)", "%s",
                     movement->subscripts_arguments ? "WORD(w, i)" : axis_by_choice);
    move_bind_subscript(kernel, device);
    if (mover->combine != COMBINE_NONE)
        kernel_bind_builtin(kernel, "OP", mover->name, 2, type, 1);
    return kernel;
}

static Kernel *window_kernel(const DeviceInfo *device)
{
    Kernel *kernel = kernel_new(window_text, device_group_size(device, GROUP_SIZE), "slice_window");
    kernel_scalar(kernel, "rank", DTYPE_U32);
    add_words(kernel, "sizes");
    kernel_input(kernel, "begins", DTYPE_I64);
    kernel_input(kernel, "ends", DTYPE_I64);
    kernel_input(kernel, "strides", DTYPE_I64);
    kernel_output(kernel, "window", DTYPE_I64);
    kernel_bind_text(kernel, "AXIS(w, i)", "%s", axis_by_choice);
    kernel_bind_builtin(kernel, "CLAMP", "clamp", 3, DTYPE_I64, 1);
    return kernel;
}

void move_add_kernels(const Movement *movement, const DeviceInfo *device, GPtrArray *kernels)
{
    g_ptr_array_add(kernels, move_kernel(movement, device));
    if (movement->mover->move == MOVE_STRIDED)
        g_ptr_array_add(kernels, window_kernel(device));
}

static Words words_of(const Axes *axes)
{
    Words words = { 0 };
    for (unsigned axis = 0; axis < axes->rank; axis++)
        words.at[axis] = (uint32_t)axes->at[axis];
    return words;
}

/* NULL if the device's is wrong, as a slice through it could leave its operand. */
static Buffer *find_window(CaseRun *run, const Layout *layout, const char *where)
{
    const Axes *lists = layout->problem.lists;
    size_t rank = layout->shape.rank;
    Words sizes = words_of(&lists[0]);
    g_autoptr(Buffer) begins = run_input(run, "begins", DTYPE_I64, rank, lists[1].at);
    g_autoptr(Buffer) ends = run_input(run, "ends", DTYPE_I64, rank, lists[2].at);
    g_autoptr(Buffer) strides = run_input(run, "strides", DTYPE_I64, rank, lists[3].at);
    g_autoptr(Buffer) window = run_output(run, "window", DTYPE_I64, 3 * rank, layout->window);
    const Argument arguments[] = {
        { .bits = rank },      { .bytes = &sizes },      buffer_argument(begins),
        buffer_argument(ends), buffer_argument(strides), buffer_argument(window),
    };
    run_launch(run, KERNEL_WINDOW, rank, arguments);

    uint64_t forbidden = run->result.forbidden;
    g_autofree char *of_window = g_strconcat("the window of ", where, NULL);
    run_expect(run, window, layout->window, of_window);
    return run->result.forbidden == forbidden ? g_steal_pointer(&window) : NULL;
}

bool move_run(CaseRun *run, const Movement *movement, const Layout *layout,
              const Argument operands[OPERANDS], Argument results, const char *where)
{
    Argument second = operands[1];
    g_autoptr(Buffer) window = NULL;
    if (movement->mover->move == MOVE_STRIDED) {
        window = find_window(run, layout, where);
        if (!window)
            return false;
        second = buffer_argument(window);
    }

    const Axes *lists = layout->problem.lists;
    Words shape = words_of(&layout->shape), sizes = words_of(&lists[0]),
          detail = words_of(&lists[1]);
    for (uint64_t start = 0; start < layout->count; start += THREADS_AT_ONCE) {
        uint64_t stop = MIN(start + THREADS_AT_ONCE, layout->count);
        const Argument arguments[] = {
            { .bits = start },
            { .bits = stop },
            { .bits = layout->shape.rank },
            { .bytes = &shape },
            { .bytes = &sizes },
            { .bytes = &detail },
            operands[0],
            second,
            results,
        };
        run_launch(run, KERNEL_MOVE, stop - start, arguments);
    }
    return !run->result.error;
}
