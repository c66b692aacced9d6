#include "harness/repro/amber_values.h"

#include <inttypes.h>
#include <math.h>

enum { VALUES_IN_A_LINE = 16 };

static Dtype bits_type(Dtype type)
{
    return dtype_integer(dtype_bytes(type), false);
}

/* Amber has no infinity, keeps no NaN's bits, and reads and writes halves inexactly. */
static bool is_plain_number(Dtype type, uint64_t bits)
{
    return dtype_in(type, TYPES_INTEGER) ||
           (dtype_in(type, TYPES_F32 | TYPES_F64) && isfinite(dtype_decode(type, bits)));
}

Dtype amber_type_for(const Array *values)
{
    for (size_t i = 0; i < values->count; i++) {
        if (!is_plain_number(values->type, array_get(values, i)))
            return bits_type(values->type);
    }
    return values->type;
}

/* Amber takes a number for a float only if it has a point. FILL takes no hex. */
static void append_value(GString *text, Dtype type, uint64_t bits, bool in_hex)
{
    if (dtype_is_float(type)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, type == DTYPE_F32 ? "%.9g" : "%.17g",
                        dtype_decode(type, bits));
        int before = (int)strcspn(digits, "e");
        g_string_append_printf(text, " %.*s%s%s", before, digits, strchr(digits, '.') ? "" : ".0",
                               digits + before);
    } else if (dtype_in(type, TYPES_SIGNED)) {
        g_string_append_printf(text, " %" PRId64, dtype_extend(type, bits));
    } else {
        g_string_append_printf(text, in_hex ? " 0x%" PRIx64 : " %" PRIu64, bits);
    }
}

void amber_append_buffer(GString *text, GHashTable *files, const char *name, Dtype type,
                         const Array *values)
{
    g_string_append_printf(text, "BUFFER %s DATA_TYPE ", name);
    if (dtype_is_float(type))
        g_string_append(text, type == DTYPE_F32 ? "float" : "double");
    else
        g_string_append_printf(text, "%sint%u", dtype_in(type, TYPES_SIGNED) ? "" : "u",
                               dtype_width(type));
    size_t alike = 1;
    while (alike < values->count && array_get(values, alike) == array_get(values, 0))
        alike++;
    if (values->count > 1 && alike == values->count) {
        g_string_append_printf(text, " SIZE %zu FILL", values->count);
        append_value(text, type, array_get(values, 0), false);
        g_string_append_c(text, '\n');
        return;
    }
    if (values->count > VALUES_IN_A_LINE) {
        g_autofree char *file = g_strdup_printf("repro-%s.bin", name);
        form_add_file(files, file, values->data, (gssize)array_bytes(values));
        g_string_append_printf(text, " SIZE %zu FILE BINARY %s\n", values->count, file);
        return;
    }
    g_string_append(text, " DATA");
    for (size_t i = 0; i < values->count; i++)
        append_value(text, type, array_get(values, i), type != values->type);
    g_string_append(text, " END\n");
}

static void start_expectation(GString *text, const ShrunkBug *bug, const char *comparison)
{
    g_string_append_printf(text, "EXPECT %s IDX %zu %s", bug->output->name,
                           bug->index * dtype_bytes(bug->allowed.type), comparison);
}

static void expect(GString *text, const ShrunkBug *bug, const char *comparison, Dtype type,
                   uint64_t bits)
{
    start_expectation(text, bug, comparison);
    append_value(text, type, bits, type != bug->allowed.type);
    g_string_append_c(text, '\n');
}

static void expect_range(GString *text, const ShrunkBug *bug, Dtype type, ValueRun run)
{
    bool is_float = dtype_is_float(type);
    if (is_float ? dtype_decode(type, run.least) == dtype_decode(type, run.greatest)
                 : run.least == run.greatest) {
        /* EQ's own margin is less than a float's step, but not a double's. */
        expect(text, bug, type == DTYPE_F64 ? "TOLERANCE 0.0 EQ" : "EQ", type, run.greatest);
        return;
    }
    expect(text, bug, "GE", type, run.least);
    expect(text, bug, "LE", type, run.greatest);
    /* Amber lets a NaN pass both. */
    if (is_float)
        start_expectation(text, bug, "NE nan\n");
}

bool amber_append_expectations(GString *text, const ShrunkBug *bug, Dtype *buffer_type,
                               GError **error)
{
    const ValueSet *allowed = &bug->allowed;
    Dtype type = allowed->type;
    bool takes_numbers = amber_type_for(bug->output->initial) == type;
    *buffer_type = type;
    size_t offset = bug->index * dtype_bytes(type);
    if ((size_t)(float)offset != offset)
        return form_cannot(error, "Amber rounds the value's offset, %zu, to a float", offset);
    if (takes_numbers && allowed->has_nan && !allowed->runs->len && !dtype_is_nan(type, bug->got)) {
        start_expectation(text, bug, "EQ nan\n");
        return true;
    }
    if (allowed->runs->len == 1 && !allowed->has_nan) {
        ValueRun run = g_array_index(allowed->runs, ValueRun, 0);
        uint64_t sign = dtype_sign_bit(type);
        bool has_one_zero = dtype_is_float(type) && (run.least == 0 || run.greatest == sign);
        if (takes_numbers && is_plain_number(type, run.least) &&
            is_plain_number(type, run.greatest) && !has_one_zero) {
            expect_range(text, bug, type, run);
            return true;
        }
        /* The floats of one sign are in the order of their bits. */
        if (!((run.least ^ run.greatest) & sign)) {
            *buffer_type = bits_type(type);
            expect_range(text, bug, *buffer_type,
                         (ValueRun){ MIN(run.least, run.greatest), MAX(run.least, run.greatest) });
            return true;
        }
    }
    g_autofree char *set = value_set_format(allowed);
    return form_cannot(error, "no comparison of Amber's allows just these values of %s: %s",
                       dtypes[type].name, set);
}
