/* Where the parts of a block lie, as its module declares them, and which of them a shader uses. */
#pragma once

#include "backends/vulkan/module.h"

/* A type, and where it lies in the block. */
typedef struct {
    Instruction type;
    uint64_t offset;
    /* The bytes from one column, and from one row, to the next. Both are 0 outside a matrix. */
    uint32_t column_stride, row_stride;
    const char *name; /* of the block's member that holds it, or NULL if that has none */
} BlockPart;

static inline bool type_is_pointer(Instruction type)
{
    return instruction_opcode(type) == SpvOpTypePointer;
}

static inline bool type_is_number(Instruction type)
{
    return instruction_opcode(type) == SpvOpTypeInt || instruction_opcode(type) == SpvOpTypeFloat;
}

/* The number of members, elements, columns or components. */
uint32_t block_count_parts(const Module *module, Instruction type);
BlockPart block_part(const Module *module, BlockPart whole, uint32_t index);
/* The offset just after the last byte of a part. */
uint64_t block_end(const Module *module, BlockPart place);

typedef bool BlockVisitor(BlockPart leaf, const void *data);
/* Visits each number and pointer of a variable that the shader is sure to use, until one visit
 * returns false. */
bool block_visit_used(const Module *module, Instruction variable, BlockVisitor *visit,
                      const void *data);
