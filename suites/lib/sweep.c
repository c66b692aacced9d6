#include "suites/lib/sweep.h"

#include "base/parallel.h"
#include "kernel/parse.h"
#include "references/sweep/simd_classify.h"
#include "suites/lib/launch.h"

#include <fenv.h>

static const char kernel_text[] = {
#include "suites/lib/count_up.kernel.inc"
};
static const KernelFile kernel_file = { "suites/lib/count_up.kernel", kernel_text };

enum {
    TASK = 1 << 18,
    MOST_TASKS = 16, /* in a chunk */
    SLOTS = 4,
    INPUTS_A_GROUP = 4 * SWEEP_GROUP_SIZE, /* at most, in count_up */
};

/* The two poisons differ in every byte. */
static const uint32_t poisons[2] = { 0x5ad4cb53, 0xa52b36ac };

/* An output that is filled and fetched again and again, as fast as the device allows. */
typedef struct {
    Buffer *buffer;
    uint8_t *copy;          /* NULL where the memory is mapped instead */
    const uint8_t *mapped;  /* or NULL */
    const uint8_t *payload; /* as last fetched */
} Readback;

typedef struct SweepSlot SweepSlot;

typedef struct {
    SweepSlot *slot;
    size_t offset, count;
    bool holds_poison; /* if so, it is judged after the chunk has been run again */
} SweepTask;

/* One chunk's results under each poison, and its state. */
struct SweepSlot {
    Readback buffers[2];
    bool ran_twice;
    uint32_t first;
    size_t count;
    unsigned pending;
    SweepTask tasks[MOST_TASKS];
};

typedef struct {
    CaseRun *run;
    const Sweep *sweep;
    size_t chunk, room; /* in inputs, without and with padding */
    size_t result_bytes;
    ErrorStats *stats;
    ErrorStats unwritten; /* verdicts on unwritten results, to tell which are undefined */
    Buffer *operands[2];
    SweepSlot slots[SLOTS];
    GThreadPool *pool;
    GMutex lock; /* for the statistics and each slot's `pending` */
    GCond finished;
} Pipeline;

/* A thread of count_up makes the fewest inputs that fill whole words of every buffer. */
static unsigned inputs_a_thread(bool in_pairs, Dtype result_type)
{
    return MAX(4 / dtype_bytes(result_type), in_pairs ? 2U : 1U);
}

Kernel *sweep_kernel(const DeviceInfo *device, bool in_pairs, Dtype result_type)
{
    unsigned bytes = dtype_bytes(result_type), inputs = inputs_a_thread(in_pairs, result_type);
    return kernel_instantiate(
        &kernel_file, "count_up", device_group_size(device, SWEEP_GROUP_SIZE),
        TEMPLATE_ARGS(arg_truth("PAIRS", in_pairs),
                      arg_integer("OPERAND_WORDS", in_pairs ? inputs / 2 : inputs),
                      arg_integer("RESULT_WORDS", inputs * bytes / 4)));
}

static const uint8_t *results_of(const Pipeline *pipeline, const SweepTask *task, unsigned poison)
{
    return task->slot->buffers[poison].payload + task->offset * pipeline->result_bytes;
}

/* The search for poison brings each part into the cache just before it is judged. */
static void judge_unless_poisoned(const Pipeline *pipeline, SweepTask *task, ErrorStats *stats)
{
    enum { PART = 1 << 16 };
    const Sweep *sweep = pipeline->sweep;
    for (size_t at = 0; at < task->count && !task->holds_poison; at += PART) {
        const void *results = results_of(pipeline, task, 0) + at * pipeline->result_bytes;
        size_t count = MIN(PART, task->count - at);
        task->holds_poison = block_holds(results, count * pipeline->result_bytes / 4, poisons[0]);
        if (!task->holds_poison)
            sweep->judge(stats, sweep->subject, task->slot->first + task->offset + at, results,
                         count);
    }
}

/* A result that was written the first time is the same under another poison. */
static bool is_unwritten(Dtype type, const void *results, const void *again, size_t index)
{
    uint64_t poison = ((uint64_t)poisons[0] << 32 | poisons[0]);
    poison = poison >> 8 * (index * dtype_bytes(type) % 4) & dtype_mask(type);
    return dtype_load(type, results, index) == poison && dtype_load(type, again, index) != poison;
}

static void judge_both_runs(const Pipeline *pipeline, const SweepTask *task, ErrorStats *stats,
                            ErrorStats *unwritten)
{
    const Sweep *sweep = pipeline->sweep;
    const uint8_t *results = results_of(pipeline, task, 0), *again = results_of(pipeline, task, 1);
    size_t bytes = pipeline->result_bytes;
    bool agree = memcmp(results, again, task->count * bytes) == 0;
    for (size_t start = 0, end = agree ? task->count : 0; start < task->count; start = end) {
        bool missing = is_unwritten(sweep->result_type, results, again, start);
        while (end < task->count &&
               is_unwritten(sweep->result_type, results, again, end) == missing)
            end++;
        sweep->judge(missing ? unwritten : stats, sweep->subject,
                     task->slot->first + task->offset + start, results + start * bytes,
                     end - start);
    }
}

static void judge_task(void *data, void *context)
{
    SweepTask *task = data;
    Pipeline *pipeline = context;
    ErrorStats stats = { 0 }, unwritten = { 0 };
    fesetenv(FE_DFL_ENV);
    task->holds_poison = false;
    if (task->slot->ran_twice)
        judge_both_runs(pipeline, task, &stats, &unwritten);
    else
        judge_unless_poisoned(pipeline, task, &stats);

    g_mutex_lock(&pipeline->lock);
    if (!task->holds_poison)
        stats_merge(pipeline->stats, &stats);
    if (unwritten.checked + unwritten.undefined)
        stats_merge(&pipeline->unwritten, &unwritten);
    if (--task->slot->pending == 0)
        g_cond_signal(&pipeline->finished);
    g_mutex_unlock(&pipeline->lock);
}

/* Rounds a number of inputs up to whole groups of both kernels. */
static size_t padded_count(const Sweep *sweep, size_t count)
{
    size_t unit = (size_t)INPUTS_A_GROUP * sweep->lanes;
    return (count + unit - 1) / unit * unit;
}

static void readback_unmap(Readback *readback)
{
    if (readback->mapped)
        device_unmap(readback->buffer->run->device, readback->buffer->memory,
                     g_steal_pointer(&readback->mapped));
}

/* Makes it ready for a kernel that writes `words`. `room` is the most that it will ever take. */
static void readback_prepare(Readback *readback, CaseRun *run, size_t room, size_t words)
{
    readback_unmap(readback);
    if (!readback->buffer)
        readback->buffer = run_device_buffer(run, "results", DTYPE_U32, room, false);
    if (!readback->copy && !run->device->info->shares_memory && !run->result.error)
        readback->copy = device_allocate_host(run->device, 4 * room, &run->result.error);
    buffer_resize(readback->buffer, words);
}

static bool readback_fetch(Readback *readback)
{
    Buffer *buffer = readback->buffer;
    GError **error = &buffer->run->result.error;
    buffer_check_reused(buffer);
    if (readback->copy) {
        Array words = array_wrap(DTYPE_U32, buffer->count, readback->copy);
        buffer_read(buffer, 0, &words);
    } else if (!*error) {
        readback->mapped = device_map(buffer->run->device, buffer->memory,
                                      BUFFER_GUARD + 4 * buffer->count, error);
    }
    if (*error)
        return false;
    readback->payload = readback->copy ? readback->copy : readback->mapped + BUFFER_GUARD;
    return true;
}

/* Fetches the slot's results under one of the poisons. */
static bool run_chunk(Pipeline *pipeline, SweepSlot *slot, unsigned poison)
{
    CaseRun *run = pipeline->run;
    const Sweep *sweep = pipeline->sweep;
    size_t padded = padded_count(sweep, slot->count), bytes = pipeline->result_bytes;
    Readback *readback = &slot->buffers[poison];
    readback_prepare(readback, run, pipeline->room * bytes / 4, padded * bytes / 4);

    Buffer *results = readback->buffer;
    Buffer *first = pipeline->operands[0], *second = pipeline->operands[1];
    run_launch(run, 1, padded / inputs_a_thread(sweep->in_pairs, sweep->result_type),
               ARG("results", results), ARG("poison", poisons[poison]), ARG("from", slot->first),
               ARG("last", slot->count - 1), ARG("first", first),
               pass_optional(ARG("second", second)));
    run_launch(run, 0, padded / sweep->lanes, pass_untyped("results", results),
               ARG("count", padded / sweep->lanes), pass_untyped("first", first),
               pass_optional(pass_untyped("second", second)));
    return readback_fetch(readback);
}

static void hand_out(Pipeline *pipeline, SweepTask *task)
{
    g_mutex_lock(&pipeline->lock);
    task->slot->pending++;
    g_mutex_unlock(&pipeline->lock);
    g_thread_pool_push(pipeline->pool, task, NULL);
}

static void await_judges(Pipeline *pipeline, const SweepSlot *slot)
{
    g_mutex_lock(&pipeline->lock);
    while (slot->pending) {
        /* The judge is at work, so this is not a hang. */
        if (!g_cond_wait_until(&pipeline->finished, &pipeline->lock,
                               g_get_monotonic_time() + G_USEC_PER_SEC / 4))
            pipeline->run->on_progress();
    }
    g_mutex_unlock(&pipeline->lock);
}

static void finish_slot(Pipeline *pipeline, SweepSlot *slot)
{
    await_judges(pipeline, slot);
    for (SweepTask *task = slot->tasks; (size_t)(task - slot->tasks) * TASK < slot->count; task++) {
        if (task->holds_poison && !slot->ran_twice)
            slot->ran_twice = run_chunk(pipeline, slot, 1);
        if (task->holds_poison && slot->ran_twice)
            hand_out(pipeline, task);
    }
    await_judges(pipeline, slot);
    slot->count = 0;
}

static void start_slot(Pipeline *pipeline, SweepSlot *slot, uint32_t first, size_t count)
{
    slot->first = first;
    slot->count = count;
    /* Some narrow result is nearly always equal to the poison. */
    slot->ran_twice = pipeline->result_bytes < 4;
    if (!run_chunk(pipeline, slot, 0) || (slot->ran_twice && !run_chunk(pipeline, slot, 1)))
        slot->count = 0;
    for (size_t offset = 0; offset < slot->count; offset += TASK) {
        slot->tasks[offset / TASK] = (SweepTask){ slot, offset, MIN(TASK, count - offset) };
        hand_out(pipeline, &slot->tasks[offset / TASK]);
    }
}

/* How many inputs from `first` on are all to be run, or all left out. */
static uint64_t next_stretch(const Pipeline *pipeline, uint64_t first, bool *runs)
{
    const Sweep *sweep = pipeline->sweep;
    uint64_t end = first - first % pipeline->chunk + pipeline->chunk;
    *runs = true;
    for (unsigned i = 0; i < sweep->left_out_count && *runs; i++) {
        const SweepRange *gap = &sweep->left_out[i];
        *runs = first < gap->first || first > gap->last;
        if (first <= gap->last)
            end = *runs ? MIN(end, gap->first) : gap->last + 1;
    }
    return MIN(end, pipeline->run->range.last + 1) - first;
}

static void count_unwritten(const Pipeline *pipeline)
{
    const ErrorStats *unwritten = &pipeline->unwritten;
    const Worst *shown =
        unwritten->forbidden ? &unwritten->worst_forbidden : &unwritten->largest_errors;
    CaseResult *result = &pipeline->run->result;
    for (unsigned i = 0; i < shown->count; i++)
        pipeline->sweep->report_unwritten(pipeline->run, pipeline->sweep->subject,
                                          shown->samples[i].operands);
    uint64_t others = unwritten->checked - shown->count;
    result->checked += others;
    result->forbidden += others;
    result->unwritten += others;
    result->undefined += unwritten->undefined;
}

static void take_down(Pipeline *pipeline)
{
    for (SweepSlot *slot = pipeline->slots; slot < pipeline->slots + SLOTS; slot++) {
        finish_slot(pipeline, slot);
        for (Readback *readback = slot->buffers; readback < slot->buffers + 2; readback++) {
            readback_unmap(readback);
            if (readback->copy)
                device_free_host(pipeline->run->device, readback->copy);
        }
    }
    for (unsigned i = 0; i < 1U + pipeline->sweep->in_pairs; i++)
        buffer_check_reused(pipeline->operands[i]);
    g_thread_pool_free(pipeline->pool, false, true);
    g_cond_clear(&pipeline->finished);
    g_mutex_clear(&pipeline->lock);
}

void sweep_run(CaseRun *run, const Sweep *sweep, ErrorStats *stats)
{
    /* Many cores need large chunks to stay busy. On few, small ones stay in the cache. */
    unsigned threads = parallel_threads();
    size_t chunk = (size_t)TASK * (threads > 4 ? MOST_TASKS : 4);
    Pipeline pipeline = {
        run, sweep, chunk, padded_count(sweep, chunk), dtype_bytes(sweep->result_type), stats
    };
    size_t words = sweep->in_pairs ? pipeline.room / 2 : pipeline.room;
    for (unsigned i = 0; i < 1U + sweep->in_pairs; i++)
        pipeline.operands[i] =
            run_device_buffer(run, i ? "second" : "first", DTYPE_U32, words, true);
    g_mutex_init(&pipeline.lock);
    g_cond_init(&pipeline.finished);
    pipeline.pool = g_thread_pool_new(judge_task, &pipeline, (int)threads, true, NULL);

    for (uint64_t first = run->range.first, turn = 0, count; run_sweep_goes_on(run, first);
         first += count) {
        bool runs;
        count = next_stretch(&pipeline, first, &runs);
        if (runs) {
            SweepSlot *slot = &pipeline.slots[turn++ % SLOTS];
            finish_slot(&pipeline, slot);
            start_slot(&pipeline, slot, (uint32_t)first, count);
        } else {
            run->result.undefined += count;
        }
    }
    take_down(&pipeline);
    count_unwritten(&pipeline);
}

bool sweep_begin(CaseRun *run, unsigned bits)
{
    run->range.last = MIN(run->range.last, (UINT64_C(1) << bits) - 1);
    if (run->range.first > run->range.last)
        run_skip(run, SKIP_REQUESTED, "--range holds no input of this case");
    return run->range.first <= run->range.last;
}

void sweep_end(CaseRun *run)
{
    run->result.range =
        g_strdup_printf("0x%x:0x%x", (unsigned)run->range.first, (unsigned)run->range.last);
}
