#include "suites/lib/case_run.h"

#include "base/steps.h"
#include "base/value_text.h"
#include "references/judge/explain.h"

struct Buffer {
    CaseRun *run;
    const char *name;
    Dtype type;
    size_t count;
    bool is_input;
    Memory *memory;
    uint8_t *host; /* the guards and the payload, as last written or read */
    const char *check;
};

/* Finite and far from any edge in every format, and different in every byte. */
static const uint64_t poisons[2] = { 0xd35bc7a95ad4cb53, 0x4e29b8d6a52b36ac };

static size_t payload_bytes(const Buffer *buffer)
{
    return buffer->count * dtype_bytes(buffer->type);
}

static size_t total_bytes(const Buffer *buffer)
{
    return (payload_bytes(buffer) + 7) / 8 * 8 + (size_t)2 * BUFFER_GUARD;
}

static void *payload(const Buffer *buffer)
{
    return buffer->host + BUFFER_GUARD;
}

/* The guards differ from one byte to the next, and between inputs and outputs, so that a copy that
 * overruns both is seen too. */
static uint8_t guard_byte(const Buffer *buffer, size_t offset)
{
    return (uint8_t)(offset * 37 + (buffer->is_input ? 0x5a : 0xc3));
}

static Buffer *buffer_new(CaseRun *run, const char *name, Dtype type, size_t count, bool is_input)
{
    Buffer *buffer = g_memdup2(&(Buffer){ run, name, type, count, is_input }, sizeof(Buffer));
    buffer->host = g_malloc(total_bytes(buffer));
    for (size_t i = 0; i < BUFFER_GUARD; i++)
        buffer->host[i] = guard_byte(buffer, i);
    for (size_t i = BUFFER_GUARD + payload_bytes(buffer); i < total_bytes(buffer); i++)
        buffer->host[i] = guard_byte(buffer, i);
    return buffer;
}

static Buffer *upload(Buffer *buffer)
{
    CaseRun *run = buffer->run;
    GError **error = &run->result.error;
    if (!*error)
        buffer->memory = device_allocate(run->device, total_bytes(buffer), error);
    run_label(run, buffer->memory, buffer->name, buffer->type, buffer->count);
    if (!*error)
        device_write(run->device, buffer->memory, 0, buffer->host, total_bytes(buffer), error);
    return buffer;
}

static Buffer *upload_copy(Buffer *buffer, const void *data)
{
    if (buffer->count)
        memcpy(payload(buffer), data, payload_bytes(buffer));
    return upload(buffer);
}

Buffer *run_input(CaseRun *run, const char *name, Dtype type, size_t count, const void *data)
{
    return upload_copy(buffer_new(run, name, type, count, true), data);
}

Buffer *run_preset(CaseRun *run, const char *name, Dtype type, size_t count, const void *data)
{
    return upload_copy(buffer_new(run, name, type, count, false), data);
}

static Buffer *buffer_filled(CaseRun *run, const char *name, Dtype type, size_t count,
                             uint64_t bits)
{
    Buffer *buffer = buffer_new(run, name, type, count, false);
    for (size_t i = 0; i < count; i++)
        dtype_store(type, payload(buffer), i, bits);
    return upload(buffer);
}

Buffer *run_output(CaseRun *run, const char *name, Dtype type, size_t count, const void *expected)
{
    if (!expected)
        return buffer_filled(run, name, type, count, poisons[0]);
    Buffer *buffer = buffer_new(run, name, type, count, false);
    uint8_t *bytes = payload(buffer);
    for (size_t i = 0, end = payload_bytes(buffer); i < end; i++)
        bytes[i] = ~((const uint8_t *)expected)[i];
    return upload(buffer);
}

void buffer_set_check(Buffer *buffer, const char *check)
{
    buffer->check = check;
}

const void *buffer_fetch(Buffer *buffer)
{
    CaseRun *run = buffer->run;
    if (run->result.error ||
        !device_read(run->device, buffer->memory, BUFFER_GUARD, payload(buffer),
                     payload_bytes(buffer), &run->result.error))
        return NULL;
    return payload(buffer);
}

static void check_unchanged(Buffer *buffer, size_t offset, size_t bytes)
{
    CaseResult *result = &buffer->run->result;
    g_autofree uint8_t *now = g_malloc(bytes);
    if (result->error ||
        !device_read(buffer->run->device, buffer->memory, offset, now, bytes, &result->error) ||
        memcmp(now, buffer->host + offset, bytes) == 0)
        return;
    for (size_t i = 0; i < bytes; i++) {
        ptrdiff_t place = (ptrdiff_t)(offset + i) - BUFFER_GUARD;
        if (now[i] != buffer->host[offset + i])
            run_stray(buffer->run, buffer->memory, place, now[i], buffer->host[offset + i],
                      "byte %td of %s '%s', which has %zu", place,
                      buffer->is_input ? "input" : "output", buffer->name, payload_bytes(buffer));
    }
}

void buffer_free(Buffer *buffer)
{
    size_t end = BUFFER_GUARD + payload_bytes(buffer);
    check_unchanged(buffer, 0, buffer->is_input ? end : BUFFER_GUARD);
    check_unchanged(buffer, end, total_bytes(buffer) - end);
    if (buffer->memory)
        device_free(buffer->run->device, buffer->memory);
    g_free(buffer->host);
    g_free(buffer);
}

Argument buffer_argument(const Buffer *buffer)
{
    return (Argument){ .memory = buffer->memory, .size = payload_bytes(buffer) };
}

void run_launch(CaseRun *run, unsigned kernel, uint64_t threads, const Argument *arguments)
{
    const Kernel *launched = run->kernels->pdata[kernel];
    uint64_t groups = (threads + launched->group_size - 1) / launched->group_size;
    if (!run->result.error)
        program_launch(run->program, launched->name, groups, arguments, &run->result.error);
    run->on_progress();
}

static bool are_alike(Dtype type, uint64_t a, uint64_t b)
{
    return a == b || (dtype_is_float(type) && dtype_decode(type, a) == dtype_decode(type, b));
}

void run_expect_named(CaseRun *run, Buffer *output, const void *expected, ElementName *name,
                      const void *context)
{
    const void *results = buffer_fetch(output);
    if (!results)
        return;
    Dtype type = output->type;
    run->result.checked += output->count;
    if (!output->count || memcmp(results, expected, payload_bytes(output)) == 0)
        return;

    for (size_t i = 0; i < output->count; i++) {
        uint64_t got = dtype_load(type, results, i), exact = dtype_load(type, expected, i);
        if (are_alike(type, got, exact))
            continue;
        bool unwritten = got == (~exact & dtype_mask(type));
        run->result.unwritten += unwritten;
        double distance = unwritten ? INFINITY : steps_distance(type, got, exact);
        Mismatch *mismatch = case_result_forbid_at(&run->result, distance);
        if (!mismatch)
            continue;
        mismatch->what = name(i, context);
        mismatch->got = unwritten ? g_strdup("(unwritten)") : value_format_decimal(type, got);
        mismatch->exact = value_format_decimal(type, exact);
        run_show(run, mismatch,
                 &(MismatchSite){ output->memory, type, i, 0, got, exact, .expected = expected,
                                  .check = output->check });
    }
}

static char *name_element(size_t index, const void *where)
{
    return g_strdup_printf("element %zu of %s", index, (const char *)where);
}

void run_expect(CaseRun *run, Buffer *output, const void *expected, const char *where)
{
    run_expect_named(run, output, expected, name_element, where);
}

static bool holds(Dtype type, const void *array, size_t count, uint64_t bits)
{
    for (size_t i = 0; i < count; i++) {
        if (dtype_load(type, array, i) == bits)
            return true;
    }
    return false;
}

/* The element has kept its poison in both outputs. */
static void report_unwritten(const Judge *judge, const void *const operands[], size_t index,
                             const Buffer *first, const Buffer *second)
{
    CaseRun *run = first->run;
    uint64_t bits[MAX_OPERANDS];
    operands_at(judge, operands, index, bits);
    const Mismatch *mismatch = run_report_unwritten(run, judge, bits);
    if (!mismatch)
        return;
    Ruling ruling = judge_exactly(judge, bits, dtype_load(first->type, payload(first), index));
    const Buffer *shown = ruling.verdict == VERDICT_FORBIDDEN ? first : second;
    run_show(run, mismatch,
             &(MismatchSite){ shown->memory, shown->type, index,
                              .got = dtype_load(shown->type, payload(shown), index), .judge = judge,
                              .operands = operands });
}

void run_judge(CaseRun *run, const Judge *judge, const void *const operands[], size_t count,
               LaunchCallback *launch, void *context, ErrorStats *stats)
{
    Dtype type = operation_result_type(judge->op, judge->type);
    const uint64_t poison = poisons[0] & dtype_mask(type), other = poisons[1] & dtype_mask(type);
    g_autoptr(Buffer) first = buffer_filled(run, "results", type, count, poison);
    launch(run, first, context);
    const void *results = buffer_fetch(first);
    if (!results)
        return;

    size_t start = 0, judged = run->repro_hooks ? count : count - run->padding;
    if (holds(type, results, count, poison)) {
        g_autoptr(Buffer) second = buffer_filled(run, "results", type, count, other);
        launch(run, second, context);
        const void *again = buffer_fetch(second);
        if (!again)
            return;
        for (size_t i = 0; i < judged; i++) {
            /* A result that was written the first time is the same the second time. */
            if (dtype_load(type, results, i) == poison && dtype_load(type, again, i) != poison) {
                run_judge_arrays(run, stats, judge, operands, results, start, i, first->memory,
                                 NULL);
                report_unwritten(judge, operands, i, first, second);
                start = i + 1;
            }
        }
    }
    run_judge_arrays(run, stats, judge, operands, results, start, judged, first->memory, NULL);
    if (run->only_operands && !run->result.unwritten && !run->result.value)
        case_result_set_value(&run->result, judge, run->only_operands,
                              dtype_load(type, results, 0));
    run->on_progress();
}

void run_narrow_sizes(CaseRun *run, int *const sizes[], unsigned rank)
{
    ShrinkAxis axes[MAX_SHRINK_AXES];
    for (unsigned i = 0; i < rank; i++)
        axes[i] = (ShrinkAxis){ (size_t)*sizes[i] };
    run_narrow(run, axes, rank);
    for (unsigned i = 0; i < rank; i++)
        *sizes[i] = (int)axes[i].count;
}
