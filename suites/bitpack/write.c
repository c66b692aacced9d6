#include "suites/bitpack/write.h"

#include <inttypes.h>

static const char write_text[] = {
#include "suites/bitpack/write.kernel.inc"
};

enum { ADDERS = 3 };

/* What the kernel loads and stores. */
static Dtype unit_of(const Access *access)
{
    unsigned bytes = dtypes[access->type].bytes;
    return dtype_integer(access->method == METHOD_OWNED ? bytes : MAX(bytes, 4), false);
}

Kernel *write_kernel(const Access *access, const DeviceInfo *device)
{
    Dtype word = access_word(access), unit = unit_of(access);
    Kernel *kernel = access_kernel(access, write_text, device);
    kernel_output(kernel, "words", unit);
    kernel_input(kernel, "values", word);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "ONES", word, .bits = dtype_mask(word) });
    if (access->method == METHOD_OWNED)
        return kernel;

    kernel_bind_type(kernel, "W", unit, 1);
    kernel_bind_text(kernel, "PER_UNIT", "%uu", dtypes[unit].bytes / dtypes[word].bytes);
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

static void report(Trial *trial, const Packing *packing, uint64_t before, const Evidence *wrong)
{
    trial->outcome.unwritten += wrong->got == before;
    Example *example =
        outcome_forbid_at(&trial->outcome, __builtin_popcountll(wrong->got ^ wrong->exact));
    if (!example)
        return;
    uint64_t written = 0;
    for (size_t i = 0; i < packing->fields->len; i++) {
        Field field = g_array_index(packing->fields, Field, i);
        written |= field.index == wrong->index ? field_ones(field) << field.offset : 0;
    }
    example->what = g_strdup_printf("word %zu, from 0x%" PRIx64 ", with fields in 0x%" PRIx64,
                                    wrong->index, before, written);
    example->got = g_strdup_printf("0x%" PRIx64, wrong->got);
    example->exact = g_strdup_printf("0x%" PRIx64, wrong->exact);
    trial_show(trial, example, wrong);
}

static void run_packing(const Access *access, const Packing *packing, Trial *trial)
{
    Dtype word = access_word(access), unit = unit_of(access);
    size_t count = packing->fields->len, bytes = packing->words * dtypes[word].bytes;
    g_autofree void *before = words_draw(word, packing->words, &trial->random);
    g_autofree void *expected = g_memdup2(before, bytes);
    g_autofree void *values = g_malloc_n(count, dtypes[word].bytes);
    for (size_t i = 0; i < count; i++) {
        Field field = g_array_index(packing->fields, Field, i);
        uint64_t bits = field_draw(field, &trial->random);
        /* The noise above the field stands for a sign or an overflow, and must not spill. */
        dtype_store(word, values, i, bits | (random_bits(&trial->random) & ~field_ones(field)));
        if (access->method == METHOD_ADD)
            bits += field_load(field, word, expected);
        field_store(field, word, expected, bits);
    }

    g_autoptr(Tensor) words =
        tensor_preset(trial, "words", unit, bytes / dtypes[unit].bytes, before);
    g_autoptr(Tensor) given = tensor_input(trial, "values", word, count, values);
    access_launch(access, packing, (Argument[3]){ tensor_argument(words), tensor_argument(given) },
                  trial);

    const void *after = tensor_fetch(words);
    for (size_t i = 0; after && i < packing->words; i++) {
        uint64_t got = dtype_load(word, after, i), exact = dtype_load(word, expected, i);
        trial->outcome.checked++;
        if (got != exact)
            report(trial, packing, dtype_load(word, before, i),
                   &(Evidence){ tensor_argument(words).memory, word, i, 0, got, exact, expected });
    }
}

void write_run(const Access *access, Trial *trial)
{
    unsigned crowding = access->method == METHOD_ADD ? ADDERS : access->method != METHOD_OWNED;
    for (unsigned round = 0; round < LAYOUT_ROUNDS; round++) {
        g_auto(Packing) packing =
            layout_pack(access->layout, dtype_width(access->type), round, crowding, &trial->random);
        packing_narrow(&packing, access->layout, false, trial);
        run_packing(access, &packing, trial);
    }
}
