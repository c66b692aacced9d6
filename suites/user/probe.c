#include "suites/user/probe.h"

#include "base/steps.h"
#include "base/value_text.h"
#include "suites/lib/check.h"
#include "suites/lib/report.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const ArrayProbe *probe;
    const char *path;
    const Buffer *buffer;
    Array expected;
} ProbeCheck;

void probe_clear(ArrayProbe *probe)
{
    g_clear_pointer(&probe->values, g_bytes_unref);
}

/* Amber reads a subnormal half as zero. */
static double number_read(Dtype type, uint64_t bits)
{
    double number = dtype_decode(type, bits);
    return type == DTYPE_F16 && fabs(number) < dtypes[type].min_normal ? 0 : number;
}

static bool is_within(Margin margin, double expected, double got)
{
    if (!isfinite(expected) || !isfinite(got))
        return expected == got || (isnan(expected) && isnan(got));
    return fabs(got - expected) <=
           (margin.is_percent ? margin.size / 100 * fabs(expected) : margin.size);
}

bool probe_allows(const ArrayProbe *probe, uint64_t expected, uint64_t got)
{
    Dtype type = probe->layout.type;
    if (probe->kind == PROBE_SAME_BITS)
        return got == expected;
    double a = number_read(type, got), b = dtype_decode(probe_value_type(type), expected);
    /* An infinite or NaN half is Amber's number for it only where the script expects such a one. */
    bool is_order = probe->kind >= PROBE_LESS && probe->kind <= PROBE_GREATER_OR_EQUAL;
    if (type == DTYPE_F16 && is_special_half(b) && (isinf(a) || (isnan(a) && !is_order)))
        a = 2 * dtype_decode(type, got - HALF_EXPONENT_STEP);
    bool is_near = is_within(probe->margin, b, a), is_equal = is_near;
    bool is_less = isless(a, b), is_greater = isgreater(a, b), is_same = a == b;
    if (!dtype_is_float(type)) {
        uint64_t bias = dtype_in(type, TYPES_SIGNED) ? dtype_sign_bit(type) : 0;
        is_equal = is_same = got == expected;
        is_less = (got ^ bias) < (expected ^ bias);
        is_greater = !is_same && !is_less;
    }
    const bool answers[] = {
        [PROBE_EQUAL] = is_equal,     [PROBE_NOT_EQUAL] = !is_equal,
        [PROBE_LESS] = is_less,       [PROBE_LESS_OR_EQUAL] = is_less || is_same,
        [PROBE_GREATER] = is_greater, [PROBE_GREATER_OR_EQUAL] = is_greater || is_same,
        [PROBE_NEAR] = is_near,
    };
    return answers[probe->kind];
}

static Ruling rule(const Oracle *oracle, size_t index, uint64_t got)
{
    const ProbeCheck *check = oracle->context;
    if (probe_allows(check->probe, array_get(&check->expected, index), got))
        return (Ruling){ VERDICT_ALLOWED };
    return (Ruling){ VERDICT_FORBIDDEN,
                     .distance = steps_distance(oracle->expected->type, got,
                                                array_get(oracle->expected, index)) };
}

static void describe(const Oracle *oracle, size_t index, uint64_t got, Mismatch *mismatch)
{
    static const char *const relations[PROBE_WRITE] = {
        [PROBE_NOT_EQUAL] = "anything but",    [PROBE_LESS] = "less than",
        [PROBE_LESS_OR_EQUAL] = "at most",     [PROBE_GREATER] = "more than",
        [PROBE_GREATER_OR_EQUAL] = "at least",
    };
    const ProbeCheck *check = oracle->context;
    const ArrayProbe *probe = check->probe;
    Dtype type = probe->layout.type;
    mismatch->what = g_strdup_printf(
        "the %s at byte %zu of %s", dtypes[type].name,
        probe->offset + row_place(probe->layout, index) * dtype_bytes(type), check->buffer->name);
    uint64_t expected = array_get(&check->expected, index);
    g_autofree char *value = value_format_decimal(check->expected.type, expected);
    if (probe->kind == PROBE_SAME_BITS && dtype_is_float(type)) {
        g_autofree char *found = value_format_decimal(type, got);
        mismatch->got = g_strdup_printf("%s (bits:0x%" PRIx64 ")", found, got);
        mismatch->exact = g_strdup_printf("%s (bits:0x%" PRIx64 ")", value, expected);
    } else {
        mismatch->exact = relations[probe->kind]
                              ? g_strjoin(" ", relations[probe->kind], value, NULL)
                              : g_steal_pointer(&value);
    }
    if (probe->kind == PROBE_NEAR)
        mismatch->bound =
            g_strdup_printf("%g%s", probe->margin.size, probe->margin.is_percent ? "%" : "");
    mismatch->clause = g_strdup_printf("%s:%u", check->path, probe->line);
}

static Array *gather(const ArrayProbe *probe, const void *bytes, size_t count)
{
    Dtype type = probe->layout.type;
    Array *values = array_new(type, shape_flat(count));
    for (size_t i = 0; i < count; i++)
        array_set(
            values, i,
            dtype_load(type, (const uint8_t *)bytes + probe->offset, row_place(probe->layout, i)));
    return values;
}

static void check_values(const ProbeCheck *check)
{
    const ArrayProbe *probe = check->probe;
    const Buffer *buffer = check->buffer;
    Dtype type = probe->layout.type;
    size_t count = check->expected.count;
    g_autoptr(Array) values = gather(probe, buffer->fetched->data, count);
    g_autoptr(Array) initial = gather(probe, buffer->initial.data, count);
    g_autoptr(Array) nearest = array_new(type, shape_flat(count));
    for (size_t i = 0; i < count; i++)
        array_set(nearest, i,
                  type == check->expected.type
                      ? array_get(&check->expected, i)
                      : bits_of_number(type, array_get_number(&check->expected, i)));
    const Results results = {
        .values = *values,
        .initial = *initial,
        .is_preset = true,
        .memory = buffer->memory,
        .is_piece = true,
        .first = probe->offset / dtype_bytes(type),
        .row = probe->layout.row,
        .gap = (size_t)probe->layout.padding * dtype_bytes(type),
    };
    run_check_results(buffer->run, &results,
                      &(Oracle){ nearest, rule, check, .describe = describe });
}

/* Amber subtracts halves and floats as floats. Integers are subtracted exactly, where Amber's
 * difference may wrap to a small one. */
static double rmse_distance(Dtype type, uint64_t got, uint64_t expected)
{
    if (!dtype_is_float(type)) {
        uint64_t bias = dtype_in(type, TYPES_SIGNED) ? dtype_sign_bit(type) : 0;
        return (double)(MAX(got ^ bias, expected ^ bias) - MIN(got ^ bias, expected ^ bias));
    }
    double a = number_read(type, got), b = number_read(type, expected);
    if (is_within((Margin){ 0 }, b, a))
        return 0;
    /* fmin makes a NaN infinitely far. */
    return dtype_round(probe_value_type(type), fmin(fabs(a - b), INFINITY), ROUND_NEAREST_EVEN);
}

typedef struct {
    Dtype type;
    uint64_t expected;
    double margin;
} RmseElement;

static bool may_keep_rmse(uint64_t bits, const void *context)
{
    const RmseElement *element = context;
    return rmse_distance(element->type, bits, element->expected) <= element->margin;
}

/* The array fails as a whole, and its worst value is shown. */
static void check_rmse(const ArrayProbe *probe, const char *path, const Buffer *buffer,
                       const Buffer *other)
{
    RowLayout layout = probe->layout;
    Dtype type = layout.type;
    size_t count = array_bytes(buffer->fetched) / dtype_bytes(type) /
                   (layout.row + layout.padding) * layout.row;
    double sum = 0, largest = -1;
    size_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = row_place(layout, i);
        double off = rmse_distance(type, dtype_load(type, buffer->fetched->data, place),
                                   dtype_load(type, other->fetched->data, place));
        sum += off * off;
        worst = off > largest ? place : worst;
        largest = fmax(largest, off);
    }
    CaseRun *run = buffer->run;
    run_count(run, count, 0);
    double rmse = sqrt(sum / (double)count);
    if (rmse <= probe->margin.size)
        return;
    uint64_t exact = dtype_load(type, other->fetched->data, worst);
    const RmseElement element = { type, exact, probe->margin.size * sqrt((double)count) };
    const WrongValue wrong = {
        { buffer->memory, type, worst, .got = dtype_load(type, buffer->fetched->data, worst),
          .exact = exact, .accepts = may_keep_rmse, .context = &element },
        .bound =
            run_text(run, "the worst value of a root mean square error of %g, where %g is allowed",
                     rmse, probe->margin.size),
        .clause = run_text(run, "%s:%u", path, probe->line),
    };
    run_forbid(run, &wrong, "the %s at byte %zu of %s", dtypes[type].name,
               worst * dtype_bytes(type), buffer->name);
}

void probe_run(const ArrayProbe *probe, const char *path, Buffer *buffer, Buffer *other)
{
    size_t size = 0;
    const void *bytes = probe->values ? g_bytes_get_data(probe->values, &size) : NULL;
    if (probe->kind == PROBE_WRITE) {
        const Array values = array_wrap(buffer->type, size / dtype_bytes(buffer->type), bytes);
        buffer_write(buffer, probe->offset / dtype_bytes(buffer->type), &values);
        return;
    }
    if ((!probe->values && !buffer_fetch(other)) || !buffer_fetch(buffer))
        return;
    if (probe->kind == PROBE_RMSE) {
        check_rmse(probe, path, buffer, other);
        return;
    }
    Dtype type = probe->values ? probe_value_type(probe->layout.type) : probe->layout.type;
    if (!probe->values) {
        bytes = other->fetched->data;
        size = array_bytes(other->fetched);
    }
    check_values(
        &(ProbeCheck){ probe, path, buffer, array_wrap(type, size / dtype_bytes(type), bytes) });
}
