#include "suites/bitpack/write.h"

#include <inttypes.h>

static const char write_text[] = {
#include "suites/bitpack/write.kernel.inc"
};

enum { ADDERS = 3 };

/* What the kernel loads and stores. */
static Dtype unit_of(const FieldAccess *access)
{
    unsigned bytes = dtype_bytes(access->type);
    return dtype_integer(access->method == METHOD_OWNED ? bytes : MAX(bytes, 4), false);
}

Kernel *write_kernel(const FieldAccess *access, const DeviceInfo *device)
{
    Dtype word = access_word(access), unit = unit_of(access);
    Kernel *kernel = access_kernel(access, write_text, device);
    kernel_output(kernel, "words", unit);
    kernel_input(kernel, "values", word);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "ONES", word, .bits = dtype_mask(word) });
    if (access->method == METHOD_OWNED)
        return kernel;

    kernel_bind_type(kernel, "W", unit, 1);
    kernel_bind_text(kernel, "PER_UNIT", "%uu", dtype_bytes(unit) / dtype_bytes(word));
    if (access->method == METHOD_MASKS) {
        kernel_bind_builtin(kernel, "ATOMIC_AND", "atomic_and", 2, unit, 1);
        kernel_bind_builtin(kernel, "ATOMIC_OR", "atomic_or", 2, unit, 1);
    } else {
        kernel_bind_builtin(kernel, "ATOMIC_CMPXCHG", "atomic_cmpxchg", 3, unit, 1);
    }
    if (access->method == METHOD_ADD)
        kernel_bind_text(kernel, "ADDS", "1");
    return kernel;
}

static void report(CaseRun *run, const Packing *packing, uint64_t before, const MismatchSite *wrong)
{
    run->result.unwritten += wrong->got == before;
    Mismatch *mismatch =
        case_result_forbid_at(&run->result, __builtin_popcountll(wrong->got ^ wrong->exact));
    if (!mismatch)
        return;
    uint64_t written = 0;
    for (size_t i = 0; i < packing->fields->len; i++) {
        BitField field = g_array_index(packing->fields, BitField, i);
        written |= field.index == wrong->index ? field_ones(field) << field.offset : 0;
    }
    mismatch->what = g_strdup_printf("word %zu, from 0x%" PRIx64 ", with fields in 0x%" PRIx64,
                                     wrong->index, before, written);
    mismatch->got = g_strdup_printf("0x%" PRIx64, wrong->got);
    mismatch->exact = g_strdup_printf("0x%" PRIx64, wrong->exact);
    run_show(run, mismatch, wrong);
}

static void run_packing(const FieldAccess *access, const Packing *packing, CaseRun *run)
{
    Dtype word = access_word(access), unit = unit_of(access);
    size_t count = packing->fields->len, bytes = packing->words * dtype_bytes(word);
    g_autofree void *before = words_draw(word, packing->words, &run->random);
    g_autofree void *expected = g_memdup2(before, bytes);
    g_autofree void *values = g_malloc_n(count, dtype_bytes(word));
    for (size_t i = 0; i < count; i++) {
        BitField field = g_array_index(packing->fields, BitField, i);
        uint64_t bits = field_draw(field, &run->random);
        /* The noise above the field stands for a sign or an overflow, and must not spill. */
        dtype_store(word, values, i, bits | (random_bits(&run->random) & ~field_ones(field)));
        if (access->method == METHOD_ADD)
            bits += field_load(field, word, expected);
        field_store(field, word, expected, bits);
    }

    g_autoptr(Buffer) words = run_preset(run, "words", unit, bytes / dtype_bytes(unit), before);
    g_autoptr(Buffer) given = run_input(run, "values", word, count, values);
    access_launch(access, packing, (Argument[3]){ buffer_argument(words), buffer_argument(given) },
                  run);

    const void *after = buffer_fetch(words);
    for (size_t i = 0; after && i < packing->words; i++) {
        uint64_t got = dtype_load(word, after, i), exact = dtype_load(word, expected, i);
        run->result.checked++;
        if (got != exact)
            report(
                run, packing, dtype_load(word, before, i),
                &(MismatchSite){ buffer_argument(words).memory, word, i, 0, got, exact, expected });
    }
}

void write_run(const FieldAccess *access, CaseRun *run)
{
    unsigned crowding = access->method == METHOD_ADD ? ADDERS : access->method != METHOD_OWNED;
    for (unsigned round = 0; round < LAYOUT_ROUNDS; round++) {
        g_auto(Packing) packing =
            layout_pack(access->layout, dtype_width(access->type), round, crowding, &run->random);
        packing_narrow(&packing, access->layout, false, run);
        run_packing(access, &packing, run);
    }
}
