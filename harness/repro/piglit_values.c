#include "harness/repro/piglit_values.h"

#include "base/value_text.h"
#include "suites/user/piglit/types.h"

#include <inttypes.h>
#include <math.h>

static Dtype unsigned_type(size_t bytes)
{
    return bytes == 1 ? DTYPE_U8 : bytes == 2 ? DTYPE_U16 : bytes == 4 ? DTYPE_U32 : DTYPE_U64;
}

const char *piglit_form_type(Dtype type)
{
    return piglit_type_name(piglit_type_name(type) ? type : unsigned_type(dtype_bytes(type)));
}

/* piglit has one NaN, and misreads every half that is not normal or zero. */
static bool can_spell(Dtype type, uint64_t bits)
{
    double size = fabs(dtype_decode(type, bits));
    if (type == DTYPE_F16)
        return size == 0 || (isfinite(size) && size >= 0x1p-14);
    return piglit_type_name(type) && !isnan(size);
}

static void append_values(GString *text, Dtype type, const void *values, size_t count, bool as_bits)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = dtype_load(type, values, i);
        g_autofree char *word =
            as_bits ? g_strdup_printf("0x%" PRIx64, bits) : value_format(type, bits);
        g_string_append_printf(text, " %s", word);
    }
}

static void append_buffer(GString *text, const Array *values, bool as_bits)
{
    Dtype type = as_bits ? unsigned_type(dtype_bytes(values->type)) : values->type;
    g_string_append_printf(text, "buffer %s[%zu]", piglit_type_name(type), MAX(values->count, 1));
    /* OpenCL has no empty buffers. */
    if (!values->count) {
        g_string_append(text, " 0");
        return;
    }
    size_t period = 1;
    for (size_t i = 1; i < values->count; i++) {
        if (array_get(values, i) != array_get(values, i % period))
            period = i + 1;
    }
    g_string_append(text, period < values->count ? " repeat" : "");
    append_values(text, type, values->data, period, as_bits);
}

void piglit_append_input(GString *text, const Array *values)
{
    bool as_bits = !piglit_type_name(values->type);
    for (size_t i = 0; i < values->count; i++)
        as_bits |= !can_spell(values->type, array_get(values, i));
    append_buffer(text, values, as_bits);
}

bool piglit_append_sized(GString *text, const void *bytes, size_t size)
{
    if (!size || size > 128 || (size & (size - 1)))
        return false;
    Dtype type = unsigned_type(size);
    size_t lanes = size / dtype_bytes(type);
    g_string_append(text, piglit_type_name(type));
    if (lanes > 1)
        g_string_append_printf(text, "%zu", lanes);
    if (bytes)
        append_values(text, type, bytes, lanes, true);
    else
        g_string_append(text, " NULL");
    return true;
}

void piglit_append_scalar(GString *text, Dtype type, uint64_t bits)
{
    bool as_bits = !can_spell(type, bits);
    g_string_append(text, piglit_type_name(as_bits ? unsigned_type(dtype_bytes(type)) : type));
    append_values(text, type, &bits, 1, as_bits);
}

static char *expect_all(const ShrunkBug *bug)
{
    const Array *expected = bug->expected;
    Dtype type = expected->type;
    uint64_t exact = array_get(expected, bug->index);
    if (!piglit_compares(type, exact) ||
        (dtype_is_float(type) && dtype_decode(type, exact) == dtype_decode(type, bug->got)))
        return NULL;
    for (size_t i = 0; dtype_is_float(type) && i < expected->count; i++) {
        if (!dtype_in(type, TYPES_F32 | TYPES_F64) && !can_spell(type, array_get(expected, i)))
            return NULL;
    }
    GString *text = g_string_new(NULL);
    append_buffer(text, expected, !piglit_type_name(type));
    return g_string_free(text, false);
}

/* piglit's tolerance is the same on both sides of the nearest value, so it may reach one value past
 * one end of what is allowed. */
static char *expect_within_ulps(const ShrunkBug *bug)
{
    const ValueSet *allowed = &bug->allowed;
    Dtype type = allowed->type;
    if (allowed->has_nan || allowed->runs->len != 1 || !can_spell(type, bug->exact) ||
        !piglit_compares(type, bug->exact))
        return NULL;
    ValueRun run = g_array_index(allowed->runs, ValueRun, 0);
    double ulps = 0;
    if (dtype_is_float(type)) {
        double exact = dtype_decode(type, bug->exact), gap = dtype_gap(type, exact);
        double below = (exact - dtype_decode(type, run.least)) / gap;
        double above = (dtype_decode(type, run.greatest) - exact) / gap;
        ulps = ceil(fmax(below, above));
        if (ulps >= piglit_unlimited_ulp(type) || fmin(below, above) < ulps - 1 ||
            fabs(dtype_decode(type, bug->got) - exact) <= ulps * gap ||
            (type == DTYPE_F16 && ulps > 0 && fabs(exact) - ulps * gap < 0x1p-14))
            return NULL;
    } else if (run.least != bug->exact || run.greatest != bug->exact) {
        return NULL;
    }
    GString *text = g_string_new(NULL);
    const Array one = array_wrap(type, 1, &bug->exact);
    append_buffer(text, &one, false);
    if (ulps > 0)
        g_string_append_printf(text, " tolerance %.0f ulp", ulps);
    return g_string_free(text, false);
}

char *piglit_expectation(const ShrunkBug *bug)
{
    char *all = bug->expected ? expect_all(bug) : NULL;
    return all || bug->output->initial->count > 1 ? all : expect_within_ulps(bug);
}

static void append_range(GString *text, uint64_t a, uint64_t b)
{
    g_string_append(text, text->len ? " || " : "");
    if (a == b)
        g_string_append_printf(text, "bits == 0x%" PRIx64, a);
    else if (!MIN(a, b))
        g_string_append_printf(text, "bits <= 0x%" PRIx64, MAX(a, b));
    else
        g_string_append_printf(text, "(bits >= 0x%" PRIx64 " && bits <= 0x%" PRIx64 ")", MIN(a, b),
                               MAX(a, b));
}

char *piglit_allowed_condition(const ValueSet *allowed)
{
    Dtype type = allowed->type;
    uint64_t sign = dtype_in(type, TYPES_FLOAT | TYPES_SIGNED) ? dtype_sign_bit(type) : 0;
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < allowed->runs->len; i++) {
        ValueRun run = g_array_index(allowed->runs, ValueRun, i);
        if ((run.least ^ run.greatest) & sign) {
            append_range(text, run.least, dtype_is_float(type) ? sign : dtype_mask(type));
            run.least = 0;
        }
        append_range(text, run.least, run.greatest);
    }
    if (allowed->has_nan)
        g_string_append_printf(text, "%s(bits & 0x%" PRIx64 ") > 0x%" PRIx64,
                               text->len ? " || " : "", sign - 1,
                               dtype_encode(type, INFINITY, ROUND_NEAREST_EVEN));
    return g_string_free(text, false);
}
