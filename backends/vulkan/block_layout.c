#include "backends/vulkan/block_layout.h"

uint32_t block_count_parts(const Module *module, Instruction type)
{
    switch (instruction_opcode(type)) {
    case SpvOpTypeStruct:
        return instruction_words(type) - 2;
    case SpvOpTypeArray:
        return module_array_length(module, type);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return type[3];
    default:
        return 0;
    }
}

static BlockPart member_of(const Module *module, BlockPart whole, uint32_t member)
{
    uint32_t id = whole.type[1];
    const uint32_t *offset = module_member_decoration(module, id, member, SpvDecorationOffset);
    const uint32_t *stride =
        module_member_decoration(module, id, member, SpvDecorationMatrixStride);
    BlockPart part = { module_definition(module, whole.type[2 + member]),
                       whole.offset + (offset ? *offset : 0) };
    Instruction name = module_find(module, NULL, SpvOpMemberName, id, member);
    part.name = whole.name ? whole.name : name ? (const char *)&name[3] : NULL;
    if (stride && module_member_decoration(module, id, member, SpvDecorationRowMajor))
        part.row_stride = *stride;
    else if (stride)
        part.column_stride = *stride;
    return part;
}

BlockPart block_part(const Module *module, BlockPart whole, uint32_t index)
{
    uint32_t opcode = instruction_opcode(whole.type);
    if (opcode == SpvOpTypeStruct)
        return member_of(module, whole, index);
    BlockPart part = whole;
    part.type = module_definition(module, whole.type[2]);
    uint64_t stride = opcode == SpvOpTypeMatrix ? whole.column_stride : whole.row_stride;
    if (opcode == SpvOpTypeArray) {
        const uint32_t *given = module_decoration(module, whole.type[1], SpvDecorationArrayStride);
        stride = given ? *given : 0;
    } else if (!stride) {
        stride =
            (type_is_number(part.type) ? part.type : module_definition(module, part.type[2]))[2] /
            8;
    }
    part.offset += index * stride;
    return part;
}

uint64_t block_end(const Module *module, BlockPart place)
{
    uint64_t end = place.offset + (type_is_number(place.type)    ? place.type[2] / 8
                                   : type_is_pointer(place.type) ? 8
                                                                 : 0);
    uint32_t count = block_count_parts(module, place.type);
    /* Only the members of a structure may be out of order. */
    bool is_ordered = count && instruction_opcode(place.type) != SpvOpTypeStruct;
    for (uint32_t i = is_ordered ? count - 1 : 0; i < count; i++) {
        uint64_t part_end = block_end(module, block_part(module, place, i));
        end = MAX(end, part_end);
    }
    return end;
}

typedef struct {
    const Module *module;
    BlockVisitor *visit;
    const void *data;
} Visit;

static bool visit_whole(const Visit *visit, BlockPart place)
{
    for (uint32_t i = 0; i < block_count_parts(visit->module, place.type); i++) {
        if (!visit_whole(visit, block_part(visit->module, place, i)))
            return false;
    }
    return !(type_is_number(place.type) || type_is_pointer(place.type)) ||
           visit->visit(place, visit->data);
}

/* The part that an access chain or an extraction leads to. Where an index is not constant, or is
 * past the end as it may be in dead code, only the first element is sure to be meant. */
static BlockPart follow_indices(const Module *module, BlockPart place, Instruction user)
{
    for (uint32_t i = 4; i < instruction_words(user) && block_count_parts(module, place.type);
         i++) {
        uint32_t index = user[i];
        if (instruction_opcode(user) != SpvOpCompositeExtract &&
            !module_constant(module, user[i], &index))
            index = 0;
        place =
            block_part(module, place, index < block_count_parts(module, place.type) ? index : 0);
    }
    return place;
}

/* A shuffle numbers the components of its first vector, and then those of its second. */
static bool visit_shuffle(const Visit *visit, BlockPart place, Instruction vector,
                          Instruction shuffle)
{
    uint32_t in_first = block_count_parts(visit->module, module_type_of(visit->module, shuffle[3]));
    for (uint32_t i = 5; i < instruction_words(shuffle); i++) {
        bool is_first = shuffle[i] < in_first;
        uint32_t component = is_first ? shuffle[i] : shuffle[i] - in_first;
        if (shuffle[is_first ? 3 : 4] == vector[2] &&
            component < block_count_parts(visit->module, place.type) &&
            !visit_whole(visit, block_part(visit->module, place, component)))
            return false;
    }
    return true;
}

/* Visits the parts of a place that the shader uses. The result of `source` is a pointer to the
 * place, or its value. A shader may load a whole vector and then use only some of it. */
static bool visit_uses(const Visit *visit, BlockPart place, Instruction source)
{
    const GPtrArray *users = module_users(visit->module, source);
    if (users && !block_count_parts(visit->module, place.type))
        return visit_whole(visit, place);
    bool fits = true;
    for (unsigned i = 0; fits && users && i < users->len; i++) {
        Instruction user = users->pdata[i];
        /* Only a single load stays at the same type, which bounds the depth of this recursion. */
        switch (instruction_opcode(user)) {
        case SpvOpLoad:
            fits = instruction_opcode(source) == SpvOpLoad || visit_uses(visit, place, user);
            break;
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
        case SpvOpCompositeExtract:
            fits = instruction_words(user) > 4
                       ? visit_uses(visit, follow_indices(visit->module, place, user), user)
                       : visit_whole(visit, place);
            break;
        case SpvOpVectorShuffle:
            fits = visit_shuffle(visit, place, source, user);
            break;
        default:
            fits = visit_whole(visit, place);
        }
    }
    return fits;
}

bool block_visit_used(const Module *module, Instruction variable, BlockVisitor *visit,
                      const void *data)
{
    BlockPart whole = { module_variable_type(module, variable) };
    return visit_uses(&(Visit){ module, visit, data }, whole, variable);
}
