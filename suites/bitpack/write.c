#include "suites/bitpack/write.h"

#include <inttypes.h>

enum { ADDERS = 3 };

typedef struct {
    const Packing *packing;
    const Array *before;
} FieldWrites;

/* The words with the most wrong bits are the ones to show. */
static Ruling rule_on_word(const Oracle *oracle, size_t index, uint64_t got)
{
    int wrong_bits = __builtin_popcountll(got ^ array_get(oracle->expected, index));
    return (Ruling){ wrong_bits ? VERDICT_FORBIDDEN : VERDICT_ALLOWED, .distance = wrong_bits };
}

static void describe_word(const Oracle *oracle, size_t index, uint64_t got, Mismatch *mismatch)
{
    const FieldWrites *writes = oracle->context;
    uint64_t written = 0;
    for (size_t i = 0; i < writes->packing->fields->len; i++) {
        BitField field = g_array_index(writes->packing->fields, BitField, i);
        written |= field.index == index ? field_ones(field) << field.offset : 0;
    }
    mismatch->what = g_strdup_printf("word %zu, from 0x%" PRIx64 ", with fields in 0x%" PRIx64,
                                     index, array_get(writes->before, index), written);
    mismatch->got = g_strdup_printf("0x%" PRIx64, got);
    mismatch->exact = g_strdup_printf("0x%" PRIx64, array_get(oracle->expected, index));
}

static void run_packing(const FieldAccess *access, const Packing *packing, CaseRun *run)
{
    const Array *before = words_draw(run, access, packing);
    g_autoptr(Array) expected = array_copy(before);
    Array *values = run_array(run, before->type, shape_flat(packing->fields->len));
    for (size_t i = 0; i < values->count; i++) {
        BitField field = g_array_index(packing->fields, BitField, i);
        uint64_t bits = field_draw(field, &run->random);
        /* Random bits above the field stand for a sign or an overflow, and must not be stored. */
        array_set(values, i, bits | (random_bits(&run->random) & ~field_ones(field)));
        if (access->method == METHOD_ADD)
            bits += field_load(field, expected);
        field_store(field, expected, bits);
    }

    Dtype unit = access_unit(access);
    const Array units = array_wrap(unit, array_bytes(before) / dtype_bytes(unit), before->data);
    Buffer *words = run_preset(run, "words", &units);
    access_launch(run, access, packing, words, run_input(run, "values", values), 0);

    const FieldWrites writes = { packing, before };
    Oracle *oracle = oracle_new(run, expected, rule_on_word, &writes);
    oracle->is_exact = true;
    oracle->describe = describe_word;
    run_check(run, words, oracle);
}

void write_run(const FieldAccess *access, CaseRun *run)
{
    unsigned writers = access->method == METHOD_ADD ? ADDERS : access->method != METHOD_OWNED;
    for (unsigned round = 0; round < LAYOUT_ROUNDS; round++) {
        g_auto(Packing) packing =
            layout_pack(access->layout, dtype_width(access->type), round, writers, &run->random);
        packing_narrow(&packing, access->layout, false, run);
        run_packing(access, &packing, run);
    }
}
