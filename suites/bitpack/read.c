#include "suites/bitpack/read.h"

static bool is_negative(const FieldAccess *access, BitField field, uint64_t bits)
{
    return dtype_in(access->type, TYPES_SIGNED) && bits >> (field.width - 1);
}

/* The digits are cut to the float's precision. Their conversion is then exact, so the contract can
 * judge the result as one multiplication. */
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

/* Stores random bits in the field, and returns the value that the kernel should read from it. */
static uint64_t draw_into(const FieldAccess *access, BitField field, Array *words, Random *random)
{
    double value = 0;
    bool is_fixed = dtype_is_float(access->result);
    uint64_t bits =
        is_fixed ? draw_digits(access, field, random, &value) : field_draw(field, random);
    field_store(field, words, bits);
    if (is_fixed)
        return dtype_encode(access->result, value, ROUND_NEAREST_EVEN);
    return is_negative(access, field, bits) ? bits | ~field_ones(field) : bits;
}

static void name_field(const Oracle *oracle, size_t index, uint64_t got G_GNUC_UNUSED,
                       Mismatch *mismatch)
{
    const Packing *packing = oracle->context;
    BitField field = g_array_index(packing->fields, BitField, index);
    mismatch->what = g_strdup_printf("the %u bits at offset %u of word %u", field.width,
                                     field.offset, field.index);
}

static void run_packing(const FieldAccess *access, const Packing *packing, double scale,
                        CaseRun *run)
{
    Array *bits = words_draw(run, access, packing);
    Array *values = run_array(run, access->result, shape_flat(packing->fields->len));
    for (size_t i = 0; i < values->count; i++) {
        BitField field = g_array_index(packing->fields, BitField, i);
        array_set(values, i, draw_into(access, field, bits, &run->random));
    }

    Buffer *words = run_input(run, "words", bits), *results;
    Oracle *oracle;
    if (dtype_is_float(values->type)) {
        Array *scales = run_array(run, values->type, values->shape);
        array_fill(scales, bits_of_number(values->type, scale));
        results = run_output(run, "results", values->type, values->shape);
        oracle = oracle_operator(run, OP_MUL, (const Array *[]){ values, scales });
    } else {
        results = run_output_unlike(run, "results", values);
        oracle = oracle_exact(run, values, NULL);
        oracle->describe = name_field;
        oracle->context = packing;
    }
    access_launch(run, access, packing, words, results, scale);
    run_check(run, results, oracle);
}

void read_run(const FieldAccess *access, CaseRun *run)
{
    /* Products with the first scale are exact, and most of those with the others are rounded. */
    static const double scales[LAYOUT_ROUNDS] = { 0x1p-10, 0.1, 1e6 / 3, 1.0 / 127 };
    for (unsigned round = 0; round < LAYOUT_ROUNDS; round++) {
        g_auto(Packing) packing =
            layout_pack(access->layout, dtype_width(access->type), round, 0, &run->random);
        packing_narrow(&packing, access->layout, true, run);
        run_packing(access, &packing, scales[round], run);
    }
}
