#include "suites/bitpack/read.h"

static const char read_text[] = {
#include "suites/bitpack/read.kernel.inc"
};

Kernel *read_kernel(const FieldAccess *access, const DeviceInfo *device)
{
    Kernel *kernel = access_kernel(access, read_text, device);
    kernel_input(kernel, "words", access_word(access));
    kernel_output(kernel, "results", access->result);
    kernel_bind_type(kernel, "T", access->type, 1);
    kernel_bind_type(kernel, "R", access->result, 1);
    if (access->method == METHOD_EXTRACT)
        kernel_bind_builtin(kernel, "EXTRACT", "bitfield_extract", 3, access->type, 1);
    if (dtype_is_float(access->result)) {
        kernel_scalar(kernel, "scale", access->result);
        kernel_bind_text(kernel, "FIXED_POINT", "1");
    }
    return kernel;
}

typedef struct {
    const FieldAccess *access;
    const Packing *packing;
    const Buffer *words;
    uint64_t scale;
} FieldRead;

static void launch(CaseRun *run, Buffer *results, void *context)
{
    const FieldRead *reading = context;
    const Argument arguments[] = {
        buffer_argument(reading->words),
        buffer_argument(results),
        { .bits = reading->scale },
    };
    access_launch(reading->access, reading->packing, arguments, run);
}

static bool is_negative(const FieldAccess *access, BitField field, uint64_t bits)
{
    return dtype_in(access->type, TYPES_SIGNED) && bits >> (field.width - 1);
}

/* Digits are cut to the float's precision, so that only the product is rounded. */
static uint64_t draw_digits(const FieldAccess *access, BitField field, Random *random,
                            double *value)
{
    uint64_t bits = field_draw(field, random);
    bool negative = is_negative(access, field, bits);
    uint64_t magnitude = (negative ? -bits : bits) & field_ones(field);
    unsigned cut = 0;
    while (magnitude >> cut >> dtypes[access->result].precision)
        cut++;
    magnitude = magnitude >> cut << cut;
    *value = negative ? -(double)magnitude : (double)magnitude;
    return negative ? -magnitude : magnitude;
}

/* Draws a field's bits, and returns what the kernel makes of them before any scale. */
static uint64_t draw_into(const FieldAccess *access, BitField field, void *words, Random *random)
{
    double value = 0;
    bool is_fixed = dtype_is_float(access->result);
    uint64_t bits =
        is_fixed ? draw_digits(access, field, random, &value) : field_draw(field, random);
    field_store(field, access_word(access), words, bits);
    if (is_fixed)
        return dtype_encode(access->result, value, ROUND_NEAREST_EVEN);
    return is_negative(access, field, bits) ? bits | ~field_ones(field) : bits;
}

static void judge_products(CaseRun *run, FieldRead *reading, const void *digits, size_t count)
{
    Dtype type = reading->access->result;
    g_autofree void *scales = g_malloc_n(count, dtype_bytes(type));
    for (size_t i = 0; i < count; i++)
        dtype_store(type, scales, i, reading->scale);
    Judge judge;
    ErrorStats stats = { 0 };
    run_init_judge(run, &judge, "mul", type, 1);
    run_judge(run, &judge, (const void *[MAX_OPERANDS]){ digits, scales }, count, launch, reading,
              &stats);
    case_result_add_stats(&run->result, &judge, &stats);
}

static char *name_field(size_t index, const void *packing)
{
    BitField field = g_array_index(((const Packing *)packing)->fields, BitField, index);
    return g_strdup_printf("the %u bits at offset %u of word %u", field.width, field.offset,
                           field.index);
}

static void compare_fields(CaseRun *run, FieldRead *reading, const void *expected, size_t count)
{
    Dtype type = reading->access->result;
    g_autoptr(Buffer) output = run_output(run, "results", type, count, expected);
    launch(run, output, reading);
    run_expect_named(run, output, expected, name_field, reading->packing);
}

void read_run(const FieldAccess *access, CaseRun *run)
{
    /* The first is exact; the others round most products. */
    static const double scales[LAYOUT_ROUNDS] = { 0x1p-10, 0.1, 1e6 / 3, 1.0 / 127 };
    Dtype word = access_word(access), result = access->result;
    for (unsigned round = 0; round < LAYOUT_ROUNDS; round++) {
        g_auto(Packing) packing =
            layout_pack(access->layout, dtype_width(word), round, 0, &run->random);
        packing_narrow(&packing, access->layout, true, run);
        size_t count = packing.fields->len;
        g_autofree void *bits = words_draw(word, packing.words, &run->random);
        g_autofree void *values = g_malloc_n(count, dtype_bytes(result));
        for (size_t i = 0; i < count; i++) {
            BitField field = g_array_index(packing.fields, BitField, i);
            dtype_store(result, values, i, draw_into(access, field, bits, &run->random));
        }

        g_autoptr(Buffer) words = run_input(run, "words", word, packing.words, bits);
        FieldRead reading = { access, &packing, words };
        if (dtype_is_float(result)) {
            reading.scale = dtype_encode(result, scales[round], ROUND_NEAREST_EVEN);
            judge_products(run, &reading, values, count);
        } else {
            compare_fields(run, &reading, values, count);
        }
    }
}
