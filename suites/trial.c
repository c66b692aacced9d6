#include "suites/trial.h"

#include "references/explain.h"
#include "references/steps.h"
#include "references/value_text.h"

struct Tensor {
    Trial *trial;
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

static size_t payload_bytes(const Tensor *tensor)
{
    return tensor->count * dtypes[tensor->type].bytes;
}

static size_t total_bytes(const Tensor *tensor)
{
    return (payload_bytes(tensor) + 7) / 8 * 8 + (size_t)2 * BUFFER_GUARD;
}

static void *payload(const Tensor *tensor)
{
    return tensor->host + BUFFER_GUARD;
}

/* The guards differ from one byte to the next, and between inputs and outputs, so that a copy that
 * overruns both is seen too. */
static uint8_t guard_byte(const Tensor *tensor, size_t offset)
{
    return (uint8_t)(offset * 37 + (tensor->is_input ? 0x5a : 0xc3));
}

static Tensor *tensor_new(Trial *trial, const char *name, Dtype type, size_t count, bool is_input)
{
    Tensor *tensor = g_memdup2(&(Tensor){ trial, name, type, count, is_input }, sizeof(Tensor));
    tensor->host = g_malloc(total_bytes(tensor));
    for (size_t i = 0; i < BUFFER_GUARD; i++)
        tensor->host[i] = guard_byte(tensor, i);
    for (size_t i = BUFFER_GUARD + payload_bytes(tensor); i < total_bytes(tensor); i++)
        tensor->host[i] = guard_byte(tensor, i);
    return tensor;
}

static Tensor *upload(Tensor *tensor)
{
    Trial *trial = tensor->trial;
    GError **error = &trial->outcome.error;
    if (!*error)
        tensor->memory = device_allocate(trial->device, total_bytes(tensor), error);
    trial_label(trial, tensor->memory, tensor->name, tensor->type, tensor->count);
    if (!*error)
        device_write(trial->device, tensor->memory, 0, tensor->host, total_bytes(tensor), error);
    return tensor;
}

static Tensor *upload_copy(Tensor *tensor, const void *data)
{
    if (tensor->count)
        memcpy(payload(tensor), data, payload_bytes(tensor));
    return upload(tensor);
}

Tensor *tensor_input(Trial *trial, const char *name, Dtype type, size_t count, const void *data)
{
    return upload_copy(tensor_new(trial, name, type, count, true), data);
}

Tensor *tensor_preset(Trial *trial, const char *name, Dtype type, size_t count, const void *data)
{
    return upload_copy(tensor_new(trial, name, type, count, false), data);
}

static Tensor *tensor_filled(Trial *trial, const char *name, Dtype type, size_t count,
                             uint64_t bits)
{
    Tensor *tensor = tensor_new(trial, name, type, count, false);
    for (size_t i = 0; i < count; i++)
        dtype_store(type, payload(tensor), i, bits);
    return upload(tensor);
}

Tensor *tensor_output(Trial *trial, const char *name, Dtype type, size_t count,
                      const void *expected)
{
    if (!expected)
        return tensor_filled(trial, name, type, count, poisons[0]);
    Tensor *tensor = tensor_new(trial, name, type, count, false);
    uint8_t *bytes = payload(tensor);
    for (size_t i = 0, end = payload_bytes(tensor); i < end; i++)
        bytes[i] = ~((const uint8_t *)expected)[i];
    return upload(tensor);
}

void tensor_set_check(Tensor *tensor, const char *check)
{
    tensor->check = check;
}

const void *tensor_fetch(Tensor *tensor)
{
    Trial *trial = tensor->trial;
    if (trial->outcome.error ||
        !device_read(trial->device, tensor->memory, BUFFER_GUARD, payload(tensor),
                     payload_bytes(tensor), &trial->outcome.error))
        return NULL;
    return payload(tensor);
}

static void check_unchanged(Tensor *tensor, size_t offset, size_t bytes)
{
    Outcome *outcome = &tensor->trial->outcome;
    g_autofree uint8_t *now = g_malloc(bytes);
    if (outcome->error ||
        !device_read(tensor->trial->device, tensor->memory, offset, now, bytes, &outcome->error) ||
        memcmp(now, tensor->host + offset, bytes) == 0)
        return;
    for (size_t i = 0; i < bytes; i++) {
        ptrdiff_t place = (ptrdiff_t)(offset + i) - BUFFER_GUARD;
        if (now[i] != tensor->host[offset + i])
            trial_stray(tensor->trial, tensor->memory, place, now[i], tensor->host[offset + i],
                        "byte %td of %s '%s', which has %zu", place,
                        tensor->is_input ? "input" : "output", tensor->name, payload_bytes(tensor));
    }
}

void tensor_free(Tensor *tensor)
{
    size_t end = BUFFER_GUARD + payload_bytes(tensor);
    check_unchanged(tensor, 0, tensor->is_input ? end : BUFFER_GUARD);
    check_unchanged(tensor, end, total_bytes(tensor) - end);
    if (tensor->memory)
        device_free(tensor->trial->device, tensor->memory);
    g_free(tensor->host);
    g_free(tensor);
}

Argument tensor_argument(const Tensor *tensor)
{
    return (Argument){ .memory = tensor->memory, .size = payload_bytes(tensor) };
}

void trial_launch(Trial *trial, unsigned kernel, uint64_t threads, const Argument *arguments)
{
    const Kernel *launched = trial->kernels->pdata[kernel];
    uint64_t groups = (threads + launched->group_size - 1) / launched->group_size;
    if (!trial->outcome.error)
        program_launch(trial->program, launched->name, groups, arguments, &trial->outcome.error);
    trial->on_progress();
}

bool trial_sweep_goes_on(Trial *trial, uint64_t next)
{
    if (trial->pause_at && next > trial->range.first && next <= trial->range.last &&
        g_get_monotonic_time() >= trial->pause_at)
        trial->range.last = next - 1;
    return next <= trial->range.last && !trial->outcome.error;
}

void trial_skip(Trial *trial, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    if (!trial->outcome.error)
        trial->outcome.error =
            g_error_new_valist(BACKEND_ERROR, BACKEND_ERROR_UNSUPPORTED, reason, arguments);
    va_end(arguments);
}

static bool are_alike(Dtype type, uint64_t a, uint64_t b)
{
    return a == b || (dtype_is_float(type) && dtype_decode(type, a) == dtype_decode(type, b));
}

void trial_expect_named(Trial *trial, Tensor *output, const void *expected, ElementName *name,
                        const void *context)
{
    const void *results = tensor_fetch(output);
    if (!results)
        return;
    Dtype type = output->type;
    trial->outcome.checked += output->count;
    if (!output->count || memcmp(results, expected, payload_bytes(output)) == 0)
        return;

    for (size_t i = 0; i < output->count; i++) {
        uint64_t got = dtype_load(type, results, i), exact = dtype_load(type, expected, i);
        if (are_alike(type, got, exact))
            continue;
        bool unwritten = got == (~exact & dtype_mask(type));
        trial->outcome.unwritten += unwritten;
        double distance = unwritten ? INFINITY : steps_distance(type, got, exact);
        Example *example = outcome_forbid_at(&trial->outcome, distance);
        if (!example)
            continue;
        example->what = name(i, context);
        example->got = unwritten ? g_strdup("(unwritten)") : value_format_decimal(type, got);
        example->exact = value_format_decimal(type, exact);
        trial_show(trial, example,
                   &(Evidence){ output->memory, type, i, 0, got, exact, .expected = expected,
                                .check = output->check });
    }
}

static char *name_element(size_t index, const void *where)
{
    return g_strdup_printf("element %zu of %s", index, (const char *)where);
}

void trial_expect(Trial *trial, Tensor *output, const void *expected, const char *where)
{
    trial_expect_named(trial, output, expected, name_element, where);
}

void trial_init_judge(const Trial *trial, Judge *judge, const char *op, Dtype type, unsigned lanes)
{
    const DeviceInfo *info = trial->device->info;
    judge_init(judge, trial->contract, operator_find(op), type, info->traits[type],
               lanes > 1 ? info->vector_truth : 1);
}

static bool holds(Dtype type, const void *array, size_t count, uint64_t bits)
{
    for (size_t i = 0; i < count; i++) {
        if (dtype_load(type, array, i) == bits)
            return true;
    }
    return false;
}

Example *trial_report_unwritten(Trial *trial, const Judge *judge, const uint64_t *operands)
{
    if (judge_exactly(judge, operands, 0).verdict == VERDICT_UNDEFINED) {
        trial->outcome.undefined++;
        return NULL;
    }
    trial->outcome.checked++;
    trial->outcome.unwritten++;
    Example *example = outcome_forbid(&trial->outcome);
    if (!example)
        return NULL;
    g_auto(Explanation) explanation = explain(judge, operands, 0);
    example->what = g_steal_pointer(&explanation.call);
    example->got = g_strdup("(unwritten)");
    example->exact = g_steal_pointer(&explanation.exact);
    return example;
}

void operands_at(const Judge *judge, const void *const operands[], size_t index,
                 uint64_t bits[MAX_OPERANDS])
{
    memset(bits, 0, MAX_OPERANDS * sizeof *bits);
    for (unsigned k = 0; k < operator_arity(judge->op); k++)
        bits[k] = dtype_load(operator_operand_type(judge->op, judge->type, k), operands[k], index);
}

/* The element has kept its poison in both outputs. */
static void report_unwritten(const Judge *judge, const void *const operands[], size_t index,
                             const Tensor *first, const Tensor *second)
{
    Trial *trial = first->trial;
    uint64_t bits[MAX_OPERANDS];
    operands_at(judge, operands, index, bits);
    const Example *example = trial_report_unwritten(trial, judge, bits);
    if (!example)
        return;
    Ruling ruling = judge_exactly(judge, bits, dtype_load(first->type, payload(first), index));
    const Tensor *shown = ruling.verdict == VERDICT_FORBIDDEN ? first : second;
    trial_show(trial, example,
               &(Evidence){ shown->memory, shown->type, index,
                            .got = dtype_load(shown->type, payload(shown), index), .judge = judge,
                            .operands = operands });
}

void trial_judge(Trial *trial, const Judge *judge, const void *const operands[], size_t count,
                 TrialLaunch *launch, void *context, Tally *tally)
{
    Dtype type = operator_result_type(judge->op, judge->type);
    const uint64_t poison = poisons[0] & dtype_mask(type), other = poisons[1] & dtype_mask(type);
    g_autoptr(Tensor) first = tensor_filled(trial, "results", type, count, poison);
    launch(trial, first, context);
    const void *results = tensor_fetch(first);
    if (!results)
        return;

    size_t start = 0, judged = trial->witness ? count : count - trial->padding;
    if (holds(type, results, count, poison)) {
        g_autoptr(Tensor) second = tensor_filled(trial, "results", type, count, other);
        launch(trial, second, context);
        const void *again = tensor_fetch(second);
        if (!again)
            return;
        for (size_t i = 0; i < judged; i++) {
            /* A result that was written the first time is the same the second time. */
            if (dtype_load(type, results, i) == poison && dtype_load(type, again, i) != poison) {
                trial_tally(trial, tally, judge, operands, results, start, i, first->memory, NULL);
                report_unwritten(judge, operands, i, first, second);
                start = i + 1;
            }
        }
    }
    trial_tally(trial, tally, judge, operands, results, start, judged, first->memory, NULL);
    if (trial->only_operands && !trial->outcome.unwritten && !trial->outcome.value)
        outcome_set_value(&trial->outcome, judge, trial->only_operands,
                          dtype_load(type, results, 0));
    trial->on_progress();
}
