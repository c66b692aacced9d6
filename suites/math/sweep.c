#include "suites/math/sweep.h"

#include "references/parallel.h"
#include "references/range.h"
#include "references/strip.h"

#include <fenv.h>

static const char count_up[] = {
#include "suites/math/count_up.kernel.inc"
};

enum {
    CHUNK = 1 << 22,
    TASK = 1 << 18,
    SLOTS = 4,
    MOST_LANES = 16,
    /* The results, room for the lanes of a last partial vector, and the guards. */
    BUFFER_BYTES = (CHUNK + MOST_LANES) * 4 + 2 * BUFFER_GUARD,
    GUARD_BYTE = 0xc3,
};

static const uint32_t poisons[2] = { 0x5ad4cb53, 0xa52b36ac };

typedef struct Slot Slot;

typedef struct {
    Slot *slot;
    size_t offset, count;
    bool holds_poison; /* so it is judged only once the chunk has been run again */
} Task;

/* Host memory for one chunk, and its state. */
struct Slot {
    uint8_t *bytes;
    uint32_t first;
    size_t count;
    unsigned pending;
    Task tasks[CHUNK / TASK];
};

typedef struct {
    Trial *trial;
    const Judge *judge;
    unsigned lanes;
    Tally *tally;
    Memory *operands, *results;
    size_t guarded; /* how many results the guards now enclose */
    Slot slots[SLOTS];
    GThreadPool *pool;
    GMutex lock; /* for the tally and each slot's `pending` */
    GCond finished;
} Sweep;

Kernel *sweep_kernel(const DeviceInfo *device)
{
    Kernel *kernel = kernel_new(count_up, device_group_size(device, 256), "math_count_up");
    kernel_output(kernel, "operands", DTYPE_U32);
    kernel_output(kernel, "results", DTYPE_U32);
    kernel_scalar(kernel, "first", DTYPE_U32);
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_scalar(kernel, "poison", DTYPE_U32);
    return kernel;
}

static const uint32_t *results_in(const uint8_t *bytes)
{
    return (const uint32_t *)(bytes + BUFFER_GUARD);
}

static void judge_task(void *data, void *context)
{
    /* The search brings each part into the cache, where the judge then finds it. */
    enum { PART = 1 << 16 };
    Task *task = data;
    Sweep *sweep = context;
    const uint32_t *results = results_in(task->slot->bytes) + task->offset;
    Tally tally = { 0 };
    fesetenv(FE_DFL_ENV);
    for (size_t at = 0; at < task->count && !task->holds_poison; at += PART) {
        size_t count = MIN(PART, task->count - at);
        task->holds_poison = block_holds(results + at, count, poisons[0]);
        if (!task->holds_poison)
            tally_range(&tally, sweep->judge, task->slot->first + task->offset + at, results + at,
                        count);
    }

    g_mutex_lock(&sweep->lock);
    if (!task->holds_poison)
        tally_merge(sweep->tally, &tally);
    if (--task->slot->pending == 0)
        g_cond_signal(&sweep->finished);
    g_mutex_unlock(&sweep->lock);
}

static void check_guard(Sweep *sweep, const uint8_t *bytes, size_t from, size_t payload_bytes)
{
    Outcome *outcome = &sweep->trial->outcome;
    for (size_t i = from; i < from + BUFFER_GUARD; i++) {
        if (bytes[i] != GUARD_BYTE && outcome->stray_bytes++ == 0)
            outcome->stray_place = g_strdup_printf("byte %td of output 'results', which has %zu",
                                                   (ptrdiff_t)i - BUFFER_GUARD, payload_bytes);
    }
}

/* Fetches the results at `count` inputs from `first`, with their guards, into `bytes`. */
static bool run_chunk(Sweep *sweep, uint32_t first, size_t count, uint32_t poison, uint8_t *bytes)
{
    Trial *trial = sweep->trial;
    size_t threads = (count + sweep->lanes - 1) / sweep->lanes, padded = threads * sweep->lanes;
    size_t end = BUFFER_GUARD + 4 * padded;
    const Argument operands = { sweep->operands }, results = { sweep->results };
    GError **error = &trial->outcome.error;
    /* Only the first and the last chunk differ in size from the one before. */
    if (padded != sweep->guarded && !*error) {
        memset(bytes, GUARD_BYTE, BUFFER_GUARD);
        if (device_write(trial->device, sweep->results, 0, bytes, BUFFER_GUARD, error))
            device_write(trial->device, sweep->results, end, bytes, BUFFER_GUARD, error);
        sweep->guarded = padded;
    }
    trial_launch(
        trial, 1, padded,
        (Argument[]){
            operands, results, { .bits = first }, { .bits = padded }, { .bits = poison } });
    trial_launch(trial, 0, threads, (Argument[]){ results, { .bits = threads }, operands });
    if (*error || !device_read(trial->device, sweep->results, 0, bytes, end + BUFFER_GUARD, error))
        return false;
    /* Damaged guards stay damaged, so only the first damage is counted. */
    if (!trial->outcome.stray_bytes) {
        check_guard(sweep, bytes, 0, 4 * padded);
        check_guard(sweep, bytes, end, 4 * padded);
    }
    return true;
}

/* A result that was written the first time is the same under another poison. */
static void judge_with_second_poison(Sweep *sweep, const Task *task, const uint32_t *again)
{
    const uint32_t *results = results_in(task->slot->bytes);
    uint32_t first = task->slot->first;
    Tally tally = { 0 };
    size_t start = task->offset, end = start + task->count;
    for (size_t i = start; i < end; i++) {
        if (results[i] == poisons[0] && again[i] != poisons[0]) {
            if (i > start)
                tally_range(&tally, sweep->judge, first + start, results + start, i - start);
            trial_report_unwritten(sweep->trial, sweep->judge,
                                   (const uint64_t[MAX_OPERANDS]){ first + i });
            start = i + 1;
        }
    }
    tally_range(&tally, sweep->judge, first + start, results + start, end - start);
    g_mutex_lock(&sweep->lock);
    tally_merge(sweep->tally, &tally);
    g_mutex_unlock(&sweep->lock);
}

static void finish_slot(Sweep *sweep, Slot *slot)
{
    g_mutex_lock(&sweep->lock);
    while (slot->pending) {
        /* The judge is at work, so this is not a hang. */
        if (!g_cond_wait_until(&sweep->finished, &sweep->lock,
                               g_get_monotonic_time() + G_USEC_PER_SEC / 4))
            sweep->trial->on_progress();
    }
    g_mutex_unlock(&sweep->lock);

    g_autofree uint8_t *again = NULL;
    for (Task *task = slot->tasks; (size_t)(task - slot->tasks) * TASK < slot->count; task++) {
        if (!task->holds_poison)
            continue;
        if (!again &&
            !run_chunk(sweep, slot->first, slot->count, poisons[1], again = g_malloc(BUFFER_BYTES)))
            break;
        judge_with_second_poison(sweep, task, results_in(again));
        sweep->trial->on_progress();
    }
    slot->count = 0;
}

static void start_slot(Sweep *sweep, Slot *slot, uint32_t first, size_t count)
{
    if (!slot->bytes && !sweep->trial->outcome.error)
        slot->bytes =
            device_allocate_host(sweep->trial->device, BUFFER_BYTES, &sweep->trial->outcome.error);
    if (!slot->bytes || !run_chunk(sweep, first, count, poisons[0], slot->bytes))
        return;
    slot->first = first;
    slot->count = count;
    slot->pending = (count + TASK - 1) / TASK;
    for (size_t offset = 0; offset < count; offset += TASK) {
        Task *task = &slot->tasks[offset / TASK];
        *task = (Task){ slot, offset, MIN(TASK, count - offset) };
        g_thread_pool_push(sweep->pool, task, NULL);
    }
}

void sweep_f32(Trial *trial, const Judge *judge, unsigned lanes, Tally *tally)
{
    GError **error = &trial->outcome.error;
    Sweep sweep = { trial, judge, lanes, tally };
    if (!*error)
        sweep.operands = device_allocate(trial->device, BUFFER_BYTES, error);
    if (!*error)
        sweep.results = device_allocate(trial->device, BUFFER_BYTES, error);
    g_mutex_init(&sweep.lock);
    g_cond_init(&sweep.finished);
    sweep.pool = g_thread_pool_new(judge_task, &sweep, (int)parallel_threads(), true, NULL);

    uint64_t end = MIN(trial->range.last, UINT32_MAX) + 1;
    for (uint64_t first = trial->range.first, turn = 0, count; trial_sweep_goes_on(trial, first);
         first += count) {
        Slot *slot = &sweep.slots[turn++ % SLOTS];
        count = MIN(end - first, CHUNK - first % CHUNK);
        finish_slot(&sweep, slot);
        start_slot(&sweep, slot, (uint32_t)first, count);
    }

    for (Slot *slot = sweep.slots; slot < sweep.slots + SLOTS; slot++) {
        finish_slot(&sweep, slot);
        if (slot->bytes)
            device_free_host(trial->device, slot->bytes);
    }
    g_thread_pool_free(sweep.pool, false, true);
    g_cond_clear(&sweep.finished);
    g_mutex_clear(&sweep.lock);
    if (sweep.operands)
        device_free(trial->device, sweep.operands);
    if (sweep.results)
        device_free(trial->device, sweep.results);
}
