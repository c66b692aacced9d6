#include "suites/bitpack/access.h"

static const char walk_text[] = {
#include "suites/bitpack/walk.kernel.inc"
};

/* Returns how many fields a thread visits. If it reads a whole struct, every offset and width is a
 * constant. */
static unsigned span_of(const FieldAccess *access)
{
    bool takes_word = access->method == METHOD_OWNED ||
                      (access->method < METHOD_OWNED && access->layout->kind == LAYOUT_STRUCT);
    return takes_word ? layout_members(access->layout, dtype_width(access->type)) : 1;
}

Kernel *access_kernel(const FieldAccess *access, const char *text, const DeviceInfo *device)
{
    static const char *const methods[] = { "shifts", "extract", "owned", "masks", "swap", "add" };
    g_autoptr(GString) body = g_string_new(walk_text);
    g_string_replace(body, "ACCESS\n", text, 1);
    Kernel *kernel = kernel_new(body->str, device_group_size(device, 64), "bitpack_%s_%s_%s_%s",
                                methods[access->method], dtypes[access->type].name,
                                access->layout->name, dtypes[access->result].name);
    kernel->fusable = true;
    kernel->emulated = access->method > METHOD_OWNED;
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_input(kernel, "places", DTYPE_U32);
    kernel_bind_type(kernel, "U", access_word(access), 1);
    kernel_bind_text(kernel, "BITS", "%uu", dtype_width(access->type));
    kernel_bind_text(kernel, "SPAN", "%uu", span_of(access));
    layout_bind(access->layout, dtype_width(access->type), kernel);
    return kernel;
}

void access_launch(CaseRun *run, const FieldAccess *access, const Packing *packing, Buffer *words,
                   Buffer *data, double scale)
{
    size_t count = packing->fields->len, span = span_of(access);
    run_launch(run, 0, (count + span - 1) / span, ARG("count", count),
               ARG("places", packing_table(packing, run)), ARG("words", words),
               ARG(data->name, data), pass_optional(ARG("scale", scale)));
}

uint64_t field_draw(BitField field, Random *random)
{
    uint64_t ones = field_ones(field), sign = ones ^ ones >> 1;
    const uint64_t edges[] = { 0, 1, sign - 1, sign, ones };
    uint64_t pick = random_below(random, 2 * G_N_ELEMENTS(edges));
    return pick < G_N_ELEMENTS(edges) ? edges[pick] : random_bits(random) & ones;
}

void field_store(BitField field, Array *words, uint64_t bits)
{
    uint64_t whole = array_get(words, field.index);
    for (unsigned i = 0; i < field.width; i++)
        whole ^= ((whole >> (field.offset + i) ^ bits >> i) & 1) << (field.offset + i);
    array_set(words, field.index, whole);
}

uint64_t field_load(BitField field, const Array *words)
{
    uint64_t whole = array_get(words, field.index), bits = 0;
    for (unsigned i = 0; i < field.width; i++)
        bits |= (whole >> (field.offset + i) & 1) << i;
    return bits;
}

Array *words_draw(CaseRun *run, const FieldAccess *access, const Packing *packing)
{
    Array *words = run_array(run, access_word(access), shape_flat(packing->words));
    for (size_t i = 0; i < words->count; i++)
        array_set(words, i, random_bits(&run->random));
    return words;
}
