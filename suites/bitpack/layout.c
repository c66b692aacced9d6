#include "suites/bitpack/layout.h"

BitField layout_member(const FieldLayout *layout, unsigned bits, unsigned member)
{
    unsigned half = bits / 2;
    /* The first fills its word, and has a member across the middle. The second has padding. */
    const BitField structs[][STRUCT_MEMBERS] = {
        { { 0, 0, 1 }, { 0, 1, half - 2 }, { 0, half - 1, 3 }, { 0, half + 2, half - 2 } },
        { { 0, 0, half }, { 0, half, 1 }, { 0, half + 2, half - 3 }, { 0, bits - 1, 1 } },
    };
    if (layout->kind == LAYOUT_STRUCT)
        return structs[layout->parameter][member];
    return (BitField){ 0, member * layout->parameter, layout->parameter };
}

unsigned layout_members(const FieldLayout *layout, unsigned bits)
{
    if (layout->kind == LAYOUT_ARRAY)
        return bits / layout->parameter;
    return layout->kind == LAYOUT_STRUCT ? STRUCT_MEMBERS : 1;
}

static void add_field(GArray *fields, BitField field, unsigned times)
{
    for (unsigned i = 0; field.width && i < times; i++)
        g_array_append_val(fields, field);
}

/* Returns the number of words. */
static unsigned add_every_field(GArray *fields, unsigned bits, unsigned writers, Random *random)
{
    /* A narrow word has few fields, so each is repeated in words at every place within 32 bits. */
    unsigned index = 0, copies = 64 * 64 / (bits * bits) * 2;
    for (unsigned width = 1; width <= bits; width++) {
        for (unsigned offset = 0, end = width; end <= bits; offset++, end++) {
            for (unsigned copy = 0; copy < copies; copy++, index++) {
                /* A neighbour that is written last would hide damage to it, so some stay idle. */
                uint64_t idle = random_below(random, 4);
                add_field(fields, (BitField){ index, 0, offset }, idle == 0 ? 0 : writers);
                add_field(fields, (BitField){ index, offset, width }, MAX(writers, 1));
                add_field(fields, (BitField){ index, end, bits - end }, idle == 1 ? 0 : writers);
            }
        }
    }
    return index;
}

static size_t fill_units(size_t words)
{
    return (words + 3) / 4 * 4;
}

Packing layout_pack(const FieldLayout *layout, unsigned bits, unsigned round, unsigned writers,
                    Random *random)
{
    GArray *fields = g_array_new(false, false, sizeof(BitField));
    unsigned members = layout_members(layout, bits), words = 0;
    if (layout->kind == LAYOUT_FIELDS) {
        words = add_every_field(fields, bits, writers, random);
        /* In order, the threads of a word share a subgroup. A shuffle spreads them over groups. */
        if (round % 2)
            random_shuffle(random, fields->data, fields->len, sizeof(BitField));
    } else {
        /* Most of these lengths leave the last word partly unused. */
        const unsigned lengths[LAYOUT_ROUNDS] = { 1, 3 * members, 5 * members - 1, 10007 };
        for (unsigned slot = 0; slot < lengths[round]; slot++) {
            BitField field = layout_member(layout, bits, slot % members);
            field.index = slot / members;
            add_field(fields, field, 1);
        }
        words = (lengths[round] + members - 1) / members;
    }
    return (Packing){ fill_units(words), fields };
}

void packing_narrow(Packing *packing, const FieldLayout *layout, bool reads, CaseRun *run)
{
    GArray *fields = packing->fields;
    /* Without a table, a field's place in its word follows from its number. */
    bool has_table = layout->kind == LAYOUT_FIELDS;
    size_t whole = reads ? fields->len : packing->words;
    ShrinkAxis axis = run_narrow_inputs(run, whole, has_table || !reads);
    if (axis.count == whole)
        return;
    unsigned kept = 0, words = 0;
    for (unsigned i = 0; i < fields->len; i++) {
        BitField field = g_array_index(fields, BitField, i);
        if ((reads ? i : field.index) - axis.first >= axis.count)
            continue;
        field.index = reads && has_table ? kept : field.index - axis.first;
        words = MAX(words, field.index + 1);
        g_array_index(fields, BitField, kept++) = field;
    }
    g_array_set_size(fields, kept);
    packing->words = fill_units(words);
}

void packing_clear(Packing *packing)
{
    g_array_unref(packing->fields);
}

Buffer *packing_table(const Packing *packing, CaseRun *run)
{
    Array *places = run_array(run, DTYPE_U32, shape_flat(packing->fields->len));
    for (size_t i = 0; i < places->count; i++) {
        BitField field = g_array_index(packing->fields, BitField, i);
        array_set(places, i, field.index << 16 | field.offset << 8 | field.width);
    }
    return run_input(run, "places", places);
}
