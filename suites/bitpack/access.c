#include "suites/bitpack/access.h"

#include "kernel/parse.h"

static const char source[] = {
#include "suites/bitpack/access.kernel.inc"
};
static const KernelFile file = { "suites/bitpack/access.kernel", source };

/* Returns how many fields a thread visits. If it reads a whole struct, every offset and width is a
 * constant. */
static unsigned span_of(const FieldAccess *access)
{
    bool takes_word = access->method == METHOD_OWNED ||
                      (access->method < METHOD_OWNED && access->layout->kind == LAYOUT_STRUCT);
    return takes_word ? layout_members(access->layout, dtype_width(access->type)) : 1;
}

Kernel *access_kernel(const FieldAccess *access, const DeviceInfo *device)
{
    const FieldLayout *layout = access->layout;
    Dtype word = access_word(access), unit = access_unit(access);
    unsigned bits = dtype_width(word);
    bool reads = access->method < METHOD_OWNED;
    bool is_atomic = access->method > METHOD_OWNED;
    BitField members[STRUCT_MEMBERS] = { 0 };
    for (unsigned i = 0; layout->kind == LAYOUT_STRUCT && i < STRUCT_MEMBERS; i++)
        members[i] = layout_member(layout, bits, i);

    const TemplateArg *args = TEMPLATE_ARGS(
        arg_type("U", word), arg_if(reads, arg_type("T", access->type)),
        arg_if(reads, arg_type("R", access->result)), arg_if(!reads, arg_type("W", unit)),
        arg_truth("EXTRACTS", access->method == METHOD_EXTRACT),
        arg_truth("SCALES", dtype_is_float(access->result)),
        arg_truth("MASKS", access->method == METHOD_MASKS),
        arg_truth("ADDS", access->method == METHOD_ADD),
        arg_if(is_atomic, arg_integer("PER_UNIT", dtype_width(unit) / bits)),
        arg_literal("ONES", word, dtype_mask(word)), arg_integer("BITS", bits),
        arg_integer("SPAN", span_of(access)),
        arg_if(layout->kind != LAYOUT_FIELDS, arg_integer("MEMBERS", layout_members(layout, bits))),
        arg_if(layout->kind == LAYOUT_ARRAY, arg_integer("ELEMENT_BITS", layout->parameter)),
        arg_integer("OFFSET0", members[0].offset), arg_integer("WIDTH0", members[0].width),
        arg_integer("OFFSET1", members[1].offset), arg_integer("WIDTH1", members[1].width),
        arg_integer("OFFSET2", members[2].offset), arg_integer("WIDTH2", members[2].width),
        arg_integer("OFFSET3", members[3].offset), arg_integer("WIDTH3", members[3].width));
    Kernel *kernel = kernel_instantiate(&file, "access", device_group_size(device, 64), args);
    kernel->fusable = true;
    kernel->emulated = is_atomic;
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
