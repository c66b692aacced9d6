#include "suites/integer/operands.h"

#include <glib.h>

enum { MAGNITUDES = 16 };

uint64_t operand_constant(Dtype type, OperandRole role, unsigned position, unsigned index)
{
    uint64_t w = dtype_width(type), h = w / 2, top = dtype_sign_bit(type);
    const uint64_t values[OPERAND_CONSTANTS] = {
        0, 1, -1, 4, -4, 3, -7, w > 8 ? 768 : 96, top, top - 1, 7, (UINT64_C(1) << h) + 1,
    };
    const uint64_t counts[OPERAND_CONSTANTS] = {
        0, 1, 2, 3, 5, h - 1, h, h + 1, w - 1, w - 2, w / 4, w - w / 4,
    };
    const uint64_t any_counts[OPERAND_CONSTANTS] = {
        0, w - 1, w, w + 1, w + h, 2 * w - 1, 2 * w, 2 * w + 1, top, top + 1, -1, -w,
    };
    const uint64_t extents[OPERAND_CONSTANTS][2] = {
        { 0, 0 }, { 0, 1 }, { 0, w },     { 0, w - 1 }, { 1, w - 1 }, { w - 1, 1 },
        { w, 0 }, { 0, h }, { h - 1, 2 }, { h, h },     { 3, 4 },     { w / 4, w / 4 },
    };
    const uint64_t by_role[] = {
        [ROLE_VALUE] = values[(index + 5 * position) % OPERAND_CONSTANTS],
        [ROLE_COUNT] = counts[index],
        [ROLE_ANY_COUNT] = any_counts[index],
        [ROLE_EXTENT] = extents[index][position % 2],
    };
    return by_role[role] & dtype_mask(type);
}

unsigned operand_edge_count(Dtype type, OperandRole role)
{
    unsigned width = dtype_width(type);
    const unsigned by_role[] = {
        [ROLE_VALUE] = width == 8 ? 256 : 3 * MAGNITUDES,
        [ROLE_COUNT] = width,
        [ROLE_ANY_COUNT] = width == 8 ? 256 : 2 * width + 2,
        [ROLE_EXTENT] = width + 1,
    };
    return by_role[role];
}

uint64_t operand_edge(Dtype type, OperandRole role, unsigned index)
{
    if (role != ROLE_VALUE || dtype_width(type) == 8)
        return index;
    /* Those around `half` tell when a wide operator is pieced together wrongly from halves. */
    uint64_t top = dtype_sign_bit(type), half = UINT64_C(1) << dtype_width(type) / 2;
    const uint64_t magnitudes[MAGNITUDES] = {
        0,   1,        2,        3,    4,        7,       10,      255,
        768, half / 2, half - 1, half, half + 1, top / 2, top / 3, top - 2,
    };
    uint64_t magnitude = magnitudes[index / 3];
    const uint64_t forms[] = { magnitude, -magnitude, magnitude ^ top };
    /* The negated 0 would be a repeat, and gives its place to the signed maximum. */
    return (index == 1 ? top - 1 : forms[index % 3]) & dtype_mask(type);
}

uint64_t operand_random(Dtype type, OperandRole role, Random *random)
{
    if (role == ROLE_COUNT || role == ROLE_EXTENT)
        return random_below(random, operand_edge_count(type, role));
    /* Uniform bits alone would make nearly every quotient 0 or 1, and every bit count alike. */
    uint64_t bits = random_bits(random) & dtype_mask(type);
    uint64_t shift = random_below(random, dtype_width(type));
    const uint64_t forms[] = { bits, bits >> shift, ~(bits >> shift), bits << shift };
    return forms[random_below(random, G_N_ELEMENTS(forms))] & dtype_mask(type);
}
